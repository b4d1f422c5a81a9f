"""The lasso's exact path, followed from knot to knot as λ falls.

Write t = λ/2, and c = Zᵀ(y − Zθ) for the correlations. θ is optimal when cⱼ = t·sign(θⱼ) for the
*active* columns, those with θⱼ ≠ 0, and |cⱼ| ≤ t for the others. While the active set and its
signs stay the same, these equations are linear, so θ and c are straight lines in t. At a *knot*
a correlation reaches ±t and its column enters, or a coefficient reaches 0 and its column leaves.
"""

import math

import numpy as np
from scipy.linalg.blas import daxpy

from regbook._checks.arrays import Matrix, Vector
from regbook.solvers.active_basis import ActiveBasis
from regbook.solvers.duality import MARGIN
from regbook.solvers.problem import Problem

__all__: list[str] = []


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
    """The straight piece of the path that is being followed. At each knot it becomes the next.

    Each column has one unknown: θⱼ if it is active, and cⱼ if it is not. The unknowns equal
    `level + t·slope`, and `signs` is 0 for an inactive column. Adding a vector of the `basis` to
    the fitted values subtracts its row from the unknowns.
    """

    def __init__(self, problem: Problem) -> None:
        p = len(problem.zy)
        self.zy = problem.zy
        self.basis = ActiveBasis(problem)
        # Three views of one array, so that one assignment saves a segment.
        self.line = np.zeros((3, p))
        self.level, self.slope, self.signs = self.line
        self.level[:] = problem.zy
        # Of columns that tie, the first has the narrowest band, and enters.
        self.band = 1 + MARGIN * (1 + np.arange(p) / p)

    def next_knot(self) -> tuple[float, int]:
        """Return the largest t at which a column enters or leaves, and that column."""
        # A correlation leaves the band ±t on the side where it would be at t = 0.
        bounds = np.copysign(self.band * self.basis.inactive, self.level)
        knots = self.level / (bounds - self.slope)
        # A coefficient that would keep its sign down to t = 0 never leaves.
        knots[self.signs * self.level > 0.0] = 0.0
        j = int(knots.argmax())
        return knots.item(j), j

    def enter(self, j: int) -> None:
        """Activate column j, and move along the new direction until cⱼ = t·sign."""
        if (added := self.basis.add(j)) is None:
            self.level[j] = 0.0  # as it is for any column in the span
            return
        row, length = added
        sign = math.copysign(1.0, self.level.item(j))
        excess_level, excess_slope = self.level.item(j), self.slope.item(j) - sign
        self.level[j] = self.slope[j] = 0.0  # The unknown is now θⱼ, which starts at 0.
        self.signs[j] = sign
        self._move(row, excess_level / length, excess_slope / length)

    def leave(self, j: int) -> None:
        """Deactivate column j, and move along the dropped direction until θⱼ = 0."""
        row = self.basis.remove(j)
        weight = row[j]
        step_level, step_slope = self.level[j] / weight, self.slope[j] / weight
        self._move(row, step_level, step_slope)
        # The unknown is now cⱼ, which was t·sign before the move.
        self.level[j], self.slope[j] = step_level / weight, self.signs[j] + step_slope / weight
        self.signs[j] = 0.0

    def jump_to(self, coef: Vector) -> None:
        """Go from the first segment straight to the one with the signs of `coef`."""
        active = np.flatnonzero(coef)
        if (filled := self.basis.fill(active)) is None:
            return  # and follow the path from its beginning
        rows, weights = filled
        self.signs[active] = np.sign(coef[active])
        self.level[active] = 0.0
        self.level -= weights @ self.zy[active] @ rows
        self.slope += weights @ self.signs[active] @ rows

    def _move(self, row: Vector, level: float, slope: float) -> None:
        """Subtract (level + t·slope)·row from the unknowns, in place."""
        daxpy(row, self.level, len(row), -level)
        daxpy(row, self.slope, len(row), -slope)
