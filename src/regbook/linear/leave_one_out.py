"""Leave-one-out and generalized cross-validation for ridge, from a single fit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from regbook._checks.arrays import Vector, check_data, check_lams
from regbook._checks.labels import columns_of
from regbook.linear.paths import Path, check_path_size
from regbook.solvers.leverage import Leverages
from regbook.solvers.problem import make_problem
from regbook.solvers.search import at_edge, ridge_grid
from regbook.solvers.spectrum import spectrum, warn_if_unstable

__all__ = ["LeaveOneOut", "ridge_loo"]


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    """The leave-one-out error of ridge for each λ, and the fits to all rows.

    - `lams`: the penalties, in the order given.
    - `mean`: the mean squared error of predicting each row from all the others.
    - `gcv`: generalized cross-validation, (RSS / n) / (1 − df / n)².
    - `df`: the degrees of freedom, the trace of the hat matrix. The intercept counts as 1.
    - `lam_min`: the λ with the least `mean`; the largest, if several tie.
    - `index_min`: where it is in `lams`, and so in `path.coefs`.
    - `at_edge`: whether it is at an end of the grid.
    - `path`: the fits to all rows, for every λ.

    >>> from regbook import ridge_loo
    >>> ridge_loo([0, 1, 2, 3], [0, 2, 1, 3], [0, 4]).df.round(6)
    array([2. , 1.5])
    """

    lams: Vector
    mean: Vector
    gcv: Vector
    df: Vector
    lam_min: float
    index_min: int
    at_edge: bool
    path: Path


def ridge_loo(
    X: ArrayLike,
    y: ArrayLike,
    lams: ArrayLike | None = None,
    *,
    intercept: bool = True,
    standardize: bool = True,
) -> LeaveOneOut:
    """Choose λ in ‖y − θ₀ − Xθ‖² + λ‖θ‖² by leave-one-out cross-validation, from one fit.

    Leaving out row i turns its residual eᵢ into eᵢ / (1 − hᵢ), where hᵢ is its leverage. That is
    exact for refits with the same λ, a new intercept, and **scales taken once from all rows**.
    `ridge_cv(X, y, folds=len(y))` takes new scales each time, and so differs a little. Where
    λ = 0 gives 0/0, the result is the limit, which is the error of the least-norm refit. A row
    whose 1 − hᵢ has lost its digits is refitted. If rounding would spoil even the refits, as it
    does for a tiny λ and a condition number near 1e12 or above, you get a `RuntimeWarning`.

    The arguments are those of `ridge_path`. The default grid widens until the best λ is inside
    it, or a limit is reached. The result is a `LeaveOneOut`.

    >>> from regbook import ridge_loo
    >>> ridge_loo([0, 1, 2], [0, 2, 1], [0]).mean.round(6)
    array([6.75])
    """
    columns = columns_of(X)
    X, y = check_data(X, y)
    lams = None if lams is None else check_lams(lams)
    if len(y) < 2:
        raise ValueError("X has 1 row, so leaving it out leaves nothing to fit. Give at least 2.")
    problem = make_problem(X, y, intercept, standardize)
    svd = spectrum(problem)
    leverages = Leverages(X, y, problem, svd)

    def evaluate(lams: Vector) -> LeaveOneOut:
        check_path_size(lams, X.shape[1])
        mean = leverages.mean_error(lams)
        best = int(np.lexsort((-lams, mean))[0])
        return LeaveOneOut(
            lams=lams,
            mean=mean,
            gcv=leverages.gcv(lams),
            df=intercept + (svd.squares / (svd.squares + lams[:, None])).sum(axis=1),
            lam_min=float(lams[best]),
            index_min=best,
            at_edge=at_edge(lams, lams[best]),
            path=Path(lams, *problem.scaling.restore(svd.ridge(lams)), columns=columns),
        )

    loo = ridge_grid(svd.squares).search(evaluate) if lams is None else evaluate(lams)
    warn_if_unstable(problem, svd, loo.lams)
    return loo
