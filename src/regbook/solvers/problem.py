"""A training set in standard form: centered, scaled, and reduced to its cross-products.

Centering removes the intercept, and dividing column j by sdⱼ turns the penalty on sdⱼ·θⱼ into a
plain one. So every solver minimizes ‖y − Zθ‖² + λ·P(θ), and `Scaling` translates its answer back.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import qr

from regbook._checks.arrays import Indices, Matrix, Vector
from regbook._checks.scalars import check_flag
from regbook.solvers.rounding import EPS, centered

__all__: list[str] = []


@dataclass(frozen=True, eq=False)
class Scaling:
    """Z = (X − x_mean)·factors. A column that must get the coefficient 0 has the factor 0."""

    x_mean: Vector
    y_mean: float
    factors: Vector
    intercept: bool

    def restore(self, coefs: Matrix) -> tuple[Matrix, Vector]:
        """Turn coefficients of Z, a row for each fit, into coefficients of X and intercepts."""
        coefs = coefs * self.factors
        coefs[:, self.factors == 0] = 0  # not −0
        return coefs, self.y_mean - coefs @ self.x_mean


@dataclass(frozen=True, eq=False)
class Problem:
    """What the solvers know about Z and y.

    `gram` is ZᵀZ if Z is tall, and None if it is wide. `data()` returns Z and y themselves, which
    a tall problem needs only when its Gram matrix is too inexact.
    """

    scaling: Scaling
    shape: tuple[int, int]
    norms: Vector  # the length of each column of Z
    zy: Vector
    yy: float
    gram: Matrix | None
    data: Callable[[], tuple[Matrix, Vector]]

    def gram_rows(self, columns: int | Indices) -> Matrix:
        """Return some rows of ZᵀZ."""
        if self.gram is not None:
            return self.gram[columns]
        Z, _ = self.data()
        return Z[:, columns].T @ Z

    def correlations(self, coefs: Matrix) -> Matrix:
        """Return Zᵀ(y − Zθ) for one θ, or for each row of `coefs`."""
        if self.gram is not None:
            return self.zy - coefs @ self.gram
        Z, y = self.data()
        return (y - coefs @ Z.T) @ Z

    def residual_errors(self, coefs: Matrix) -> Vector:
        """Estimate the length of the rounding error in each y − Zθ: ε·(‖y‖ + Σⱼ‖zⱼ‖|θⱼ|)."""
        return EPS * (self.yy**0.5 + np.abs(coefs) @ self.norms)

    def subset(self, columns: Indices) -> "Problem":
        """Return the wide problem that has only these columns."""
        Z, y = self.data()
        part = Z[:, columns]
        norms, zy = self.norms[columns], self.zy[columns]
        return Problem(self.scaling, part.shape, norms, zy, self.yy, None, lambda: (part, y))

    @cached_property
    def compressed(self) -> tuple[Matrix, Vector]:
        """Z and y, rotated into at most p + 1 rows. That changes no ‖y − Zθ‖."""
        Z, y = self.data()
        if self.gram is None:
            return Z, y
        _, triangle = qr(np.column_stack([Z, y]), mode="raw", overwrite_a=True, check_finite=False)
        return triangle[:, :-1], triangle[:, -1]


def make_problem(X: Matrix, y: Vector, intercept: bool, standardize: bool) -> Problem:
    """Put X and y in standard form."""
    intercept = check_flag(intercept, "intercept")
    standardize = check_flag(standardize, "standardize")
    n, p = X.shape
    deviations, x_mean = centered(X) if intercept or standardize else (X, np.zeros(p))
    sd = np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / n)
    factors, norms = column_factors(n, x_mean, sd, intercept, standardize)
    if intercept:
        Z = np.multiply(deviations, factors, out=deviations)
        y, y_mean = centered(y)
        scaling = Scaling(x_mean, float(y_mean), factors, intercept)
    else:
        Z = X * factors if standardize else X
        scaling = Scaling(np.zeros(p), 0.0, factors, intercept)
    gram = Z.T @ Z if n > p else None
    return Problem(scaling, (n, p), norms, y @ Z, float(y @ y), gram, lambda: (Z, y))


def column_factors(
    n: int, mean: Vector, sd: Vector, intercept: bool, standardize: bool
) -> tuple[Vector, Vector]:
    """Return the factor that scales each column, and the length that the column then has."""
    level = np.abs(mean)
    constant = sd <= 2 * EPS * level  # any spread is in the last bit
    size = np.where(constant, 0.0, sd) if intercept else np.hypot(sd, mean)
    unit = np.where(constant, level, sd) if standardize else 1.0
    factors = np.divide(1.0, unit, out=np.zeros_like(sd), where=size > 0)
    return factors, n**0.5 * size * factors
