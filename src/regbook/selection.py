"""From fold errors to a choice: the mean, its standard error, the minimum and the one-SE rule."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from regbook._checks.arrays import Indices, Matrix, Vector, as_matrix
from regbook.folds import is_pair

__all__ = ["ErrorCurve", "error_curve"]


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """The cross-validation error of each candidate, and the two usual choices among them.

    - `fold_errors`: held-out mean squared errors, a row for each fold, a column for each candidate.
    - `mean`: their mean, weighted by the folds' sizes, so that each prediction counts once.
    - `se`: their standard deviation (divisor K − 1) over √K, for K folds. Where folds overlap,
      repeats bring no new rows, so √K becomes √(K·distinct held-out rows / all held-out rows).
    - `index_min`: the candidate with the least `mean`; the simplest of them, if several tie.
    - `index_1se`: the simplest candidate whose `mean` is at most that least `mean` plus its `se`.

    >>> from regbook.selection import error_curve
    >>> error_curve([[1.0, 4.0], [3.0, 6.0]], [[0], [1]], simplicity=[1, 2]).mean
    array([2., 5.])
    """

    fold_errors: Matrix
    mean: Vector
    se: Vector
    index_min: int
    index_1se: int


def error_curve(fold_errors: ArrayLike, folds: Iterable[Any], simplicity: ArrayLike) -> ErrorCurve:
    """Summarize held-out errors, a row for each of the `folds` and a column for each candidate.

    A fold is its held-out rows, or a pair (training rows, held-out rows). `simplicity` ranks the
    candidates, larger for a simpler model: λ for a penalty, minus the degree for a polynomial.

    >>> from regbook.selection import error_curve
    >>> curve = error_curve([[1.0, 2.0, 5.0], [3.0, 3.0, 5.0]], [[0], [1]], [0.1, 1, 10])
    >>> curve.index_min, curve.index_1se
    (0, 1)
    """
    errors = as_matrix(fold_errors, "fold_errors")
    if not np.iterable(folds):
        raise ValueError(f"folds is {folds!r}. Give the list of folds that the errors came from.")
    held_out = [_held_out(fold) for fold in folds]
    sizes = np.array([len(rows) for rows in held_out])
    if len(sizes) != len(errors) or len(sizes) < 2 or not sizes.all():
        raise ValueError(
            f"fold_errors has {len(errors)} rows, for {np.count_nonzero(sizes)} folds that hold "
            "out rows. Give a row for each of at least 2 folds, none of them empty."
        )
    ranks = np.asarray(simplicity, dtype=float).ravel()  # λ = ∞ is a rank like any other
    if len(ranks) != errors.shape[1] or np.isnan(ranks).any():
        raise ValueError(
            f"simplicity has {np.count_nonzero(~np.isnan(ranks))} values, but there are "
            f"{errors.shape[1]} candidates. Give one for each."
        )
    mean = sizes @ errors / sizes.sum()
    spread = np.asarray(np.hypot.reduce(errors - errors.mean(axis=0)))  # √Σ(·)², with no overflow
    distinct = np.count_nonzero(np.bincount(np.concatenate(held_out))) / sizes.sum()
    se = spread / np.sqrt(distinct * len(errors) * (len(errors) - 1))

    def simplest_within(limit: float) -> int:
        candidates = np.flatnonzero(mean <= limit)
        return int(candidates[np.argmax(ranks[candidates])])

    best = simplest_within(mean.min())
    return ErrorCurve(errors, mean, se, best, simplest_within(mean[best] + se[best]))


def _held_out(fold: Any) -> Indices:
    return np.asarray(fold[1] if is_pair(fold) else fold, dtype=np.intp)
