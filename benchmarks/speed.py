"""Time `regbook` beside the fastest accurate peer, and beside what a student would type.

Usage: python -m benchmarks.speed [--adelie PYTHON] [--seed N] [--only TEXT] [--no-typed]

Each peer is first tried once, at ever tighter tolerances until it is accurate. The contenders then
take turns for several rounds, on one thread, and each keeps its least CPU time.
"""

import argparse
import os
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNetCV, RidgeCV, lasso_path
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import regbook
from benchmarks import peers, workloads
from benchmarks.tasks import (
    Array,
    Outcome,
    Solver,
    Task,
    fold_loop,
    save_task,
    shared_grams,
    standardized,
    worst_gap,
)
from benchmarks.timing import best_time, milliseconds, print_header, print_row
from regbook.blur import blur, deblur_cv
from regbook.bootstrap import bootstrap

ACCURATE = 1e-6
ROUNDS = 3

# Runs once, and returns CPU seconds and a function that gives the inaccuracy.
Trial = Callable[[], tuple[float, Callable[[], float]]]


@dataclass(frozen=True)
class Race:
    """Our trial, each peer's trials from loose to tight, and what a student would type."""

    ours: Trial
    peers: dict[str, list[Trial]]
    typed: tuple[str, Trial] | None = None


def trial(run: Callable[[], object], inaccuracy: Callable[..., float]) -> Trial:
    def once() -> tuple[float, Callable[[], float]]:
        seconds, result = best_time(run)
        return seconds, partial(inaccuracy, result)

    return once


def difference(values: object, reference: object) -> float:
    return float(np.max(np.abs(np.asarray(values) / np.asarray(reference) - 1)))


def splits(task: Task) -> list[tuple[Array, Array]]:
    return list(zip(task.training_sets(), task.folds, strict=False))


def lasso_race(task: Task, adelie: str | None) -> Race:
    options = dict(l1_ratio=task.l1_ratio, intercept=task.scaled, standardize=task.scaled)

    def fit(X: Array, y: Array) -> Array:
        return regbook.lasso_path(X, y, task.lams, **options).coefs

    def ours() -> object:
        if task.replicas:
            return bootstrap(fit, task.X, task.y, replicas=task.replicas)
        cv = partial(regbook.lasso_cv, y=task.y, lams=task.lams, folds=task.folds, **options)
        return [cv(X).fold_errors for X in task.designs()]

    def our_gap(errors: object) -> float:
        # Cross-validation keeps no fold's coefficients: refit, and require the same errors.
        refits = fold_loop(task, lambda t, _: fit(t.Z, t.y))
        if task.folds:
            np.testing.assert_allclose(np.concatenate(errors), refits.errors, rtol=1e-5)
        return gap(refits)

    def gap(outcome: Outcome) -> float:
        return worst_gap(task, outcome.coefs)

    def peer(solve: Solver, prepare: Callable = standardized) -> Trial:
        return trial(partial(fold_loop, task, solve, prepare), gap)

    loops = {"": standardized} | ({", shared Gram": shared_grams} if task.can_share_grams() else {})
    tols = [1e-7, 1e-8, 1e-9, 1e-10, 1e-11]
    others = {}
    for label, loop in reversed(loops.items()):
        if task.l1_ratio == 1:
            others[f"`lars_path`{label}"] = [peer(peers.lars, loop)]
        solvers = [partial(peers.coordinate_descent, tol=tol) for tol in tols]
        others[f"`enet_path`{label}"] = [peer(solve, loop) for solve in solvers]
    if adelie:
        others["adelie"] = [partial(run_adelie, adelie, task, 10.0**-k) for k in range(16, 25, 2)]

    def typed() -> None:
        alphas = task.lams / (2 * len(task.y))
        for rows in task.replicas:
            Z, y = scale(task.X[rows]), task.y[rows]
            lasso_path(Z, y - y.mean(), alphas=alphas)
        for X in task.designs() if task.folds else []:
            model = ElasticNetCV(
                l1_ratio=task.l1_ratio, alphas=alphas, cv=splits(task), fit_intercept=task.scaled
            )
            model.fit(scale(X) if task.scaled else X, task.y)

    def typed_gap(_: None) -> float:
        # These keep no fold's coefficients either, so run their solver with their defaults.
        return gap(fold_loop(task, partial(peers.coordinate_descent, tol=1e-4, max_iter=1000)))

    name = "lasso_path" if task.replicas else "LassoCV" if task.l1_ratio == 1 else "ElasticNetCV"
    return Race(trial(ours, our_gap), others, (name, trial(typed, typed_gap)))


def run_adelie(python: str, task: Task, tol: float) -> tuple[float, Callable[[], float]]:
    with TemporaryDirectory() as folder:
        save_task(task, path := f"{folder}/task.npz")
        command = [python, "-m", "benchmarks.adelie_peer", path, str(tol)]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        done = subprocess.run(command, env=one_thread, capture_output=True, check=True)
    seconds, gap = map(float, done.stdout.split()[-2:])
    return seconds, lambda: gap


def ridge_race(task: Task) -> Race:
    exact = fold_loop(task, peers.ridge_svd).errors
    others = {
        name: [trial(partial(fold_loop, task, solve), lambda out: difference(out.errors, exact))]
        for name, solve in [
            ("`Ridge`, all λ at once", peers.ridge_solves),
            ("SVD", peers.ridge_svd),
        ]
    }
    ours = partial(regbook.ridge_cv, task.X, task.y, task.lams, folds=task.folds)

    def typed() -> tuple[float, Callable[[], float]]:
        # It refits for each λ and takes minutes, so time every tenth λ and multiply by 10.
        model = RidgeCV(task.lams[::10], cv=splits(task), scoring="neg_mean_squared_error")
        seconds, fit = best_time(lambda: model.fit(scale(task.X), task.y))
        return 10 * seconds, lambda: difference(-fit.best_score_, np.mean(exact, 0)[::10].min())

    return Race(
        trial(ours, lambda cv: difference(cv.fold_errors, exact)), others, ("RidgeCV(cv=K)", typed)
    )


