"""Cross-validation for any method, nested cross-validation, and folds for dependent data.

A *method* is a function `method(X_train, y_train, X_new)` that learns from the training rows and
returns a prediction for each row of `X_new`. To compare several candidates on the same folds, it
returns a row of predictions for each, as a path's `predict` does. Whatever is learned from data,
such as scales or a choice of features, belongs inside it. Its arguments are NumPy arrays.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regbook._checks.arrays import Indices, Vector, as_matrix, as_vector, check_data
from regbook._checks.labels import index_of
from regbook._checks.limits import check_size
from regbook._checks.methods import Method, PerCandidate, run_method
from regbook._checks.scalars import Seed, check_count
from regbook.folds import Folds, HeldOut, Splitter, check_folds, deal_groups, kfold, number_labels
from regbook.selection import error_curve

__all__ = [
    "NestedCV",
    "Validation",
    "contiguous_folds",
    "cross_validate",
    "group_folds",
    "nested_cv",
    "spatial_folds",
]


@dataclass(frozen=True, eq=False)
class Validation:
    """The held-out errors of a method, or of each of its candidates.

    - `folds`: the rows that each fold held out. `folds.pairs()` gives its training rows too.
    - `predictions`: each yᵢ as predicted by the fit that did not see it, or NaN if no fold holds
      it out. If several do, it is their mean. Several candidates get a row each.
    - `fold_errors`: the mean squared error in each fold. Several candidates get a column each.
    - `mean`, `se`: their mean, weighted by the folds' sizes, and its standard error.
    - `index_min`: the candidate with the least `mean`; the first, if several tie.

    >>> from regbook.validation import cross_validate
    >>> def guess_0_or_1(X, y, X_new):
    ...     return [[0] * len(X_new), [1] * len(X_new)]
    >>> cv = cross_validate(guess_0_or_1, [1, 2, 3, 4], [1, 1, 1, 1], folds=2)
    >>> cv.mean, cv.index_min
    (array([1., 0.]), 1)
    """

    folds: HeldOut
    predictions: NDArray[np.float64]
    fold_errors: NDArray[np.float64]
    mean: PerCandidate
    se: PerCandidate
    index_min: int

    def one_se(self, simplicity: ArrayLike) -> int:
        """Return the index of the simplest candidate within one standard error of the best.

        `simplicity` is larger for a simpler candidate: λ for a penalty, minus the degree for a
        polynomial.
        """
        return error_curve(
            self.fold_errors, self.folds, as_vector(simplicity, "simplicity")
        ).index_1se


def cross_validate(
    method: Method,
    X: ArrayLike,
    y: ArrayLike,
    *,
    folds: Folds = 10,
    groups: ArrayLike | None = None,
    seed: Seed = 0,
) -> Validation:
    """Estimate a method's error as the mean of (yᵢ − ŷᵢ)², each ŷᵢ fitted without row i's fold.

    `method(X_train, y_train, X_new)` returns predictions, or a row of them for each candidate.
    `folds`, `groups` and `seed` are those of `regbook.ridge_cv`.

    >>> import numpy as np
    >>> from regbook.validation import cross_validate
    >>> def mean_alone(X, y, X_new):
    ...     return np.full(len(X_new), y.mean())
    >>> float(cross_validate(mean_alone, [1, 2, 3], [0, 2, 4], folds=3).mean)
    6.0
    """
    matrix, target = check_data(X, y)
    held_out = check_folds(folds, len(target), seed, X=X, y=y, groups=groups)
    totals, fold_errors = None, []
    for train, rows in held_out.pairs():
        block = run_method(method, matrix[train], target[train], matrix[rows], like=totals)
        if totals is None:
            size = block[..., 0].size * len(target)
            check_size(size, "predictions (candidates × rows)", "Compare fewer candidates at once.")
            totals = np.zeros((*block.shape[:-1], len(target)))
        totals[..., rows] += block
        fold_errors.append(np.mean((target[rows] - block) ** 2, axis=-1))
    times = np.bincount(np.concatenate(held_out), minlength=len(target))
    predictions = totals / np.where(times > 0, times, np.nan)

    errors = np.array(fold_errors)
    curve = error_curve(errors, held_out, simplicity=np.zeros(errors[0].size))
    mean, se = (values if errors.ndim == 2 else values[0] for values in (curve.mean, curve.se))
    return Validation(held_out, predictions, errors, mean, se, curve.index_min)


@dataclass(frozen=True, eq=False)
class NestedCV:
    """The error of choosing a candidate by cross-validation and then fitting it.

    - `chosen`: the candidate that the inner folds chose, for each outer fold.
    - `inner_errors`: its inner cross-validation error, which flatters it for having won.
    - `fold_errors`: its mean squared error on the outer fold, which had no say in the choice.
    - `mean`, `se`: the mean of `fold_errors`, weighted by the folds' sizes, and its standard error.

    >>> from regbook.validation import nested_cv
    >>> def guess_0_or_1(X, y, X_new):
    ...     return [[0] * len(X_new), [1] * len(X_new)]
    >>> nested_cv(guess_0_or_1, range(10), [1] * 10).chosen.tolist()
    [1, 1, 1, 1, 1]
    """

    chosen: Indices
    inner_errors: Vector
    fold_errors: Vector
    mean: float
    se: float


def nested_cv(
    method: Method,
    X: ArrayLike,
    y: ArrayLike,
    *,
    outer: Folds = 5,
    inner: int | Splitter | Callable[[Indices], Folds] = 5,
    groups: ArrayLike | None = None,
    choose: Callable[[Validation], int] = lambda cv: cv.index_min,
    seed: Seed = 0,
) -> NestedCV:
    """Cross-validate the whole procedure "choose a candidate by cross-validation, then refit it".

    - `method`: as in `cross_validate`, with a row of predictions for each candidate.
    - `outer`: the outer folds, in any form that `folds` takes in `regbook.ridge_cv`.
    - `inner`: how each outer fold's training rows are cut. It is a number of shuffled folds, a
      splitter of scikit-learn, or a function from the positions of those rows to folds of them,
      such as `lambda rows: contiguous_folds(len(rows), 5)`.
    - `groups`: a label for each row. No fold, outer or inner, trains on a group that it holds out.
    - `choose`: the rule. The default takes the minimum; `lambda cv: cv.one_se(lams)` is another.
    - `seed`: shuffles the outer folds, and then the inner ones of each in turn.

    >>> from regbook.validation import nested_cv
    >>> def guess_0_or_1(X, y, X_new):
    ...     return [[0] * len(X_new), [1] * len(X_new)]
    >>> nested_cv(guess_0_or_1, range(10), [3] * 10).mean
    4.0
    """
    matrix, target = check_data(X, y)
    if np.iterable(inner):
        raise ValueError(
            "inner is a list of folds, but each outer fold leaves different rows. "
            "Give a number, a splitter, or a function from those rows to folds."
        )
    rng = np.random.default_rng(seed)
    held_out = check_folds(outer, len(target), rng, X=X, y=y, groups=groups)
    chosen, inner_errors, errors = [], [], []
    for train, rows in held_out.pairs():
        folds = inner(train) if callable(inner) and not hasattr(inner, "split") else inner
        X_train, y_train, groups_train = (_take(values, train) for values in (X, y, groups))
        cv = cross_validate(method, X_train, y_train, folds=folds, groups=groups_train, seed=rng)
        best = check_count(choose(cv), "The result of choose", least=0)
        if best >= cv.mean.size:
            raise ValueError(f"choose gave {best}. Return an index below {cv.mean.size}.")
        refit = run_method(method, matrix[train], target[train], matrix[rows], like=cv.predictions)
        chosen.append(best)
        inner_errors.append(np.ravel(cv.mean)[best])
        errors.append(np.mean((target[rows] - np.atleast_2d(refit)[best]) ** 2))
    curve = error_curve(errors, held_out, simplicity=[0])
    mean, se = curve.mean.item(), curve.se.item()
    return NestedCV(np.array(chosen), np.array(inner_errors), np.array(errors), mean, se)


def contiguous_folds(n: int, k: int) -> list[Indices]:
    """Cut the rows 0, …, n − 1 into k runs of neighbors, for data that are ordered in time.

    >>> from regbook.validation import contiguous_folds
    >>> [fold.tolist() for fold in contiguous_folds(5, 2)]
    [[0, 1, 2], [3, 4]]
    """
    return np.split(np.arange(n), np.cumsum([len(fold) for fold in kfold(n, k)])[:-1])


def group_folds(groups: ArrayLike, k: int | None = None, seed: Seed = 0) -> HeldOut:
    """Make folds that never split a group, such as the visits of one patient.

    `groups` has a label for each row, of any kind. The groups are shuffled by `seed` and dealt into
    k folds, which get nearly equal numbers of groups. With no k, each group is a fold, in order of
    first appearance. Folds made from a series are refused with an X that has another index.

    >>> from regbook.validation import group_folds
    >>> [fold.tolist() for fold in group_folds(["b", "a", "b", "c"])]
    [[0, 2], [1], [3]]
    """
    return deal_groups(number_labels(groups, "groups"), k, seed, source=groups)


def spatial_folds(points: ArrayLike, blocks: int, k: int | None = None, seed: Seed = 0) -> HeldOut:
    """Make folds of whole blocks of a map, so that most held-out points lose their neighbors too.

    `points` has a row of coordinates for each observation. The box around them is cut into `blocks`
    equal parts along each axis, and the blocks that hold points are the groups of `group_folds`:
    dealt into k folds, or each a fold of its own if there is no k.

    >>> from regbook.validation import spatial_folds
    >>> [fold.tolist() for fold in spatial_folds([[0, 0], [9, 9], [1, 2], [8, 1]], blocks=2)]
    [[0, 2], [1], [3]]
    """
    places, blocks = as_matrix(points, "points"), check_count(blocks, "blocks", least=2)
    extent = np.ptp(places, axis=0)
    position = blocks * (places - places.min(axis=0)) / np.where(extent > 0, extent, 1)
    cells = np.minimum(np.floor(position), blocks - 1)
    numbers = number_labels(np.unique(cells, axis=0, return_inverse=True)[1].ravel(), "blocks")
    return deal_groups(numbers, k, seed, source=points)


def _take(values: Any, rows: Indices) -> Any:
    """Return some rows, with their labels if they have any."""
    if values is None:
        return None
    return np.asarray(values)[rows] if index_of(values) is None else values.iloc[rows]
