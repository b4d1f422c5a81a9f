"""The training problem and the held-out error of each fold.

Training sets overlap, so forming ZᵀZ for each would multiply every pair of columns K − 1 times.
For tall data we do it once: each fold's own rows give their *moments*, and a training set's are
pooled from those of the other folds. Pooling only adds, so nothing cancels, even if one fold
holds all of a column's spread.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from regbook._checks.arrays import Indices, Matrix, Vector
from regbook._checks.scalars import check_flag
from regbook.folds import HeldOut
from regbook.solvers.problem import Problem, Scaling, column_factors, make_problem
from regbook.solvers.rounding import EPS, centered

__all__: list[str] = []

# Numbers to treat at a time, so that the work stays in the processor's cache.
BLOCK = 2**16
# Rows to predict at a time, so that a long grid of λ needs little memory.
ROWS = 1024


def make_splits(
    X: Matrix, y: Vector, folds: HeldOut, intercept: bool, standardize: bool
) -> "Splits":
    """Pool a partition's moments, if a p×p matrix for each fold takes only a few copies of X."""
    intercept = check_flag(intercept, "intercept")
    standardize = check_flag(standardize, "standardize")
    n, p = len(folds.used), X.shape[1]
    pooled = folds.is_partition and len(folds) * p <= 2 * n and p < n - max(map(len, folds))
    return (PooledSplits if pooled else Splits)(X, y, folds, intercept, standardize)


class Splits:
    """Builds each fold's problem from its training rows."""

    def __init__(
        self, X: Matrix, y: Vector, folds: list[Indices], intercept: bool, standardize: bool
    ) -> None:
        self.X, self.y = X, y
        self.folds = folds if isinstance(folds, HeldOut) else HeldOut(folds, np.arange(len(y)))
        self.intercept, self.standardize = intercept, standardize

    def whole(self) -> Problem:
        """Return the problem of all the rows that the folds use."""
        used = self.folds.used
        rows = used if len(used) < len(self.y) else slice(None)  # a slice saves a copy
        return make_problem(self.X[rows], self.y[rows], self.intercept, self.standardize)

    def training(self, k: int) -> Problem:
        """Return the problem of the rows that fold k trains on."""
        rows = self.folds.training(k)
        return make_problem(self.X[rows], self.y[rows], self.intercept, self.standardize)

    def errors(self, k: int, scaling: Scaling, *coefs: Matrix) -> Vector:
        """Return the mean squared error on fold k of each row of the product of `coefs`."""
        held_out, total = self.folds[k], np.zeros(len(coefs[0]))
        for start in range(0, len(held_out), ROWS):
            rows = held_out[start : start + ROWS]
            Z = (self.X[rows] - scaling.x_mean) * scaling.factors
            predictions = reduce(lambda right, left: left @ right, reversed(coefs), Z.T)
            residuals = predictions - (self.y[rows] - scaling.y_mean)
            total += np.vecdot(residuals, residuals)
        return total / len(held_out)


@dataclass(frozen=True, eq=False)
class Moments:
    """For some rows of [X y]: their number, their mean, and their cross-products about that mean.

    The mean is `origin + shift`, kept apart so that a large offset costs no digits.
    """

    count: int
    origin: Vector
    shift: Vector
    products: Matrix


