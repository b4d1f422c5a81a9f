"""Least squares by QR: the coefficients, and the variance of the fit at any point."""

import warnings
from dataclasses import dataclass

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


def estimate(X: Matrix, y: Vector, noise: Noise, intercept: bool) -> Estimate:
    """Minimize rᵀΣ⁻¹r, where r = y − θ₀ − Xθ."""
    weights = noise.weigh(np.ones(len(y)))
    total = float(weights.sum())

    def center(values: Matrix) -> tuple[Matrix, Vector]:
        if intercept:
            return centered(values, weights)
        return values.copy(), np.zeros(values.shape[1:])

    (Z, x_mean), (target, y_mean) = center(X), center(y)
    Z, target = noise.whiten(Z), noise.whiten(target)
    norms = np.sqrt(np.einsum("ij,ij->j", Z, Z))
    errors = rounding_errors(len(y), norms, total**0.5 * x_mean)
    coef, root, ties = _solve(Z, target, errors)

    # Rounding θ moves the fit by about ε·Σ‖zⱼ‖|θⱼ|. The least norm can make that sum enormous.
    if ties.dependent.size and EPS * (norms @ np.abs(coef)) > 1e-6 * np.linalg.norm(target):
        units = np.where(norms > 0, norms, 1.0)
        scaled_coef, scaled_root, _ = _solve(Z / units, target, errors / units)
        if norms @ np.abs(coef) > 10 * np.abs(scaled_coef).sum():
            coef, root = scaled_coef / units, scaled_root / units[:, None]
            warnings.warn(
                "The columns of X are dependent and of such different sizes that rounding would "
                "spoil the fit of least norm. This fit has the least norm for scaled columns. "
                "Scale the columns, or drop dependent ones.",
                RuntimeWarning,
                stacklevel=3,
            )
    level, rss = float(y_mean - x_mean @ coef), float(np.sum((target - Z @ coef) ** 2))
    del Z  # it is as large as X

    if (np.linalg.norm(root * norms[:, None], axis=1) > INFLATION_LIMIT).any():
        # Fit the residual again, and add that fit. Its gradient Xᵀr is a small difference of large
        # numbers, so it takes extra digits; the correction itself needs only a few.
        table = np.column_stack([X, np.ones(len(y)), y])
        trial, trial_level, rss = coef, level, np.inf
        for _ in range(3):
            residuals, shift = center(precise_product(table, np.append(-trial, [-trial_level, 1])))
            weighted = noise.weigh(residuals)
            if residuals @ weighted > rss * (1 + 1e-6):
                break  # X is so nearly singular that the correction has no correct digit
            coef, level, rss = trial, trial_level + float(shift), float(residuals @ weighted)
            sums = precise_product(table.T[:-1], weighted)
            step = root @ ((sums[:-1] - x_mean * sums[-1]) @ root)
            trial, trial_level = coef + step, level - float(x_mean @ step)

    return Estimate(coef, level, rss, x_mean, norms / total**0.5, intercept / total, root, ties)


def _solve(Z: Matrix, y: Vector, errors: Vector) -> tuple[Vector, Matrix, Ties]:
    """Return the least-squares θ of least norm, a square root of its covariance, and Z's ties."""
    parts = decompose(Z, errors)
    coef = parts.right @ np.linalg.solve(parts.core, y @ parts.left)
    return coef, parts.right @ np.linalg.inv(parts.core), parts.ties
