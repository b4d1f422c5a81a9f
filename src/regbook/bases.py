"""Polynomial bases: they turn inputs into the columns of a linear model.

None has a column of ones unless you ask for it, because the solvers fit an intercept.
The limits are degree 1,000, 100,000 columns, and 10⁸ entries in a result.

A pandas `DataFrame` gives a `DataFrame`, with the same index and with columns named by their
formulas, so that a fit matches new rows by name. Anything else gives an array.
"""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.polynomial.polynomial import polyvander
from numpy.typing import ArrayLike, NDArray

from regbook._checks.arrays import Indices, Matrix, as_floats, as_matrix
from regbook._checks.labels import columns_of, index_of
from regbook._checks.limits import check_size
from regbook._checks.scalars import check_count, check_flag, is_missing
from regbook.display import SUPERSCRIPTS

__all__ = ["exponents", "legendre", "polynomial", "polynomial_names"]

Basis = Any  # a Matrix, or a pandas table

_MAX_DEGREE = 1_000
_MAX_COLUMNS = 100_000
_LOWER = "Lower the degree. regbook.kernels.polynomial_kernel needs no columns."


def exponents(inputs: int, degree: int, *, constant: bool = False) -> Indices:
    """List the powers (a, b, …) of every monomial xᵃyᵇ… with 1 ≤ a + b + … ≤ `degree`.

    There is a row for each monomial and a column for each of the `inputs`. Rows run by total
    degree, so a lower degree's list is the start of a higher one's. `constant=True` puts the
    monomial 1 first.

    >>> from regbook.bases import exponents
    >>> exponents(2, 2).tolist()
    [[1, 0], [0, 1], [2, 0], [1, 1], [0, 2]]
    """
    powers = np.zeros((_count_columns(inputs, degree, constant), inputs), dtype=np.intp)
    monomials = (
        factors
        for total in range(0 if constant else 1, degree + 1)
        for factors in combinations_with_replacement(range(inputs), total)
    )
    for row, factors in zip(powers, monomials, strict=True):
        np.add.at(row, list(factors), 1)
    return powers


def polynomial(x: ArrayLike, degree: int, *, constant: bool = False) -> Basis:
    """Return the monomials x, x², …, xᵈ as columns, or x, y, x², xy, y², … for several inputs.

    `x` is a flat list for one input, or has a column for each input. `degree` bounds the total
    degree, and the columns follow `exponents`. `constant=True` puts a column of ones first.

    >>> from regbook.bases import polynomial
    >>> polynomial([2, 3], 3).tolist()
    [[2.0, 4.0, 8.0], [3.0, 9.0, 27.0]]
    >>> polynomial([[2, 3]], 2).tolist()
    [[2.0, 3.0, 4.0, 6.0, 9.0]]
    """
    columns, powers = _products(polyvander, as_matrix(x, "x"), degree, constant)
    return _labeled(columns, powers, x, lambda name, j, k: _power(name, k))


def polynomial_names(
    degree: int, variables: Sequence[str] = ("x",), *, constant: bool = False
) -> list[str]:
    """Name the columns of `polynomial`: x, y, x², xy, y², and so on.

    `variables` has a name for each input. Names longer than one letter are joined by a dot.

    >>> from regbook.bases import polynomial_names
    >>> polynomial_names(2, ["x", "y"])
    ['x', 'y', 'x²', 'xy', 'y²']
    >>> polynomial_names(2, ["age", "bmi"], constant=True)
    ['1', 'age', 'bmi', 'age²', 'age·bmi', 'bmi²']
    """
    labels = [variables] if isinstance(variables, str) else list(variables)
    names = [str(label) for label in labels]
    if any(map(is_missing, labels)) or "" in names or len(set(names)) < len(names):
        raise ValueError(f"variables is {labels}. Give each input a name of its own.")
    times = "" if all(len(name) == 1 for name in names) else "·"

    def monomial(powers: Indices) -> str:
        return times.join(_power(names[j], powers[j]) for j in np.flatnonzero(powers)) or "1"

    return [monomial(powers) for powers in exponents(len(names), degree, constant=constant)]


