"""The limits of floating point, and centering that loses no digits to them."""

import numpy as np

from regbook._checks.arrays import Matrix, Vector

__all__: list[str] = []

EPS = float(np.finfo(np.float64).eps)
TINY = float(np.finfo(np.float64).tiny)


def centered(values: Matrix, weights: Vector | None = None) -> tuple[Matrix, Vector]:
    """Return a copy with the (weighted) mean of each column subtracted, and those means."""
    total = len(values) if weights is None else weights.sum()
    weights = np.ones(len(values)) if weights is None else weights
    mean = weights @ values / total
    result = values - mean
    # A large mean is rounded coarsely. A second pass removes what the first left behind.
    rest = weights @ result / total
    result -= rest
    return result, mean + rest
