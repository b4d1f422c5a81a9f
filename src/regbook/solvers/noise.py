"""The covariance Σ = LLᵀ of the noise, as least squares uses it.

Multiplying X and y by L⁻¹ *whitens* the noise: it becomes uncorrelated, with equal variances.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from regbook._checks.arrays import Matrix, Vector

__all__: list[str] = []


@dataclass(frozen=True, eq=False)
class Independent:
    """Uncorrelated noise, with the variance 1 / weight in each row."""

    weights: Vector

    def whiten(self, values: Matrix) -> Matrix:
        """Return L⁻¹·values, overwriting them."""
        np.multiply(values.T, np.sqrt(self.weights), out=values.T)
        return values

    def weigh(self, values: Vector) -> Vector:
        """Return Σ⁻¹·values."""
        return self.weights * values


@dataclass(frozen=True, eq=False)
class Correlated:
    """Noise whose covariance has the Cholesky factor `lower`."""

    lower: Matrix

    def whiten(self, values: Matrix) -> Matrix:
        """Return L⁻¹·values."""
        return solve_triangular(self.lower, values, lower=True)

    def weigh(self, values: Vector) -> Vector:
        """Return Σ⁻¹·values."""
        return cho_solve((self.lower, True), values)


Noise = Independent | Correlated
