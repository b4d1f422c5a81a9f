"""Searching for λ: default grids that widen until the best λ is inside, and the choices made."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

import numpy as np

from regbook._checks.arrays import Indices, Matrix, Vector
from regbook.selection import error_curve

__all__: list[str] = []


class Choice(Protocol):
    """Any result that chooses a λ."""

    @property
    def lam_min(self) -> float: ...


ChoiceT = TypeVar("ChoiceT", bound=Choice)


@dataclass(frozen=True)
class Grid:
    """Decreasing, log-spaced penalties from `high` to `low`.

    At `ceiling` the fit is in effect the mean alone, and at `floor` it is in effect unpenalized.
    """

    ceiling: float
    high: float
    low: float
    floor: float

    def lams(self) -> Vector:
        """Return 100 penalties, or ten for each factor of 10 if that is more."""
        count = max(100, round(10 * np.log10(self.high / self.low)))
        return np.geomspace(self.high, self.low, count)

    def search(self, evaluate: Callable[[Vector], ChoiceT]) -> ChoiceT:
        """Evaluate the grid. If the best λ is at an end, move that end to its limit and repeat."""
        result = evaluate(self.lams())
        if result.lam_min <= self.low and self.floor < self.low:
            return replace(self, low=self.floor).search(evaluate)
        if result.lam_min >= self.high and self.high < self.ceiling:
            return replace(self, high=self.ceiling).search(evaluate)
        return result


def at_edge(lams: Vector, best: float) -> bool:
    """Say whether the `best` λ is at an end of the grid beyond which there are others."""
    return bool(best == lams.max() or 0 < best == lams.min())


def choices(lams: Vector, fold_errors: Matrix, folds: list[Indices]) -> dict[str, Any]:
    """Return the fields of a `CrossValidation` that follow from its fold errors."""
    curve = error_curve(fold_errors, folds, simplicity=lams)
    lam_min, lam_1se = float(lams[curve.index_min]), float(lams[curve.index_1se])
    return dict(
        vars(curve),
        lams=lams,
        lam_min=lam_min,
        lam_1se=lam_1se,
        at_edge=at_edge(lams, lam_min),
        folds=folds,
    )


def ridge_grid(squares: Vector) -> Grid:
    """Span the squared singular values, since λ matters only by comparison with them."""
    largest, least = (squares.max(), squares.min()) if squares.size else (1.0, 1.0)
    return Grid(1e6 * largest, 1e2 * largest, 1e-3 * least, 1e-8 * least)


def lasso_grid(lam_max: float, norms: Vector, l1_ratio: float) -> Grid:
    """Start at `lam_max`. Go lower if some columns are short, as they enter that much later."""
    if lam_max == 0:
        return Grid(1.0, 1.0, 1e-3, 1e-3)
    shortest = norms[norms > 0].min()
    reach = lam_max * shortest / norms.max()
    # `lam_max` grows with the units of y, but the λ at which the ridge term fades does not.
    faded = 2e-5 * shortest**2 / (1 - l1_ratio) if l1_ratio < 1 else np.inf
    return Grid(lam_max, lam_max, 1e-3 * reach, min(1e-6 * reach, faded))
