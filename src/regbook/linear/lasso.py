"""The lasso and the elastic net: certified paths, and K-fold cross-validation."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regbook._checks.arrays import Vector, as_floats, as_vector, check_data, check_lams
from regbook._checks.labels import Columns, check_indexes, columns_of, index_of, match_columns
from regbook._checks.limits import check_size
from regbook._checks.scalars import Seed, check_nonnegative
from regbook.folds import Folds, check_folds
from regbook.linear.paths import LassoPath, check_path_size
from regbook.linear.tuning import LassoCrossValidation
from regbook.solvers.certified import GAP_LIMIT, solve_path
from regbook.solvers.duality import relative_gaps
from regbook.solvers.problem import Problem, make_problem
from regbook.solvers.search import Grid, choices, lasso_grid, ridge_grid
from regbook.solvers.spectrum import spectrum
from regbook.solvers.splits import make_splits

__all__ = [
    "UncertifiedWarning",
    "duality_gap",
    "lam_max",
    "lasso_cv",
    "lasso_path",
    "soft_threshold",
]


class UncertifiedWarning(RuntimeWarning):
    """Floating point could not show that a fit is within 1e-6 of the least objective.

    It takes nearly dependent columns and a λ far below `lam_max`. The result's `gaps` say which
    fits are in doubt.

    >>> from regbook import UncertifiedWarning
    >>> issubclass(UncertifiedWarning, RuntimeWarning)
    True
    """


def soft_threshold(z: ArrayLike, threshold: ArrayLike) -> NDArray[np.float64]:
    """Return sign(z)·max(|z| − t, 0), which minimizes (θ − z)² + 2t|θ|, for each entry of `z`.

    `threshold` is t ≥ 0: one number, or an array that broadcasts with `z`.

    >>> from regbook import soft_threshold
    >>> soft_threshold([-3, -0.5, 2], 1)
    array([-2.,  0.,  1.])
    """
    if np.ndim(z) == np.ndim(threshold):
        check_indexes(z=z, threshold=threshold)
    if np.ndim(z) == 2:
        threshold = _by_column(threshold, columns_of(z, "z"), "threshold")
    z, threshold = as_floats(z, "z"), as_floats(threshold, "threshold")
    check_size(np.broadcast(z, threshold).size, "results", "Give z and threshold the same shape.")
    if threshold.min() < 0:
        raise ValueError(f"threshold has the negative value {threshold.min():g}. Use 0 or more.")
    return z - np.clip(z, -threshold, threshold)


def lam_max(
    X: ArrayLike,
    y: ArrayLike,
    *,
    l1_ratio: float = 1.0,
    intercept: bool = True,
    standardize: bool = True,
) -> float:
    """Return 2·maxⱼ|zⱼᵀy| / ρ, the least λ at which `lasso_path` sets every coefficient to 0.

    zⱼ is column j after centering and scaling, and ρ is `l1_ratio`. For ρ = 0 it is infinite. The
    arguments are those of `lasso_path`.

    >>> from regbook import lam_max
    >>> lam_max([[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3])
    16.0
    """
    _check_ratio(l1_ratio)
    return _lam_max(make_problem(*check_data(X, y), intercept, standardize), l1_ratio)


def lasso_path(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    l1_ratio: float = 1.0,
    intercept: bool = True,
    standardize: bool = True,
) -> LassoPath:
    """Minimize ‖y − θ₀ − Xθ‖² + λ·(ρ‖θ‖₁ + ½(1 − ρ)‖θ‖²) for each λ, and prove it.

    - `X`, `y`: a row for each observation. A flat `X` is one column.
    - `lams`: one λ ≥ 0 or a list, in any order. The default falls from `lam_max` to a thousandth
      of it, or further for unscaled columns. λ = 0 gives least squares, as in `ridge_path`.
    - `l1_ratio`: ρ, from 0 to 1. It is 1 for the lasso, and less for the elastic net.
    - `intercept`: whether to fit θ₀, which is never penalized. With it, a constant column gets 0.
    - `standardize`: whether to penalize sdⱼ·θⱼ in place of θⱼ, as in `ridge_path`.

    The result is a `LassoPath`, in the units of X. Every fit has a duality gap of at most 1e-6 of
    its objective; if floating point cannot show that, you get an `UncertifiedWarning`. Of columns
    that are copies, the lasso uses the first, and the elastic net uses all equally.

    >>> from regbook import lasso_path
    >>> X, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3]
    >>> lasso_path(X, y, [4, 12, 16]).coefs.round(6)
    array([[1.5, 0.5],
           [0.5, 0. ],
           [0. , 0. ]])
    """
    _check_ratio(l1_ratio)
    problem = make_problem(*check_data(X, y), intercept, standardize)
    lams = _default_grid(problem, l1_ratio).lams() if lams is None else check_lams(lams)
    path = _path(problem, lams, l1_ratio, columns_of(X))
    _warn_if_uncertified(lams, path.gaps)
    return path


def lasso_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    l1_ratio: float = 1.0,
    intercept: bool = True,
    standardize: bool = True,
    folds: Folds = 10,
    groups: ArrayLike | None = None,
    seed: Seed = 0,
) -> LassoCrossValidation:
    """Choose λ in ‖y − θ₀ − Xθ‖² + λ·(ρ‖θ‖₁ + ½(1 − ρ)‖θ‖²) by K-fold cross-validation.

    The errors are those of calling `lasso_path` on each fold's training rows, with the same λ:
    means and scales never see the held-out rows. Every fit in every fold is certified.

    - `folds`: a number of folds, a splitter of scikit-learn, a pair (training rows, held-out rows)
      for each fold, or just its held-out rows. A row in no pair is not used, even by `path`.
    - `groups`: a label for each row. No fold trains on a group that it holds out.
    - `seed`: an integer or a generator, which shuffles the rows when `folds` is a number.
    - `lams`: if the best λ is the default grid's last, the grid goes a thousand times lower,
      or as far as it takes for the elastic net's ridge term to fade.

    The other arguments are those of `lasso_path`. The result is a `LassoCrossValidation`.

    >>> import numpy as np
    >>> from regbook import lasso_cv
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 8))
    >>> cv = lasso_cv(X, 3 * X[:, 2] + rng.normal(size=100))
    >>> np.flatnonzero(cv.path.coefs[cv.index_1se]).tolist()
    [2]
    """
    _check_ratio(l1_ratio)
    data, columns = check_data(X, y), columns_of(X)
    lams = None if lams is None else check_lams(lams)
    held_out = check_folds(folds, len(data[1]), seed, X=X, y=y, groups=groups)
    splits = make_splits(*data, held_out, intercept, standardize)
    whole = splits.whole()

    def errors_and_gaps(k: int, lams: Vector) -> tuple[Vector, Vector]:
        problem = splits.training(k)
        coefs, gaps = solve_path(problem, lams, l1_ratio)
        return splits.errors(k, problem.scaling, coefs), gaps

    def evaluate(lams: Vector) -> LassoCrossValidation:
        path = _path(whole, lams, l1_ratio, columns)
        errors, gaps = np.stack([errors_and_gaps(k, lams) for k in range(len(held_out))], axis=1)
        return LassoCrossValidation(**choices(lams, errors, held_out), path=path, fold_gaps=gaps)

    cv = _default_grid(whole, l1_ratio).search(evaluate) if lams is None else evaluate(lams)
    _warn_if_uncertified(cv.lams, np.maximum(cv.path.gaps, cv.fold_gaps.max(axis=0)))
    return cv


def duality_gap(
    X: ArrayLike,
    y: ArrayLike,
    coef: ArrayLike,
    lam: float,
    *,
    l1_ratio: float = 1.0,
    intercept: bool = True,
    standardize: bool = True,
) -> float:
    """Bound how far `coef` is from minimizing the objective of `lasso_path`, as a share of it.

    The result is (P − D) / P. P is the objective at `coef`, in the units of X, with the best
    intercept. D = 2uᵀy − ‖u‖² is a lower bound on every objective, where u is the residual, shrunk
    until each |zⱼᵀu| ≤ λρ/2. The elastic net is treated as a lasso with extra rows. Use it to
    check any solver. It needs λρ > 0, and the other arguments are those of `lasso_path`.

    `lasso_path` can report a smaller gap for the same fit, as it may find a better u.

    >>> from regbook import duality_gap
    >>> X, y = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [3, 1, -1, -3]
    >>> duality_gap(X, y, [0, 0], 4), duality_gap(X, y, [1.5, 0.5], 4)
    (0.5625, 0.0)
    """
    _check_ratio(l1_ratio)
    problem = make_problem(*check_data(X, y), intercept, standardize)
    coef = as_vector(_by_column(coef, columns_of(X), "coef"), "coef")
    lams, factors = check_lams(lam), problem.scaling.factors
    if len(coef) != len(factors):
        raise ValueError(
            f"coef has {len(coef)} entries. Give one for each of {len(factors)} columns."
        )
    if len(lams) != 1 or lams[0] * l1_ratio == 0:
        raise ValueError(
            "The gap needs a penalty on the 1-norm. Give one lam > 0, and l1_ratio > 0."
        )
    Z, y = problem.data()
    coef = np.divide(coef, factors, out=np.zeros_like(coef), where=factors > 0)
    l1, l2 = lams * l1_ratio, lams * (1 - l1_ratio) / 2
    residual = y - Z @ coef
    rss = residual @ residual + l2 * (coef @ coef)
    return relative_gaps(coef, residual @ Z - l2 * coef, rss, l1).item()


def _by_column(values: Any, columns: Columns, name: str) -> ArrayLike:
    """Put values that are labeled by column, in a series or a table, in the order of `columns`."""
    if index_of(values) is None or values.ndim == 2:
        return match_columns(values, columns, name)
    return np.ravel(match_columns(values.to_frame().T, columns, name))


def _check_ratio(l1_ratio: float) -> None:
    if check_nonnegative(l1_ratio, "l1_ratio") > 1:
        raise ValueError(f"l1_ratio is {l1_ratio}. Give one number from 0 (ridge) to 1 (lasso).")


def _lam_max(problem: Problem, l1_ratio: float) -> float:
    return float(2 * np.abs(problem.zy).max() / l1_ratio) if l1_ratio else np.inf


def _default_grid(problem: Problem, l1_ratio: float) -> Grid:
    if l1_ratio == 0:
        return ridge_grid(2 * spectrum(problem).squares)
    return lasso_grid(_lam_max(problem, l1_ratio), problem.norms, l1_ratio)


def _path(problem: Problem, lams: Vector, l1_ratio: float, columns: Columns) -> LassoPath:
    check_path_size(lams, problem.shape[1])
    coefs, gaps = solve_path(problem, lams, l1_ratio)
    return LassoPath(lams, *problem.scaling.restore(coefs), gaps, columns=columns)


def _warn_if_uncertified(lams: Vector, gaps: Vector) -> None:
    doubtful = ~(gaps <= GAP_LIMIT)
    if doubtful.any():
        warnings.warn(
            f"Floating point cannot certify the fit at {doubtful.sum()} of {len(lams)} penalties, "
            f"the largest λ = {lams[doubtful].max():.3g}: the duality gap is up to "
            f"{gaps.max():.2g} of the objective, not {GAP_LIMIT:g}. "
            "Use a larger λ, or drop nearly dependent columns.",
            UncertifiedWarning,
            stacklevel=3,
        )
