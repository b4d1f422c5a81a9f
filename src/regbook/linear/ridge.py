"""Ridge regression: the path of fits, and K-fold cross-validation."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from regbook._checks.arrays import Matrix, Vector, as_floats, check_data, check_lams
from regbook._checks.labels import columns_of
from regbook._checks.limits import check_size
from regbook._checks.scalars import Seed
from regbook.folds import Folds, check_folds
from regbook.linear.paths import Path, check_path_size
from regbook.linear.tuning import CrossValidation
from regbook.solvers.problem import make_problem
from regbook.solvers.search import choices, ridge_grid
from regbook.solvers.spectrum import spectrum, warn_if_unstable
from regbook.solvers.splits import make_splits

__all__ = ["filter_factors", "ridge_cv", "ridge_path"]


def filter_factors(singular_values: ArrayLike, lams: ArrayLike) -> Matrix:
    """Return s² / (s² + λ), one row for each λ: the share of each direction that ridge keeps.

    A row's sum is the fit's degrees of freedom. A direction with s = 0 has the share 0.

    >>> from regbook import filter_factors
    >>> filter_factors([3, 1, 0], [0, 1])
    array([[1. , 1. , 0. ],
           [0.9, 0.5, 0. ]])
    """
    s, lams = as_floats(singular_values, "singular_values").ravel(), check_lams(lams)
    if s.min() < 0:
        raise ValueError(f"singular_values has the negative value {s.min():g}. Each is 0 or more.")
    check_size(len(lams) * len(s), "factors (penalties × singular values)", "Use fewer penalties.")
    # Extreme values are divided out first, as their squares would overflow or vanish.
    unit = np.where((s > 1e150) | ((s > 0) & (s < 1e-150)), s, 1.0)
    squares = (s / unit) ** 2
    with np.errstate(over="ignore"):
        totals = squares + lams[:, None] / unit / unit
    return squares / np.where(totals > 0, totals, 1.0)


def ridge_path(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    standardize: bool = True,
) -> Path:
    """Minimize ‖y − θ₀ − Xθ‖² + λ‖θ‖² for each λ, from one singular value decomposition.

    - `X`, `y`: a row for each observation. A flat `X` is one column.
    - `lams`: one λ ≥ 0 or a list, in any order. The default runs from a fit that is nearly the mean
      to one that is nearly least squares. λ = 0 gives the limit of the path: the least-squares
      fit with the smallest penalty.
    - `intercept`: whether to fit θ₀, which is never penalized. With it, a constant column gets 0.
    - `standardize`: whether to penalize sdⱼ·θⱼ in place of θⱼ, so that units do not matter. sdⱼ is
      the column's standard deviation, divisor n; for a constant column, its absolute value.

    The coefficients of the `Path` are in the units of X either way.

    >>> from regbook import ridge_path
    >>> X, y = [[0, 5], [1, 7], [2, 11], [3, 13]], [17, 19, 23, 29]
    >>> ridge_path(X, y, [0.1], standardize=False).coefs.round(4)
    array([[2.1152, 0.658 ]])
    """
    problem = make_problem(*check_data(X, y), intercept, standardize)
    if lams is None:
        svd = spectrum(problem)
        lams = ridge_grid(svd.squares).lams()
    else:
        lams = check_lams(lams)
        svd = spectrum(problem, lams.min())
    check_path_size(lams, problem.shape[1])
    coefs = svd.ridge(lams)
    spoiled = problem.residual_errors(coefs) > 0.1 * problem.yy**0.5
    if spoiled.any():
        warnings.warn(
            f"The coefficients for λ ≤ {lams[spoiled].max():.3g} are so large that rounding spoils "
            "the fit. Use a larger λ, or drop nearly dependent columns.",
            RuntimeWarning,
            stacklevel=2,
        )
    return Path(lams, *problem.scaling.restore(coefs), columns=columns_of(X))


def ridge_cv(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    standardize: bool = True,
    folds: Folds = 10,
    groups: ArrayLike | None = None,
    seed: Seed = 0,
) -> CrossValidation[Path]:
    """Choose λ in ‖y − θ₀ − Xθ‖² + λ‖θ‖² by K-fold cross-validation.

    The errors are those of calling `ridge_path` on each fold's training rows, with the same λ:
    means and scales never see the held-out rows. If rounding would spoil those errors, as it does
    for a tiny λ and a condition number near 1e12 or above, you get a `RuntimeWarning`.

    - `folds`: a number of folds, a splitter of scikit-learn, a pair (training rows, held-out rows)
      for each fold, or just its held-out rows. A row in no pair is not used, even by `path`.
    - `groups`: a label for each row. No fold trains on a group that it holds out.
    - `seed`: an integer or a generator, which shuffles the rows when `folds` is a number.
    - `lams`: the default grid widens until the best λ is inside it, or a limit is reached.

    The other arguments are those of `ridge_path`. The result is a `CrossValidation`.

    >>> import numpy as np
    >>> from regbook import ridge_cv
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(50, 40))
    >>> cv = ridge_cv(X, X.sum(axis=1) + 3 * rng.normal(size=50))
    >>> cv.fold_errors.shape, cv.at_edge, cv.lam_min <= cv.lam_1se
    ((10, 100), False, True)
    """
    data, columns = check_data(X, y), columns_of(X)
    lams = None if lams is None else check_lams(lams)
    held_out = check_folds(folds, len(data[1]), seed, X=X, y=y, groups=groups)
    splits = make_splits(*data, held_out, intercept, standardize)
    whole = splits.whole()
    svd = spectrum(whole, 0.0 if lams is None else lams.min())

    def fold_errors(k: int, lams: Vector) -> Vector:
        problem = splits.training(k)
        coefs = spectrum(problem, lams.min()).ridge_factors(lams)
        return splits.errors(k, problem.scaling, *coefs)

    def evaluate(lams: Vector) -> CrossValidation[Path]:
        check_path_size(lams, whole.shape[1])
        errors = np.array([fold_errors(k, lams) for k in range(len(held_out))])
        path = Path(lams, *whole.scaling.restore(svd.ridge(lams)), columns=columns)
        return CrossValidation(**choices(lams, errors, held_out), path=path)

    cv = ridge_grid(svd.squares).search(evaluate) if lams is None else evaluate(lams)
    warn_if_unstable(whole, svd, cv.lams)
    return cv
