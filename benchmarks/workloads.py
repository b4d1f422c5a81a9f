"""The problems that the speed benchmark times. A seed draws all their data."""

from dataclasses import replace

import numpy as np

import regbook
from benchmarks.tasks import Array, Task
from regbook.bases import polynomial
from regbook.bootstrap import draw_replicas
from regbook.datasets import franke_sample, ising_ring

SHAPES = {"small": (100, 30), "tall": (100_000, 100), "medium": (5_000, 500), "wide": (200, 10_000)}
# The lead of leave-one-out on wide data depends on the shape, so it is timed on several more.
WIDE_SHAPES = {
    f"{n:,}×{p:,}": (n, p)
    for n, p in [(50, 500), (300, 400), (300, 1000), (500, 2000), (1000, 3000), (100, 20_000)]
}


def correlated(n: int, p: int, seed: int) -> tuple[Array, Array]:
    """Draw columns with correlation 0.7^|i − j|, and a response from a tenth of them (8 to 20)."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((p, n))
    for j in range(1, p):
        X[j] = 0.7 * X[j - 1] + np.sqrt(1 - 0.7**2) * X[j]
    real = rng.choice(p, size=np.clip(p // 10, 8, 20), replace=False)
    y = 2 + rng.standard_normal(len(real)) @ X[real] + rng.standard_normal(n)
    return np.ascontiguousarray(X.T), y


def lasso(shape: str, seed: int, l1_ratio: float = 1.0) -> Task:
    """Ten folds, and λ from λ_max down to a thousandth of it; to a hundredth if X is wide."""
    n, p = (SHAPES | WIDE_SHAPES)[shape]
    X, y = correlated(n, p, seed)
    grid = np.geomspace(1, 1e-2 if p > n else 1e-3, 60 if shape == "small" else 100)
    lams = regbook.lam_max(X, y, l1_ratio=l1_ratio) * grid
    return Task(X, y, lams, [p], regbook.kfold(n, 10, seed), [], l1_ratio=l1_ratio)


def ridge(shape: str, seed: int) -> Task:
    """The lasso's data and folds, with λ/n from 1000 down to 1e-5."""
    task = lasso(shape, seed)
    return replace(task, lams=len(task.y) * np.geomspace(1e3, 1e-5, len(task.lams)))


def bootstrap(task: Task, seed: int) -> Task:
    """The same problem on 500 replicas."""
    return replace(task, folds=[], replicas=list(draw_replicas(len(task.y), 500, seed)))


def franke(seed: int) -> Task:
    """Monomials in two variables, for each degree from 1 to 14, on 80 points."""
    data = franke_sample(80, seed=seed)
    columns = [degree * (degree + 3) // 2 for degree in range(1, 15)]
    lams = 2 * 80 * np.geomspace(10, 1e-5, 25)
    return Task(polynomial(data.X, 14), data.y, lams, columns, regbook.kfold(80, 5, seed), [])


def ising(seed: int) -> Task:
    """All 1600 products of 40 spins, so each pair twice, in 400 states. Nothing is scaled."""
    data = ising_ring(400, seed=seed)
    lams = 400 * np.geomspace(10, 1e-4, 21)
    return Task(data.products(), data.y, lams, [1600], regbook.kfold(400, 5, seed), [], False)
