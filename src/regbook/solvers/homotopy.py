"""The lasso's exact path, followed from knot to knot as λ falls.

Write t = λ/2, and c = Zᵀ(y − Zθ) for the correlations. θ is optimal when cⱼ = t·sign(θⱼ) for the
*active* columns, those with θⱼ ≠ 0, and |cⱼ| ≤ t for the others. While the active set and its
signs stay the same, these equations are linear, so θ and c are straight lines in t. At a *knot*
a correlation reaches ±t and its column enters, or a coefficient reaches 0 and its column leaves.
"""

import math

import numpy as np
from scipy.linalg.blas import daxpy, dger
from scipy.linalg.lapack import dpotrf, dtrtri

from regbook._checks.arrays import Matrix, Vector
from regbook.solvers.duality import MARGIN
from regbook.solvers.problem import Problem

__all__: list[str] = []

# A column with less than this share of its squared length outside the active span is inside it.
IN_SPAN = 1e-13


def homotopy(problem: Problem, lams: Vector, start: Vector, patience: float = np.inf) -> Matrix:
    """Return the lasso's coefficients, a row for each of the decreasing, positive `lams`.

    `start` is 0, or the solution for some larger λ. After `patience` knots, stop as soon as there
    is at least one row to return.
    """
    segment = Segment(problem)
    if start.any():
        segment.jump_to(start)
    targets = (lams / 2).tolist()
    lines = np.zeros((len(targets), *segment.line.shape))
    done = 0
    with np.errstate(divide="ignore", invalid="ignore"):
        # Only rounding could make a path this long. The duality gap then exposes what is left.
        for knots in range(30 * (min(problem.shape) + 10)):
            knot, j = segment.next_knot()
            while done < len(targets) and not targets[done] < knot:
                lines[done] = segment.line
                done += 1
            if done == len(targets) or (done and knots >= patience):
                lines = lines[:done]
                break
            if segment.signs[j]:
                segment.leave(j)
            else:
                segment.enter(j)
    level, slope, signs = lines.transpose(1, 0, 2)
    coefs = level + lams[: len(lines), None] / 2 * slope
    return np.where(signs * coefs > 0, coefs, 0.0)


class Segment:
    """One straight piece of the path.

    Each column has one unknown: θⱼ if it is active, and cⱼ if it is not. The unknowns equal
    `level + t·slope`.

    To update them cheaply we keep orthonormal vectors q₁, …, qₖ that span the active columns.
    Row i of `basis` describes qᵢ: it holds qᵢᵀzⱼ if column j is inactive, and minus the weight of
    zⱼ in qᵢ if it is active. So adding qᵢ to the fitted values subtracts row i from the unknowns.
    """

    def __init__(self, problem: Problem) -> None:
        p = len(problem.zy)
        self.problem = problem
        self.line = np.zeros((3, p))
        self.level, self.slope, self.signs = self.line
        self.level[:] = problem.zy
        self.inactive = np.ones(p)
        # Of columns that tie, the first has the narrowest band, and enters.
        self.band = 1 + MARGIN * (1 + np.arange(p) / p)
        self.basis = np.empty((min(problem.shape), p))
        self.size = 0

    def next_knot(self) -> tuple[float, int]:
        """Return the largest t at which a column enters or leaves, and that column."""
        # A correlation leaves the band ±t on the side where it would be at t = 0.
        bounds = np.copysign(self.band * self.inactive, self.level)
        knots = self.level / (bounds - self.slope)
        # A coefficient that would keep its sign down to t = 0 never leaves.
        knots[self.signs * self.level > 0.0] = 0.0
        j = int(knots.argmax())
        return knots.item(j), j

    def enter(self, j: int) -> None:
        """Activate column j, with one Gram–Schmidt step."""
        basis = self.basis[: self.size]
        overlaps = basis[:, j]
        row = self.problem.gram_rows(j) * self.inactive
        square = row.item(j)
        row -= overlaps.dot(basis)
        if row.item(j) <= IN_SPAN * square or self.size == len(self.basis):
            self.level[j] = 0.0  # as it is for any column in the span
            return
        length = math.sqrt(row.item(j))
        row[j] = -1.0
        row = np.divide(row, length, out=self.basis[self.size])
        overlaps.fill(0.0)
        self.size += 1

        # Move along the new direction until cⱼ = t·sign.
        sign = math.copysign(1.0, self.level.item(j))
        level, slope = self.level.item(j), self.slope.item(j) - sign
        self.level[j] = self.slope[j] = self.inactive[j] = 0.0
        self.signs[j] = sign
        self._move(row, level / length, slope / length)

    def leave(self, j: int) -> None:
        """Deactivate column j, with one Householder reflection."""
        # Reflect the basis so that only its last vector involves column j, and drop that vector.
        basis = self.basis[: self.size]
        mirror = basis[:, j].copy()
        mirror[-1] += math.copysign(math.sqrt(mirror.dot(mirror)), mirror[-1])
        dger(-2 / mirror.dot(mirror), mirror.dot(basis), mirror, a=basis.T, overwrite_a=True)
        row, basis = basis[-1], basis[:-1]
        self.size -= 1

        # Move along the dropped direction until θⱼ = 0.
        weight = row[j]
        level, slope = self.level[j] / weight, self.slope[j] / weight
        self._move(row, level, slope)
        self.level[j], self.slope[j] = level / weight, self.signs[j] + slope / weight
        self.signs[j], self.inactive[j] = 0.0, 1.0
        basis[:, j] = basis.dot(self.problem.gram_rows(j) * (self.inactive - 1.0))

    def jump_to(self, coef: Vector) -> None:
        """Activate all the nonzero columns of `coef` at once: Gram–Schmidt, by Cholesky."""
        active = np.flatnonzero(coef)
        products = self.problem.gram_rows(active)
        lower, failed = dpotrf(products[:, active], lower=True)
        if failed or len(active) > len(self.basis):
            return  # and follow the path from its beginning
        weights, _ = dtrtri(lower, lower=True)
        self.size = len(active)
        basis = np.matmul(weights, products, out=self.basis[: self.size])
        basis[:, active] = -weights
        self.signs[active] = np.sign(coef[active])
        self.level[active] = self.inactive[active] = 0.0
        self.level -= weights @ self.problem.zy[active] @ basis
        self.slope += weights @ self.signs[active] @ basis

    def _move(self, row: Vector, level: float, slope: float) -> None:
        """Subtract (level + t·slope)·row from the unknowns, in place."""
        daxpy(row, self.level, len(row), -level)
        daxpy(row, self.slope, len(row), -slope)