def legendre(
    x: ArrayLike, degree: int, *, domain: ArrayLike = (-1, 1), constant: bool = False
) -> Basis:
    """Return the Legendre polynomials P₁(t), …, P_d(t) as columns, at t = (2x − a − b)/(b − a).

    With an intercept they span the same functions as `polynomial`, but stay well conditioned on
    points spread over `domain`, which is the pair (a, b), or one pair for each input. The domain
    is never taken from `x`, so that new points get the same basis as the training points. With
    several inputs, the monomial xʲyᵏ becomes Pⱼ(x)·Pₖ(y). `constant=True` puts P₀ = 1 first.

    >>> from regbook.bases import legendre
    >>> legendre([0, 5, 10], 2, domain=(0, 10)).tolist()
    [[-1.0, 1.0], [0.0, -0.5], [1.0, 1.0]]
    """
    points = as_matrix(x, "x")
    ends = as_floats(domain, "domain")
    if ends.shape not in ((2,), (points.shape[1], 2)) or np.any(ends[..., 0] >= ends[..., 1]):
        raise ValueError(
            f"domain is {ends.tolist()}. Give a pair (a, b) with a < b, or one for each input."
        )
    low, high = np.broadcast_to(ends, (points.shape[1], 2)).T
    t = (2 * points - low - high) / (high - low)
    columns, powers = _products(legvander, t, degree, constant)
    return _labeled(columns, powers, x, lambda name, j, k: f"P{k}({name}; {low[j]}, {high[j]})")


def _count_columns(inputs: int, degree: int, constant: bool) -> int:
    inputs, degree = check_count(inputs, "inputs"), check_count(degree, "degree", least=0)
    check_size(inputs, "inputs", "Give a row for each point.", _MAX_COLUMNS)
    check_size(degree, "powers (the degree)", _LOWER, _MAX_DEGREE)
    count = comb(inputs + degree, degree) - (not check_flag(constant, "constant"))
    check_size(count, "columns", _LOWER, _MAX_COLUMNS)
    check_size(count * inputs, "exponents (columns × inputs)", _LOWER)
    return count


def _products(
    family: Callable[[Matrix, int], NDArray[np.floating]],
    points: Matrix,
    degree: int,
    constant: bool,
) -> tuple[Matrix, Indices]:
    """Return the columns and their exponents; `family(x, degree)[:, k]` is the kth function."""
    n, inputs = points.shape
    check_size(n * _count_columns(inputs, degree, constant), "entries (rows × columns)", _LOWER)
    powers = exponents(inputs, degree, constant=constant)
    columns = np.ones((n, len(powers)))
    with np.errstate(over="ignore", invalid="ignore"):
        for x, power in zip(points.T, powers.T, strict=True):
            used = np.flatnonzero(power)
            columns[:, used] *= family(x, degree)[:, power[used]]
    if not np.isfinite(columns).all():
        raise ValueError(
            f"x overflows at degree {degree}. Use legendre, with a domain that covers x."
        )
    return columns, powers


def _labeled(
    columns: Matrix, powers: Indices, x: Any, factor: Callable[[str, int, int], str]
) -> Basis:
    """Make a table if x is one. Factors are sorted, so no name depends on the order of x."""
    if index_of(x) is None or x.ndim == 1:
        return columns
    names = [str(label) for label in columns_of(x, "x") or ()]
    formulas = [
        "·".join(sorted(factor(names[j], int(j), row[j]) for j in np.flatnonzero(row))) or "1"
        for row in powers
    ]
    return type(x)(columns, index=x.index, columns=formulas)


def _power(name: str, k: int) -> str:
    return name if k == 1 else name + str(k).translate(SUPERSCRIPTS)
