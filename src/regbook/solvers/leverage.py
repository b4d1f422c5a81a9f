"""Leave-one-out errors of ridge from leverages: leaving out row i turns eᵢ into eᵢ / (1 − hᵢ).

Both parts of that quotient are their values for least squares, plus what ridge gives back: the
share gₖ = λ / (sₖ² + λ) of each singular direction uₖ.

    eᵢ(λ) = eᵢ(0) + Σₖ gₖ·uᵢₖ·(uₖᵀy)          1 − hᵢ(λ) = 1 − hᵢ(0) + Σₖ gₖ·uᵢₖ²

In this form nothing cancels as λ falls, and no n×n matrix appears.
"""

import numpy as np
from numpy.typing import NDArray

from regbook._checks.arrays import Indices, Matrix, Vector
from regbook.solvers.problem import Problem
from regbook.solvers.rounding import EPS
from regbook.solvers.spectrum import Spectrum, column_errors, spectrum
from regbook.solvers.splits import Splits

__all__: list[str] = []

# Rows to treat at a time, so that the work stays in the processor's cache.
BLOCK = 512
# A row whose 1 − hᵢ(0) is below this needs care, as the shortcut divides by it.
FRAGILE = 0.01
# A unit vector whose residual is this short, and no longer than its noise, is fitted exactly.
NEGLIGIBLE = 1e-12


class Leverages:
    """Holds eᵢ(0) as `residuals` and 1 − hᵢ(0) as `slack`; both are 0 for an interpolated row.

    Both come from the residual of the i-th unit vector, and `errors` has the length of its error.
    """

    def __init__(self, X: Matrix, y: Vector, problem: Problem, svd: Spectrum) -> None:
        self.X, self.y, self.problem, self.svd = X, y, problem, svd
        self.intercept = problem.scaling.intercept
        self.U = svd.left()
        n, rank = self.U.shape
        self.residuals, self.slack, self.errors = np.zeros((3, n))
        if rank + self.intercept < n:
            self.residuals = self._unexplained(problem.data()[1])
            self.slack = 1 - self.intercept / n - np.vecdot(self.U, self.U)
            self._recompute(np.flatnonzero(self.slack < FRAGILE))

    def mean_error(self, lams: Vector) -> Vector:
        """Return the mean squared leave-one-out error for each λ."""
        n = len(self.y)
        shares, total = lams / (self.svd.squares[:, None] + lams), np.zeros(len(lams))
        for rows in np.array_split(np.flatnonzero(self.slack >= FRAGILE), n // BLOCK + 1):
            errors = np.divide(*self._quotient(rows, shares))
            total += np.einsum("ij,ij->j", errors, errors)
        total += self._checked_sum((self.slack > 0) & (self.slack < FRAGILE), lams, lams)
        total += self._checked_sum(self.slack == 0, self._stand_in(lams), lams)
        return total / n

    def gcv(self, lams: Vector) -> Vector:
        """Return (RSS / n) / (1 − df / n)², which puts the mean leverage in place of each hᵢ."""
        scale = lams if self.slack.any() else self._stand_in(lams)
        shares = scale / (self.svd.squares[:, None] + lams)
        rss = self.residuals @ self.residuals + ((self.svd.uy[:, None] * shares) ** 2).sum(axis=0)
        return len(self.y) * rss / (self.slack.sum() + shares.sum(axis=0)) ** 2

    def _stand_in(self, lams: Vector) -> Vector:
        """Replace the factor λ of gₖ, which cancels for an interpolated row, by one never 0.

        That gives the limit at λ = 0. This choice keeps the largest share at 1, in any units.
        """
        return lams + (self.svd.squares.min() if self.svd.squares.size else 1.0)

    def _quotient(self, rows: Indices, shares: Matrix) -> tuple[Matrix, Matrix]:
        """Return eᵢ(λ) and 1 − hᵢ(λ) for some rows, with a column for each λ."""
        u = self.U[rows]
        top = u @ (self.svd.uy[:, None] * shares)
        bottom = np.square(u, out=u) @ shares
        top += self.residuals[rows, None]
        bottom += self.slack[rows, None]
        return top, bottom

    def _checked_sum(self, chosen: NDArray[np.bool_], scale: Vector, lams: Vector) -> Vector:
        """Sum the squared errors of some rows, with `scale` as the factor λ of each share.

        Refit any row for which rounding could show, whether in U or in the row's eᵢ(0).
        """
        rows, shares = np.flatnonzero(chosen), scale / (self.svd.squares[:, None] + lams)
        top, bottom = self._quotient(rows, shares)
        squares: Matrix = (top / bottom) ** 2
        allowed = 1e-7 * (np.abs(top) + bottom * (self.problem.yy / len(self.y)) ** 0.5)
        inexact = EPS * (np.abs(self.svd.uy) @ shares) > allowed
        doubt = self.errors[rows, None] * np.linalg.norm(self.residuals)
        canceled = np.divide(lams, scale, out=np.ones_like(lams), where=scale > 0)
        inexact |= doubt > allowed * canceled
        for k in np.flatnonzero(inexact.any(axis=1)):
            scaled = self.X * self.problem.scaling.factors
            splits = Splits(scaled, self.y, [rows[k : k + 1]], self.intercept, standardize=False)
            others = splits.training(0)
            squares[k] = splits.errors(0, others.scaling, spectrum(others, lams.min()).ridge(lams))
        return np.sum(squares, axis=0)

    def _recompute(self, rows: Indices) -> None:
        """Avoid subtracting: 1 − hᵢ is the sum of squares of the i-th unit vector's residual."""
        if rows.size:
            rest = self._unexplained(np.equal.outer(np.arange(len(self.y)), rows).astype(float))
            coefs = self.svd.least_squares(self.U[rows])
            noise = np.linalg.norm(coefs * column_errors(self.problem), axis=1)
            lengths = np.linalg.norm(rest, axis=0)
            rest[:, lengths <= noise] = 0
            interpolated = lengths <= np.minimum(noise, NEGLIGIBLE)
            self.errors[rows] = np.where(interpolated, 0, np.minimum(lengths, noise) + EPS)
            self.residuals[rows], self.slack[rows] = self.residuals @ rest, (rest**2).sum(axis=0)

    def _unexplained(self, values: Matrix) -> Matrix:
        """Return the least-squares residuals of `values`."""
        for _ in range(2):  # the second pass removes the rounding errors of the first
            values = values - self.U @ (self.U.T @ values) - self.intercept * values.mean(axis=0)
        return values
