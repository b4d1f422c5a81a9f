"""Time the functions and the estimators, on arrays and on tables, beside `RidgeCV` and `LassoCV`.

Usage: python -m benchmarks.estimators [--seed N] [--only TEXT]

The calls take turns for several rounds, on one thread, and each keeps its least CPU time.
"""

import argparse
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import regbook
from benchmarks import workloads
from benchmarks.tasks import Task
from benchmarks.timing import best_time, milliseconds, print_header, print_row
from regbook.estimators import TunedLasso, TunedRidge

ROUNDS = 3
# A call that takes more seconds than this is timed once.
SLOW = 3

# Our function, our estimator and scikit-learn's, each called with X and y.
Fits = tuple[Callable, Callable, Callable]


def ridge_fits(task: Task) -> Fits:
    peer = make_pipeline(StandardScaler(), RidgeCV(task.lams))
    return partial(regbook.ridge_loo, lams=task.lams), TunedRidge(task.lams).fit, peer.fit


def lasso_fits(task: Task) -> Fits:
    pairs = list(zip(task.training_sets(), task.folds, strict=False))
    peer = make_pipeline(StandardScaler(), LassoCV(alphas=task.lams / (2 * len(task.y)), cv=pairs))
    options = dict(lams=task.lams, folds=task.folds)
    return partial(regbook.lasso_cv, **options), TunedLasso(**options).fit, peer.fit


def report(name: str, task: Task, fits: Fits) -> None:
    """Print a row for arrays, and one for a table that is stored by columns, as pandas does."""
    table = pd.DataFrame({f"x{j}": column for j, column in enumerate(task.X.T)})
    inputs = {"array": (task.X, task.y), "DataFrame": (table, pd.Series(task.y))}
    times = {kind: [np.inf] * len(fits) for kind in inputs}
    for turn in range(ROUNDS):
        for kind, data in inputs.items():
            for k, fit in enumerate(fits):
                if turn == 0 or times[kind][k] < SLOW:
                    times[kind][k] = min(times[kind][k], best_time(partial(fit, *data))[0])
    for kind, (function, estimator, peer) in times.items():
        gains = f"{peer / function:.1f}×", f"**{peer / estimator:.1f}×**"
        print_row(name, kind, *map(milliseconds, times[kind]), *gains)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--only", default="", help="run the workloads whose name has this text")
    arguments = parser.parse_args()
    # `benchmarks.speed` reports how far from converged `LassoCV` is.
    warnings.simplefilter("ignore", ConvergenceWarning)
    print_header(
        *("Workload", "Input", "Function, ms", "Estimator, ms", "scikit-learn, ms"),
        *("Function's gain", "Estimator's gain"),
    )
    methods = [("Ridge", workloads.ridge, ridge_fits), ("Lasso", workloads.lasso, lasso_fits)]
    with threadpool_limits(1):
        for method, make, fits in methods:
            for shape in workloads.SHAPES:
                if arguments.only in (name := f"{method}, {shape}"):
                    task = make(shape, arguments.seed)
                    report(name, task, fits(task))


if __name__ == "__main__":
    main()
