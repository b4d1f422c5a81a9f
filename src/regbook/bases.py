"""Polynomial bases: they turn inputs into the columns of a linear model.

None has a column of ones unless you ask for it, because the solvers fit an intercept.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.polynomial.polynomial import polyvander
from numpy.typing import ArrayLike, NDArray

from regbook.arrays import Indices, Matrix, as_floats, as_matrix
from regbook.display import SUPERSCRIPTS
from regbook.scalars import check_count

__all__ = ["exponents", "legendre", "polynomial", "polynomial_names"]


def exponents(inputs: int, degree: int, *, constant: bool = False) -> Indices:
    """List the powers (a, b, …) of every monomial xᵃyᵇ… with 1 ≤ a + b + … ≤ `degree`.

    There is a row for each monomial and a column for each of the `inputs`. Rows run by total
    degree, so a lower degree's list is the start of a higher one's. `constant=True` puts the
    monomial 1 first.

    >>> from regbook.bases import exponents
    >>> exponents(2, 2).tolist()
    [[1, 0], [0, 1], [2, 0], [1, 1], [0, 2]]
    """
    inputs = check_count(inputs, "inputs")
    degree = check_count(degree, "degree", least=0)
    powers = [
        [factors.count(j) for j in range(inputs)]
        for total in range(0 if constant else 1, degree + 1)
        for factors in combinations_with_replacement(range(inputs), total)
    ]
    return np.array(powers, dtype=np.intp).reshape(-1, inputs)


def polynomial(x: ArrayLike, degree: int, *, constant: bool = False) -> Matrix:
    """Return the monomials x, x², …, xᵈ as columns, or x, y, x², xy, y², … for several inputs.

    `x` is a flat list for one input, or has a column for each input. `degree` bounds the total
    degree, and the columns follow `exponents`. `constant=True` puts a column of ones first.

    >>> from regbook.bases import polynomial
    >>> polynomial([2, 3], 3).tolist()
    [[2.0, 4.0, 8.0], [3.0, 9.0, 27.0]]
    >>> polynomial([[2, 3]], 2).tolist()
    [[2.0, 3.0, 4.0, 6.0, 9.0]]
    """
    points = as_matrix(x, "x")
    powers = exponents(points.shape[1], degree, constant=constant)
    return _products(polyvander(points, degree), powers)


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
    names = [variables] if isinstance(variables, str) else [str(name) for name in variables]
    times = "" if all(len(name) == 1 for name in names) else "·"

    def monomial(powers: Indices) -> str:
        factors = [
            name if power == 1 else name + str(power).translate(SUPERSCRIPTS)
            for name, power in zip(names, powers, strict=True)
            if power > 0
        ]
        return times.join(factors) or "1"

    return [monomial(powers) for powers in exponents(len(names), degree, constant=constant)]


def legendre(
    x: ArrayLike, degree: int, *, domain: ArrayLike = (-1, 1), constant: bool = False
) -> Matrix:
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
    low, high = ends.T
    powers = exponents(points.shape[1], degree, constant=constant)
    return _products(legvander((2 * points - low - high) / (high - low), degree), powers)


def _products(values: NDArray[np.floating], powers: Indices) -> Matrix:
    """Multiply across inputs; `values[i, j, k]` is the kth function of input j at point i."""
    columns = np.ones((len(values), len(powers)))
    for j, power in enumerate(powers.T):
        columns *= values[:, j, power]
    return columns
