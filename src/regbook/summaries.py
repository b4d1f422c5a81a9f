"""The few numbers by which the pages sum up residuals and repeated experiments.

Missing and infinite values are refused, never skipped.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regbook._checks.arrays import as_floats
from regbook.display import Markup, fixed

__all__ = ["mean_with_se", "rms", "standard_error"]

Axis = int | tuple[int, ...] | None


def rms(values: ArrayLike, axis: Axis = None) -> NDArray[np.float64]:
    """Return the root mean square of all the values, or along an axis.

    >>> from regbook.summaries import rms
    >>> print(rms([1, -7]))
    5.0
    """
    scaled, unit = _in_own_unit(as_floats(values, "values"), axis)
    return unit * np.sqrt(np.mean(np.square(scaled), axis=axis))


def standard_error(repeats: ArrayLike) -> NDArray[np.float64]:
    """Return sd / √m, the standard error of the mean of m independent repeats, one a row.

    >>> from regbook.summaries import standard_error
    >>> print(standard_error([[1, 10], [3, 30]]))
    [ 1. 10.]
    """
    values = np.atleast_1d(as_floats(repeats, "repeats"))
    if len(values) < 2:
        raise ValueError(f"A standard error needs at least 2 repeats, and there are {len(values)}.")
    scaled, unit = _in_own_unit(values, axis=0)
    return unit * np.std(scaled, axis=0, ddof=1) / np.sqrt(len(values))


def mean_with_se(repeats: ArrayLike, decimals: int) -> Markup:
    """Set the mean of independent repeats beside its standard error, for prose or a table.

    >>> from regbook.summaries import mean_with_se
    >>> print(mean_with_se([1, 3], 1))
    2.0\u00a0±\u00a01.0
    """
    values = as_floats(repeats, "repeats")
    if values.ndim != 1:
        raise ValueError(f"repeats has shape {values.shape}. Give one number for each repeat.")
    se = float(standard_error(values))
    return Markup(f"{fixed(values.mean(), decimals)}\u00a0±\u00a0{fixed(se, decimals)}")


def _in_own_unit(
    values: NDArray[np.float64], axis: Axis
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Divide by a power of two, which is exact, so that the squares neither overflow nor vanish."""
    unit = np.ldexp(0.5, np.frexp(np.abs(values).max(axis=axis, keepdims=True))[1])
    return values / unit, np.squeeze(unit, axis)
