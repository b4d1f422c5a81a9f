"""Paths: one penalized fit for each λ."""

from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from regbook._checks.arrays import Matrix, Vector, as_matrix
from regbook._checks.labels import Columns
from regbook._checks.limits import check_size

__all__ = ["LassoPath", "Path"]


@dataclass(frozen=True, eq=False)
class Path:
    """The fits that minimize ‖y − θ₀ − Xθ‖² + λ·P(θ), one for each λ.

    - `lams`: the penalties, in the order given. A default grid decreases.
    - `coefs`: θ in the units of X, a row for each λ.
    - `intercepts`: θ₀ for each λ.
    - `columns`: the names of the columns if X was a table, and otherwise None.

    >>> from regbook import ridge_path
    >>> ridge_path([[0], [2]], [1, 5], [0, 2]).coefs.round(6)
    array([[2.],
           [1.]])
    """

    lams: Vector
    coefs: Matrix
    intercepts: Vector
    columns: Columns = field(default=None, kw_only=True)

    def predict(self, X: ArrayLike) -> Matrix:
        """Return θ₀ + Xθ, with a row for each λ and a column for each row of X.

        If the fit was given a table, the columns of a table X are matched to it by name.

        >>> from regbook import ridge_path
        >>> ridge_path([[0], [2]], [1, 5], [0, 2]).predict([[1], [2], [3]]).round(6)
        array([[3., 5., 7.],
               [3., 4., 5.]])
        """
        X = as_matrix(X, "X", self.coefs.shape[1], self.columns)
        cure = "Predict some of the rows at a time."
        check_size(len(self.coefs) * len(X), "predictions (penalties × rows)", cure)
        return self.intercepts[:, None] + self.coefs @ X.T


@dataclass(frozen=True, eq=False)
class LassoPath(Path):
    """A `Path` of lasso or elastic-net fits, each with the proof that it has converged.

    - `gaps`: for each λ, a bound on the duality gap divided by the objective. No other θ lowers
      the objective by more than that share. A fit with no 1-norm in its penalty is solved
      directly, and its entry is only its squared rounding error over ‖y − ȳ‖².

    >>> from regbook import lasso_path
    >>> bool(lasso_path([[0, 1], [1, 3], [2, 2]], [1, 2, 4]).gaps.max() <= 1e-6)
    True
    """

    gaps: Vector


def check_path_size(lams: Vector, columns: int) -> None:
    """Refuse a path whose coefficients would be too many to hold."""
    cure = "Give fewer penalties as lams."
    check_size(len(lams) * columns, "coefficients (penalties × columns)", cure)
