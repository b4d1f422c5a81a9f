"""Sums of products with twice the digits of floating point, for refining least squares.

Two tricks do it. A product of floats is exactly the sum of two floats, found by splitting each
factor into halves whose products are exact. And numbers that lie on a common coarse grid add up
with no rounding at all.
"""

import numpy as np

from regbook._checks.arrays import Matrix, Vector

__all__: list[str] = []

# Numbers to treat at a time, so that the temporary arrays stay small.
BLOCK = 2**14


def precise_product(A: Matrix, v: Vector) -> Vector:
    """Return Av, accurate even if the terms of each sum cancel in their first 16 digits."""
    size = BLOCK // len(v) + 1
    blocks = (A[start : start + size] for start in range(0, len(A), size))
    return np.concatenate([_row_sums(*_exact_products(block, v)) for block in blocks])


def _exact_products(A: Matrix, v: Vector) -> tuple[Matrix, Matrix]:
    """Return the rounded products Aᵢⱼ·vⱼ, and exactly what the rounding dropped."""
    (a, b), (c, d) = _halves(A), _halves(v)
    products = A * v
    return products, ((a * c - products) + a * d + b * c) + b * d


def _halves(values: Matrix) -> tuple[Matrix, Matrix]:
    """Split each number into its first 26 bits and the rest."""
    stretched = (2**27 + 1) * values
    first = stretched - (stretched - values)
    return first, values - first


def _row_sums(terms: Matrix, corrections: Matrix) -> Vector:
    """Add up each row. Adding and removing a large power of 2 rounds its terms to a common grid."""
    _, exponents = np.frexp(np.abs(terms).sum(axis=1, keepdims=True))
    large = np.ldexp(4.0, exponents)
    coarse = (large + terms) - large
    return coarse.sum(axis=1) + ((terms - coarse) + corrections).sum(axis=1)
