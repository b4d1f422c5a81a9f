"""Which columns are independent, and how to get the answer of least norm when some are not.

A column is dependent if the others reproduce it to within its own rounding error. Each column is
measured against its own error, so its units play no part. Its offset counts only through the
digits that it costs: x + 273.15 is a copy of x, although the sum was rounded.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lu, qr, solve_triangular

from regbook._checks.arrays import Indices, Matrix, Vector
from regbook.solvers.rounding import EPS

__all__: list[str] = []


@dataclass(frozen=True, eq=False)
class Ties:
    """The columns `basis` are independent, and Z[:, dependent] = Z[:, basis]·recipes."""

    basis: Indices
    dependent: Indices
    recipes: Matrix

    def involved(self) -> Indices:
        """Return the columns that take part in a dependence."""
        return np.append(self.dependent, self.basis[self.recipes.any(axis=1)])

    def hold(self, rows: Matrix, tolerances: Vector) -> NDArray[np.bool_]:
        """Say which new rows obey the same relations, given a tolerance for each column."""
        misfit = rows[:, self.dependent] - rows[:, self.basis] @ self.recipes
        slack = tolerances + 1e-9 * np.abs(rows)
        allowed = slack[:, self.dependent] + slack[:, self.basis] @ np.abs(self.recipes)
        return np.all(np.abs(misfit) <= allowed, axis=1)


@dataclass(frozen=True, eq=False)
class Decomposition:
    """Z = left·core·rightᵀ, where `left` and `right` are orthonormal and `core` is invertible."""

    left: Matrix
    core: Matrix
    right: Matrix
    ties: Ties


def rounding_errors(n: int, norms: Vector, offsets: Vector) -> Vector:
    """Bound the length of the error in each centered column: from storing it, and from a QR."""
    p = len(norms)
    stored = (1 + (p / n) ** 0.5) * np.abs(offsets)
    return EPS * (stored + 4 * (n + p) ** 0.5 * norms)


def decompose(Z: Matrix, errors: Vector) -> Decomposition:
    """Factor Z, ignoring whatever is smaller than the `errors` of its columns."""
    units = np.where(errors > 0, errors, 1.0)
    Q, R, order = qr(
        np.divide(Z, units, order="F"),
        mode="economic",
        pivoting=True,
        overwrite_a=True,
        check_finite=False,
    )
    rank = np.count_nonzero(np.abs(np.diag(R)) > 1)
    basis, dependent = order[:rank], order[rank:]
    recipes = _recipes(R[:rank, :rank], R[:rank, rank:]) * (units[dependent] / units[basis, None])

    # Z = Z[:, basis]·mix, and the answer of least norm lies in the row space of mix.
    mix = np.empty((rank, Z.shape[1]))
    mix[:, basis], mix[:, dependent] = np.eye(rank), recipes
    right = _orthonormal_basis(mix.T) if recipes.any() else mix.T
    core = (R[:rank] * units[order]) @ right[order]
    return Decomposition(Q[:, :rank], core, right, Ties(basis, dependent, recipes))


def _recipes(triangle: Matrix, targets: Matrix) -> Matrix:
    """Solve triangle·recipes = targets, leaving out ingredients that only rounding put in.

    Left in, they would let a huge coefficient, of a column in tiny units say, pull on those of
    unrelated copies. Errors up to 1 are rounding, in the units used here.
    """
    if targets.size == 0:
        return targets
    inverse = solve_triangular(triangle, np.eye(len(triangle)))
    recipes: Matrix = solve_triangular(triangle, targets)
    needed = np.abs(recipes) > np.linalg.norm(inverse, axis=1)[:, None]
    shorter = recipes * needed
    for j in np.flatnonzero(np.linalg.norm(triangle @ shorter - targets, axis=0) > 1):
        # The other ingredients were making up for the dropped ones, so fit them again.
        Q, R = np.linalg.qr(triangle[:, needed[:, j]])
        shorter[needed[:, j], j] = np.linalg.solve(R, targets[:, j] @ Q)
    return np.where(np.linalg.norm(triangle @ shorter - targets, axis=0) <= 1, shorter, recipes)


def _orthonormal_basis(columns: Matrix) -> Matrix:
    """Orthonormalize columns whose rows differ wildly in size: eliminate first, then use QR."""
    rows, lower, _ = lu(columns, p_indices=True, check_finite=False)
    return np.linalg.qr(lower).Q[rows]
