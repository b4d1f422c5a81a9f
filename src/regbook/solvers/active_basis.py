"""An orthonormal basis of the lasso's active columns, updated as columns enter and leave."""

import math

import numpy as np
from scipy.linalg.blas import dger
from scipy.linalg.lapack import dpotrf, dtrtri

from regbook._checks.arrays import Indices, Matrix, Vector
from regbook.solvers.problem import Problem

__all__: list[str] = []

# A column with less than this share of its squared length outside the active span is inside it.
IN_SPAN = 1e-13


class ActiveBasis:
    """Orthonormal vectors q₁, …, qₖ that span the active columns of Z.

    The vectors themselves are never formed. Each qᵢ is kept as a *row*, whose entry j is qᵢᵀzⱼ if
    column j is inactive, and minus the weight of zⱼ in qᵢ if it is active.
    """

    def __init__(self, problem: Problem) -> None:
        p = len(problem.zy)
        self.inactive = np.ones(p)  # 1 or 0, as floats, to multiply by
        self._gram_rows = problem.gram_rows
        self._rows = np.empty((min(problem.shape), p))
        self._size = 0

    def add(self, j: int) -> tuple[Vector, float] | None:
        """Activate column j, with one Gram–Schmidt step. Return None if it is in the span already.

        Else return the new vector's row, and the length of the part of zⱼ outside the old span.
        """
        rows = self._rows[: self._size]
        overlaps = rows[:, j]
        row = self._gram_rows(j) * self.inactive
        squared_norm = row.item(j)
        row -= overlaps.dot(rows)
        if row.item(j) <= IN_SPAN * squared_norm or self._size == len(self._rows):
            return None
        length = math.sqrt(row.item(j))
        row[j] = -1.0
        row = np.divide(row, length, out=self._rows[self._size])
        overlaps.fill(0.0)  # zⱼ has no weight in the earlier vectors
        self.inactive[j] = 0.0
        self._size += 1
        return row, length

    def remove(self, j: int) -> Vector:
        """Deactivate column j, and return the row of the vector that leaves with it."""
        # After this Householder reflection, only the last vector involves column j.
        rows = self._rows[: self._size]
        mirror = rows[:, j].copy()
        mirror[-1] += math.copysign(math.sqrt(mirror.dot(mirror)), mirror[-1])
        dger(-2 / mirror.dot(mirror), mirror.dot(rows), mirror, a=rows.T, overwrite_a=True)
        dropped, kept = rows[-1], rows[:-1]
        self._size -= 1
        self.inactive[j] = 1.0
        kept[:, j] = kept.dot(self._gram_rows(j) * (self.inactive - 1.0))  # now qᵢᵀzⱼ
        return dropped

    def fill(self, active: Indices) -> tuple[Matrix, Matrix] | None:
        """Activate many columns of an empty basis, by Cholesky. Return None if they are dependent.

        Else return the vectors' rows, and the weights of those columns in each vector.
        """
        products = self._gram_rows(active)
        lower, failed = dpotrf(products[:, active], lower=True)
        if failed or len(active) > len(self._rows):
            return None
        weights, _ = dtrtri(lower, lower=True)
        self._size = len(active)
        rows = np.matmul(weights, products, out=self._rows[: self._size])
        rows[:, active] = -weights
        self.inactive[active] = 0.0
        return rows, weights
