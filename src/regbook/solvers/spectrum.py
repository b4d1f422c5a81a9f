"""The singular value decomposition Z = U·diag(s)·Vᵀ, which serves every ridge penalty at once.

The cheap way to it is the eigendecomposition of ZᵀZ = V·diag(s²)·Vᵀ, or of ZZᵀ = U·diag(s²)·Uᵀ
if that is smaller. But squaring Z squares its condition number. When that would cost too many
digits, we factor Z itself.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.linalg.lapack import dgejsv

from regbook._checks.arrays import Matrix, Vector
from regbook.solvers.problem import Problem
from regbook.solvers.rank import decompose, rounding_errors
from regbook.solvers.rounding import EPS, TINY

__all__: list[str] = []

# Solving with a matrix of this condition number leaves about nine correct digits.
CONDITION_LIMIT = 1e7
# A held-out error that rounding could change by more than this share gets a warning.
DOUBT_LIMIT = 1e-4


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The parts of the SVD in which ridge is θᵀ = (yᵀU / (s² + λ))·(UᵀZ).

    `directions` are matrices whose product is UᵀZ = diag(s)·Vᵀ. They are left unmultiplied, as the
    cheapest order depends on the use. `left()` returns U, which only leave-one-out needs.
    """

    squares: Vector
    uy: Vector
    directions: list[Matrix]
    left: Callable[[], Matrix]

    def ridge_factors(self, lams: Vector) -> list[Matrix]:
        """Return matrices whose product has the ridge coefficients, a row for each λ."""
        return [self.uy / (self.squares + lams[:, None]), *self.directions]

    def ridge(self, lams: Vector) -> Matrix:
        """Return the ridge coefficients, a row for each λ."""
        return reduce(np.matmul, self.ridge_factors(lams))

    def least_squares(self, uy: Matrix) -> Matrix:
        """Return the least-norm coefficients for other responses y, each given as a row yᵀU."""
        return reduce(np.matmul, self.directions, uy / self.squares)


def spectrum(problem: Problem, least_lam: float = 0.0) -> Spectrum:
    """Decompose Z accurately enough for every penalty from `least_lam` up."""
    cheap = _from_kernel(problem) if problem.gram is None else _from_gram(problem, problem.gram)
    squares = cheap.squares
    if squares.size and squares[-1] / CONDITION_LIMIT < squares[0] + least_lam:
        return cheap
    return _from_data(problem)


def warn_if_unstable(problem: Problem, svd: Spectrum, lams: Vector) -> None:
    """Warn of any λ at which rounding could show in the held-out errors, even those of refits.

    Rounding each column in its last digit moves Zvₖ by about ε·‖norms∘vₖ‖, and ridge magnifies
    that by sₖ / (sₖ² + λ).
    """
    size = EPS * problem.norms.max() / DOUBT_LIMIT
    if size**2 < svd.squares.min(initial=np.inf) + lams.min():
        return  # which saves multiplying the directions
    s = np.sqrt(svd.squares)
    Vt = reduce(np.matmul, svd.directions) / s[:, None]
    moves = EPS * np.linalg.norm(Vt * problem.norms, axis=1)
    doubtful = (moves * s > DOUBT_LIMIT * (svd.squares + lams[:, None])).any(axis=1)
    if doubtful.any():
        warnings.warn(
            "The columns of X are so nearly dependent that rounding may leave fewer than four "
            f"correct digits in the errors for λ ≤ {lams[doubtful].max():.3g}. Use a larger λ, "
            "drop some columns, or use an orthogonal basis.",
            RuntimeWarning,
            stacklevel=3,
        )


def column_errors(problem: Problem) -> Vector:
    """Bound the length of the rounding error in each column of Z."""
    n = problem.shape[0]
    offsets = n**0.5 * problem.scaling.x_mean * problem.scaling.factors
    return rounding_errors(n, problem.norms, offsets)


def _from_gram(problem: Problem, gram: Matrix) -> Spectrum:
    """Use θ = (ZᵀZ + λI)⁻¹Zᵀy."""
    squares, V = np.linalg.eigh(gram)
    s = np.sqrt(np.maximum(np.abs(squares), TINY))  # rounding can take a square to 0 or below
    return Spectrum(squares, problem.zy @ V / s, [(V * s).T], lambda: problem.data()[0] @ (V / s))


def _from_kernel(problem: Problem) -> Spectrum:
    """Use θ = Zᵀ(ZZᵀ + λI)⁻¹y."""
    Z, y = problem.data()
    kernel = Z @ Z.T
    if problem.scaling.intercept:
        # Centering gave the constant vector the eigenvalue 0. Move it below the others and drop it.
        kernel -= np.trace(kernel) / len(y) ** 2
        squares, U = np.linalg.eigh(kernel)
        squares, U = squares[1:], U[:, 1:]
    else:
        squares, U = np.linalg.eigh(kernel)
    return Spectrum(squares, y @ U, [U.T, Z], lambda: U)


def _from_data(problem: Problem) -> Spectrum:
    """Use θ = V·diag(s / (s² + λ))·Uᵀy, leaving out the directions that are only rounding."""
    Z, y = problem.data()
    parts = decompose(Z, column_errors(problem))
    U, s, V = _jacobi_svd(parts.core)

    def left() -> Matrix:
        # The weakest directions lean toward the constant vector by ε/s, as centering rounds.
        vectors: Matrix = parts.left @ U
        vectors -= problem.scaling.intercept * vectors.mean(axis=0)
        return vectors

    return Spectrum(s**2, y @ parts.left @ U, [(V * s).T, parts.right.T], left)


def _jacobi_svd(square: Matrix) -> tuple[Matrix, Vector, Matrix]:
    """Return U, s and V. Unlike the usual SVD, Jacobi's is accurate whatever the columns' units."""
    if square.size == 0:
        return square, np.empty(0), square
    s, U, V, work, _, info = dgejsv(square, joba=2, jobr=0, jobp=0)
    if info:
        raise np.linalg.LinAlgError("The SVD did not converge. Rescale the columns of X.")
    return U, s * (work[0] / work[1]), V