class PooledSplits(Splits):
    """Builds each fold's problem, and its errors, from moments."""

    def __init__(
        self, X: Matrix, y: Vector, folds: list[Indices], intercept: bool, standardize: bool
    ) -> None:
        super().__init__(X, y, folds, intercept, standardize)
        never_held_out = self._without(np.concatenate(folds))
        self.moments = [_moments(X, y, rows) for rows in [*folds, never_held_out] if rows.size]

    def whole(self) -> Problem:
        return self._problem(self.moments, held_out=np.empty(0, np.intp))

    def training(self, k: int) -> Problem:
        return self._problem(self.moments[:k] + self.moments[k + 1 :], self.folds[k])

    def errors(self, k: int, scaling: Scaling, *coefs: Matrix) -> Vector:
        """Use mean(r²) = wᵀ·products·w / count + mean(r)², where r = [X y]·w and w = (θ, −1)."""
        fold = self.moments[k]
        thetas = reduce(np.matmul, coefs) * scaling.factors
        w = np.column_stack([thetas, np.full(len(thetas), -1.0)])
        offset = (fold.origin - np.append(scaling.x_mean, scaling.y_mean)) + fold.shift
        errors: Vector = np.vecdot(w @ fold.products, w) / fold.count + (w @ offset) ** 2
        # For a nearly perfect fit the terms of that sum cancel, and the rows must be used.
        terms = (np.abs(w) @ np.sqrt(fold.products.diagonal() / fold.count)) ** 2
        inexact = EPS * terms > 1e-9 * errors
        if inexact.any():
            errors[inexact] = super().errors(k, scaling, coefs[0][inexact], *coefs[1:])
        return errors

    def _without(self, held_out: Indices) -> Indices:
        used = self.folds.used
        return used[np.isin(used, held_out, invert=True, kind="table")]

    def _problem(self, parts: list[Moments], held_out: Indices) -> Problem:
        """Standardize in cross-product form: scaling a column scales a row and a column of ZᵀZ."""
        moments = _pool(parts)
        n, mean, products = moments.count, moments.origin + moments.shift, moments.products
        sd = np.sqrt(products.diagonal() / n)
        factors, norms = column_factors(n, mean[:-1], sd[:-1], self.intercept, self.standardize)
        if not self.intercept:
            products, mean = products + n * np.outer(mean, mean), np.zeros_like(mean)
        scaling = Scaling(mean[:-1], float(mean[-1]), factors, self.intercept)
        gram = products[:-1, :-1] * factors
        gram *= factors[:, None]
        zy, yy = products[-1, :-1] * factors, float(products[-1, -1])

        def data() -> tuple[Matrix, Vector]:
            rows = self._without(held_out)
            Z, y = self.X[rows], self.y[rows]
            if self.intercept:
                Z, y = centered(Z)[0], centered(y)[0]
            return np.multiply(Z, factors, out=Z), y

        return Problem(scaling, (n, len(zy)), norms, zy, yy, gram, data)


def _moments(X: Matrix, y: Vector, rows: Indices) -> Moments:
    """Return the moments of some rows, from the cross-products of [X y 1] about a rough center."""
    p = X.shape[1]
    size = min(len(rows), max(BLOCK // p, p))
    sample = rows[:: len(rows) // 64 + 1]
    origin = np.append(centered(X[sample])[1], centered(y[sample])[1])
    rows = np.sort(rows)
    buffer, sums = np.ones((size, p + 2)), np.zeros((p + 2, p + 2))
    for start in range(0, len(rows), size):
        part = rows[start : start + size]
        block = buffer[: len(part)]
        np.subtract(X[part], origin[:p], out=block[:, :p])
        np.subtract(y[part], origin[p], out=block[:, p])
        sums += block.T @ block
    shift = sums[-1, :-1] / len(rows)
    products = sums[:-1, :-1] - np.outer(sums[-1, :-1], shift)
    np.fill_diagonal(products, products.diagonal().clip(min=0))
    return Moments(len(rows), origin, shift, products)


def _pool(parts: list[Moments]) -> Moments:
    """Add the cross-products within the parts to those between their means."""
    origin = parts[0].origin
    counts = np.array([part.count for part in parts])
    shifts = np.array([(part.origin - origin) + part.shift for part in parts])
    shift = counts @ shifts / counts.sum()
    between = (shifts - shift) * np.sqrt(counts)[:, None]
    products = between.T @ between
    for part in parts:
        products += part.products
    return Moments(int(counts.sum()), origin, shift, products)
