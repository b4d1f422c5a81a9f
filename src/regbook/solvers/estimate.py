"""Least squares by QR: the coefficients, and the variance of the fit at any point."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from regbook._checks.arrays import Matrix, Vector
from regbook.solvers.noise import Noise
from regbook.solvers.precise import precise_product
from regbook.solvers.rank import Ties, decompose, rounding_errors
from regbook.solvers.rounding import EPS, centered

__all__: list[str] = []

# If collinearity inflates a standard error by more than this, QR alone may lose many digits.
INFLATION_LIMIT = 100.0


@dataclass(frozen=True, eq=False)
class Estimate:
    """A least-squares fit. Its variances are in units of σ²."""

    coef: Vector
    intercept: float
    rss: float
    x_mean: Vector
    x_sd: Vector
    mean_variance: float  # that of the fit at x_mean
    root: Matrix  # root·rootᵀ is the covariance of the coefficients
    ties: Ties

    def variances(self, X: Matrix) -> Vector:
        """Return the variance of the fit at each row, or NaN where the data do not determine it."""
        shifted = X - self.x_mean
        scores = shifted @ self.root
        determined = self.ties.hold(shifted, 1e-9 * self.x_sd + 1e-14 * np.abs(self.x_mean))
        variances: Vector = np.where(
            determined, self.mean_variance + np.vecdot(scores, scores), np.nan
        )
        return variances


@dataclass(frozen=True, eq=False)
class _Centering:
    """Takes the intercept out of a fit, by subtracting means that are weighted by Σ⁻¹·1."""

    weights: Vector
    intercept: bool

    def split(self, values: Matrix) -> tuple[Matrix, Vector]:
        """Return a centered copy and the means. Without an intercept, the means count as 0."""
        if self.intercept:
            return centered(values, self.weights)
        return values.copy(), np.zeros(values.shape[1:])


def fit_by_qr(X: Matrix, y: Vector, noise: Noise, intercept: bool) -> Estimate:
    """Minimize rᵀΣ⁻¹r, where r = y − θ₀ − Xθ."""
    centering = _Centering(noise.weigh(np.ones(len(y))), intercept)
    total_weight = float(centering.weights.sum())
    (Z, x_mean), (target, y_mean) = centering.split(X), centering.split(y)
    Z, target = noise.whiten(Z), noise.whiten(target)
    norms = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    errors = rounding_errors(len(y), norms, total_weight**0.5 * x_mean)
    coef, root, ties = _solve_stably(Z, target, norms, errors)
    fit = Estimate(
        coef=coef,
        intercept=float(y_mean - x_mean @ coef),
        rss=float(np.sum((target - Z @ coef) ** 2)),
        x_mean=x_mean,
        x_sd=norms / total_weight**0.5,
        mean_variance=1 / total_weight if intercept else 0.0,
        root=root,
        ties=ties,
    )
    del Z  # it is as large as X

    inflation = np.linalg.norm(root * norms[:, None], axis=1)
    return _refined(fit, X, y, noise, centering) if (inflation > INFLATION_LIMIT).any() else fit


def _refined(fit: Estimate, X: Matrix, y: Vector, noise: Noise, centering: _Centering) -> Estimate:
    """Win back lost digits, by fitting the residual and adding that fit.

    The gradient Xᵀr is a small difference of large numbers, so it takes extra digits. The
    correction itself needs only a few.
    """
    table = np.column_stack([X, np.ones(len(y)), y])
    best = replace(fit, rss=np.inf)
    coef, intercept = fit.coef, fit.intercept
    for _ in range(3):
        uncentered = precise_product(table, np.append(-coef, [-intercept, 1]))
        residuals, mean_residual = centering.split(uncentered)
        weighted = noise.weigh(residuals)
        rss = float(residuals @ weighted)
        if rss > best.rss * (1 + 1e-6):
            break  # X is so nearly singular that the correction has no correct digit
        best = replace(fit, coef=coef, intercept=intercept + float(mean_residual), rss=rss)
        sums = precise_product(table.T[:-1], weighted)
        gradient = sums[:-1] - fit.x_mean * sums[-1]
        step = fit.root @ (gradient @ fit.root)
        coef, intercept = best.coef + step, best.intercept - float(fit.x_mean @ step)
    return best


def _solve_stably(
    Z: Matrix, y: Vector, norms: Vector, errors: Vector
) -> tuple[Vector, Matrix, Ties]:
    """Solve as `_solve` does, but for scaled columns if rounding would spoil the least norm."""
    coef, root, ties = _solve(Z, y, errors)
    # Rounding θ moves the fit by about ε·Σ‖zⱼ‖|θⱼ|. The least norm can make that sum enormous.
    if ties.dependent.size and EPS * (norms @ np.abs(coef)) > 1e-6 * np.linalg.norm(y):
        units = np.where(norms > 0, norms, 1.0)
        scaled_coef, scaled_root, _ = _solve(Z / units, y, errors / units)
        if norms @ np.abs(coef) > 10 * np.abs(scaled_coef).sum():
            warnings.warn(
                "The columns of X are dependent and of such different sizes that rounding would "
                "spoil the fit of least norm. This fit has the least norm for scaled columns. "
                "Scale the columns, or drop dependent ones.",
                RuntimeWarning,
                stacklevel=4,
            )
            return scaled_coef / units, scaled_root / units[:, None], ties
    return coef, root, ties


def _solve(Z: Matrix, y: Vector, errors: Vector) -> tuple[Vector, Matrix, Ties]:
    """Return the least-squares θ of least norm, a square root of its covariance, and Z's ties."""
    parts = decompose(Z, errors)
    coef = parts.right @ np.linalg.solve(parts.core, y @ parts.left)
    return coef, parts.right @ np.linalg.inv(parts.core), parts.ties
