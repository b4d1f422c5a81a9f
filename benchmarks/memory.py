"""Measure how time and memory grow with the size of X.

Usage: python -m benchmarks.memory. It needs Linux or macOS, and 3 GB. Each fit runs in a fresh
process, and its memory is the peak resident size, less what was there before X was made.
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

import regbook
from benchmarks.timing import best_time, milliseconds, print_header, print_row

FITS = ["ols", "ridge_path", "ridge_cv", "ridge_loo", "lasso_path", "lasso_cv"]
SHAPES = [(100_000, 100), (1_000_000, 100), (100, 100_000)]


def peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def measure(fit: str, n: int, p: int) -> str:
    """Fit with every default, and return the CPU time and the peak memory over the size of X."""
    call = getattr(regbook, fit)  # Loads its libraries, which are not to be counted.
    before = peak_bytes()
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, p))
    y = X[:, :5].sum(axis=1) + rng.standard_normal(n)
    with threadpool_limits(1):
        seconds, _ = best_time(lambda: call(X, y))
    return f"{milliseconds(seconds)} ms, {(peak_bytes() - before) / X.nbytes:.1f}×"


def main() -> None:
    print_header("Call", *(f"{n:,}×{p:,}" for n, p in SHAPES))
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for fit in FITS:
            print_row(f"`{fit}`", *(pool.submit(measure, fit, *shape).result() for shape in SHAPES))


if __name__ == "__main__":
    main()