def loo_race(task: Task) -> Race:
    def scaled() -> Array:
        return (task.X - task.X.mean(axis=0)) / task.X.std(axis=0)

    exact = RidgeCV(task.lams, store_cv_results=True).fit(scaled(), task.y).cv_results_.mean(axis=0)
    peer = trial(
        lambda: RidgeCV(task.lams).fit(scaled(), task.y),
        lambda fit: difference(-fit.best_score_, exact.min()),
    )
    ours = partial(regbook.ridge_loo, task.X, task.y, task.lams)
    return Race(trial(ours, lambda loo: difference(loo.mean, exact)), {"`RidgeCV`": [peer]})


def deblur_race(size: int, seed: int) -> Race:
    rng = np.random.default_rng(seed)
    blurred = blur(rng.uniform(size=(size, size))) + 0.01 * rng.standard_normal((size, size))
    lams, folds = np.geomspace(1e-9, 1e-1, 65), regbook.kfold(size, 10, seed)
    exact = peers.deblur_svd(blurred, lams, folds)
    peer = trial(partial(peers.deblur_svd, blurred, lams, folds), lambda e: difference(e, exact))
    ours = partial(deblur_cv, blurred, lams, folds=folds)
    return Race(trial(ours, lambda cv: difference(cv.fold_errors, exact)), {"SVD": [peer]})


def races(seed: int, adelie: str | None) -> Iterator[tuple[str, Callable[[], Race]]]:
    """Yield each workload's name, and a function that sets it up."""
    lassos = {f"Lasso CV, {shape}": partial(workloads.lasso, shape) for shape in workloads.SHAPES}
    lassos["Lasso CV, Franke"], lassos["Lasso CV, Ising"] = workloads.franke, workloads.ising
    lassos["Lasso bootstrap"] = lambda s: workloads.bootstrap(workloads.lasso("small", s), s)
    for shape in workloads.SHAPES:
        lassos[f"Elastic net CV, {shape}"] = partial(workloads.lasso, shape, l1_ratio=0.5)
    for name, make in lassos.items():
        yield name, lambda make=make: lasso_race(make(seed), adelie)
    for kind, race, more in [
        ("K-fold", ridge_race, {}),
        ("leave-one-out", loo_race, workloads.WIDE_SHAPES),
    ]:
        for shape in workloads.SHAPES | more:
            yield f"Ridge {kind}, {shape}", lambda r=race, s=shape: r(workloads.ridge(s, seed))
    for size in (100, 1000):
        yield f"Deblurring CV, {size}×{size}", partial(deblur_race, size, seed)


def qualify(race: Race) -> dict[str, tuple[float, Trial]]:
    """Return the time and trial at which each peer is first accurate, unless it is far behind."""
    found: dict[str, tuple[float, Trial]] = {}
    fastest = np.inf
    for name, trials in race.peers.items():
        previous = np.inf
        for attempt in trials:
            seconds, inaccuracy = attempt()
            error = inaccuracy()
            print(f"  {name}: {milliseconds(seconds)} ms, error {error:.0e}", file=sys.stderr)
            if error <= ACCURATE:
                found[name], fastest = (seconds, attempt), min(fastest, seconds)
            if name in found or seconds > 1.5 * fastest or error > previous / 2:
                break  # a tighter tolerance would not help
            previous = error
    return {name: entry for name, entry in found.items() if entry[0] <= 1.5 * fastest}


def report(name: str, race: Race, typed: bool) -> None:
    """Run one race, and print its row of the table."""
    print(name, file=sys.stderr)
    seconds, inaccuracy = race.ours()
    contenders = {"ours": (seconds, race.ours)} | qualify(race)
    times = {who: seconds for who, (seconds, _) in contenders.items()}
    for _ in range(ROUNDS if max(times.values()) < 3 else 1):
        for who, (_, run) in contenders.items():
            times[who] = min(times[who], run()[0])
    ours = times.pop("ours")
    cells = [name, milliseconds(ours), f"{inaccuracy():.0e}"]
    if times:
        best = min(times, key=times.__getitem__)
        cells += [best, milliseconds(times[best]), f"**{times[best] / ours:.1f}×**"]
    else:
        cells += ["none is accurate", "", ""]
    if typed and race.typed:
        call, run = race.typed
        seconds, inaccuracy = run()
        cells += [
            f"`{call}`",
            milliseconds(seconds),
            f"{seconds / ours:.1f}×",
            f"{inaccuracy():.0e}",
        ]
    print_row(*cells, *[""] * (10 - len(cells)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--adelie", metavar="PYTHON", help="the Python of adelie's environment")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--only", default="", help="run the workloads whose name has this text")
    parser.add_argument("--no-typed", action="store_true", help="skip the slow default calls")
    arguments = parser.parse_args()
    # The table reports how far from converged each peer is.
    warnings.simplefilter("ignore", ConvergenceWarning)
    print_header(
        *("Workload", "ms", "Error", "Fastest accurate peer", "ms", "Gain"),
        *("As typed", "ms", "Gain", "Error"),
    )
    with threadpool_limits(1):
        for name, make in races(arguments.seed, arguments.adelie):
            if arguments.only in name:
                report(name, make(), typed=not arguments.no_typed)


if __name__ == "__main__":
    main()
