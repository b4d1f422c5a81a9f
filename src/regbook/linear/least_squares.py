"""Ordinary, weighted and generalized least squares, with standard errors and intervals."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from regbook._checks.arrays import Matrix, Vector, as_matrix, as_vector, check_data
from regbook._checks.labels import Columns, check_indexes, columns_of, index_of
from regbook._checks.limits import check_size
from regbook._checks.scalars import check_flag, check_level
from regbook.solvers.estimate import Estimate, fit_by_qr
from regbook.solvers.noise import Correlated, Independent

__all__ = ["LeastSquares", "gls", "ols"]


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """A least-squares fit, and how uncertain it is.

    - `coef`, `intercept`: θ and θ₀.
    - `se`, `intercept_se`: their standard errors.
    - `rank`: the number of independent columns of X, not counting the intercept.
    - `full_rank`: whether that is all of them. If not, `coef` is the answer of least norm.
    - `sigma`: the estimated standard deviation of the noise, √(RSS / dof), at weight 1.
    - `dof`: the residual degrees of freedom: rows, less `rank`, less 1 for an intercept.
    - `residuals`: y − θ₀ − Xθ, unweighted.
    - `columns`: the names of the columns if X was a table, and otherwise None. A table of new rows
      is matched to them by name.

    What the data do not determine has the standard error and the interval NaN: the coefficient of
    a copied column, say, or everything when `dof` is 0. Intervals assume Gaussian noise.

    >>> from regbook import ols
    >>> fit = ols([[1, 3], [2, 4], [3, 5]], [4, 7, 10])
    >>> fit.coef.round(6), fit.rank, fit.full_rank
    (array([1.5, 1.5]), 1, False)
    """

    coef: Vector
    intercept: float
    se: Vector
    intercept_se: float
    rank: int
    full_rank: bool
    sigma: float
    dof: int
    residuals: Vector = field(repr=False)
    columns: Columns = field(repr=False)
    _estimate: Estimate = field(repr=False)
    # The estimate's weights were divided by the largest. This is σ on that scale, and the divisor.
    _sigma: float = field(repr=False)
    _top_weight: float | None = field(repr=False)

    @property
    def covariance(self) -> Matrix:
        """The estimated covariance of `coef`: σ² times the inverse of XᵀX, X centered.

        A coefficient that the data do not determine has NaN in its row and its column.

        >>> from regbook import ols
        >>> ols([0, 1, 2], [0, 2, 1]).covariance.round(6)
        array([[0.75]])
        """
        check_size(
            len(self.coef) ** 2, "covariances (columns × columns)", "Use se for the diagonal."
        )
        covariance: Matrix = self._sigma**2 * (self._estimate.root @ self._estimate.root.T)
        undetermined = np.isnan(self.se)
        covariance[undetermined] = covariance[:, undetermined] = np.nan
        return covariance

    def predict(self, X: ArrayLike) -> Vector:
        """Return θ₀ + Xθ, one value for each row of X.

        >>> from regbook import ols
        >>> ols([0, 1, 2], [1, 3, 5]).predict([10]).round(6)
        array([21.])
        """
        return self.intercept + self._new_rows(X) @ self.coef

    def coef_interval(self, level: float = 0.95) -> tuple[Vector, Vector]:
        """Return the lower and upper ends of a t confidence interval for each coefficient.

        >>> from regbook import ols
        >>> low, high = ols([0, 1, 2], [0, 2, 1]).coef_interval(0.5)
        >>> low.round(3), high.round(3)
        (array([-0.366]), array([1.366]))
        """
        return self._interval(self.coef, self.se, level)

    def confidence_interval(self, X: ArrayLike, level: float = 0.95) -> tuple[Vector, Vector]:
        """Return the lower and upper ends of a t interval for the mean response at each row of X.

        >>> from regbook import ols
        >>> low, high = ols([0, 1, 2], [0, 2, 1]).confidence_interval([1], 0.5)
        >>> low.round(3), high.round(3)
        (array([0.293]), array([1.707]))
        """
        variances = self._estimate.variances(self._new_rows(X))
        return self._interval(self.predict(X), self._sigma * np.sqrt(variances), level)

    def prediction_interval(
        self, X: ArrayLike, level: float = 0.95, *, weights: ArrayLike | None = None
    ) -> tuple[Vector, Vector]:
        """Return the lower and upper ends of a t interval for a new observation at each row of X.

        Its noise is independent of the fitted rows', with variance σ² / weight. `weights` has one
        for each row of X, and is required if the fit was weighted or generalized.

        >>> from regbook import ols
        >>> low, high = ols([0, 1, 2], [0, 2, 1]).prediction_interval([1], 0.5)
        >>> low.round(3), high.round(3)
        (array([-0.414]), array([2.414]))
        """
        check_indexes(X=X, weights=weights)
        X = self._new_rows(X)
        if weights is None and self._top_weight:
            raise ValueError(
                "The fit's rows had unequal noise, so a new row's noise is unknown. "
                "Give weights=, one for each new row, on the scale of the fit's."
            )
        weights = np.ones(len(X)) if weights is None else _check_weights(weights, len(X))
        with np.errstate(divide="ignore"):
            variances = self._estimate.variances(X) + (self._top_weight or 1) / weights
        return self._interval(self.predict(X), self._sigma * np.sqrt(variances), level)

    def _new_rows(self, X: ArrayLike) -> Matrix:
        return as_matrix(X, "X", len(self.coef), self.columns)

    def _interval(self, center: Vector, se: Vector, level: float) -> tuple[Vector, Vector]:
        margin = stdtrit(self.dof, (1 + check_level(level)) / 2) * se
        return center - margin, center + margin


def ols(
    X: ArrayLike, y: ArrayLike, *, weights: ArrayLike | None = None, intercept: bool = True
) -> LeastSquares:
    """Minimize Σᵢ wᵢ·(yᵢ − θ₀ − xᵢᵀθ)², by a QR factorization of X.

    - `X`, `y`: a row for each observation. A flat `X` is one column.
    - `weights`: wᵢ ≥ 0, in proportion to 1 / variance; 1 by default. Weight 0 removes a row.
    - `intercept`: whether to fit θ₀. With it, a constant column gets 0.

    A column counts as dependent only if the others reproduce it to within its rounding error,
    whatever its units. Then many θ fit equally well, and the `LeastSquares` result has the one of
    least norm in the units of X, with `full_rank` false. In the rare case that rounding would spoil
    that one, you get a warning, and the least norm for scaled columns.

    >>> from regbook import ols
    >>> fit = ols([0, 1, 2, 3], [1, 2, 5, 6])
    >>> round(fit.intercept, 6), fit.coef.round(6), fit.se.round(3)
    (0.8, array([1.8]), array([0.283]))
    """
    columns, intercept = columns_of(X), check_flag(intercept, "intercept")
    X, y = check_data(X, y, weights=weights)
    if weights is None:
        fit = fit_by_qr(X, y, Independent(np.ones(len(y))), intercept)
        return _summary(X, y, columns, fit, len(y) - intercept, top_weight=None)
    weights = _check_weights(weights, len(y))
    top = float(weights.max())
    kept = slice(None) if weights.all() else weights > 0
    fit = fit_by_qr(X[kept], y[kept], Independent(weights[kept] / top), intercept)
    return _summary(X, y, columns, fit, len(y[kept]) - intercept, top)


def gls(
    X: ArrayLike, y: ArrayLike, covariance: ArrayLike, *, intercept: bool = True
) -> LeastSquares:
    """Minimize rᵀΣ⁻¹r, where r = y − θ₀ − Xθ and the noise has the covariance σ²Σ.

    `covariance` is Σ: n×n, symmetric and positive definite. σ is estimated, so Σ matters only up to
    a factor. With Σ = LLᵀ, this is `ols` on L⁻¹X and L⁻¹y, and the result is a `LeastSquares`.

    >>> from regbook import gls
    >>> covariance = [[2, 1, 0], [1, 2, 1], [0, 1, 2]]
    >>> fit = gls([0, 1, 2], [0, 2, 1], covariance)
    >>> round(fit.intercept, 6) + 0, fit.coef.round(6)
    (0.0, array([0.5]))
    """
    columns, intercept = columns_of(X), check_flag(intercept, "intercept")
    covariance = _in_order_of_its_rows(covariance)
    X, y = check_data(X, y, covariance=covariance)
    cure = "For variances alone, use ols with weights; otherwise whiten X and y, and use ols."
    check_size(len(y) ** 2, "entries in the covariance (rows × rows)", cure)
    covariance = as_matrix(covariance, "covariance")
    if covariance.shape != (len(y), len(y)):
        raise ValueError(
            f"covariance has shape {covariance.shape}, but X has {len(y)} rows. Give it a row and "
            "a column for each; for variances alone, use ols with weights=1/variances."
        )
    sd = np.sqrt(np.abs(np.diag(covariance)))
    if (np.abs(covariance - covariance.T) > 1e-8 * np.outer(sd, sd)).any():
        raise ValueError("covariance is not symmetric. Give Σ itself, not a factor of it.")
    try:
        lower = np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError as error:
        raise ValueError(
            "covariance is not positive definite. Check it, or add a little to its diagonal."
        ) from error
    fit = fit_by_qr(X, y, Correlated(lower), intercept)
    return _summary(X, y, columns, fit, len(y) - intercept, top_weight=1.0)


def _summary(
    X: Matrix, y: Vector, columns: Columns, fit: Estimate, dof: int, top_weight: float | None
) -> LeastSquares:
    """Add what follows from estimating σ. `dof` is that of a fit with no columns."""
    p, rank = fit.root.shape
    dof -= rank
    sigma = (fit.rss / dof) ** 0.5 if dof > 0 else np.nan
    se = sigma * np.linalg.norm(fit.root, axis=1)
    se[fit.ties.involved()] = np.nan
    return LeastSquares(
        coef=fit.coef,
        intercept=fit.intercept,
        se=se,
        intercept_se=sigma * fit.variances(np.zeros((1, p))).item() ** 0.5,
        rank=rank,
        full_rank=rank == p,
        sigma=sigma * (top_weight or 1) ** 0.5,
        dof=dof,
        residuals=y - (fit.intercept + X @ fit.coef),
        columns=columns,
        _estimate=fit,
        _sigma=sigma,
        _top_weight=top_weight,
    )


def _in_order_of_its_rows(covariance: Any) -> ArrayLike:
    """Match the columns of a table of covariances to its index, so only that has to match X's."""
    index = index_of(covariance)
    if index is None or covariance.ndim != 2 or covariance.columns.equals(index):
        return covariance
    if not (covariance.columns.is_unique and set(covariance.columns) == set(index)):
        raise ValueError(
            "The columns of covariance differ from its index. Label both with the rows of X."
        )
    return covariance[index]


def _check_weights(weights: ArrayLike, rows: int) -> Vector:
    weights = as_vector(weights, "weights", rows)
    if weights.min() < 0:
        raise ValueError(f"weights is negative at row {weights.argmin()}. Use 0 or more.")
    if not weights.any():
        raise ValueError("weights is 0 in every row. Give some rows a positive weight.")
    return weights
