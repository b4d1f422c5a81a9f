"""The benchmarks must give every contender the same problem, and judge them soundly."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

import regbook
from benchmarks import estimators, nist, peers, workloads
from benchmarks.tasks import fold_loop, load_task, save_task, shared_grams, standardized, worst_gap
from regbook.blur import deblur_cv

descent = partial(peers.coordinate_descent, tol=1e-12)


@pytest.mark.parametrize("prepare", [standardized, shared_grams])
@pytest.mark.parametrize(("solve", "ratio"), [(peers.lars, 1), (descent, 1), (descent, 0.5)])
def test_lasso_peers_solve_our_problem(solve, ratio, prepare):
    task = workloads.lasso("small", 0, ratio)
    outcome = fold_loop(task, solve, prepare)
    cv = regbook.lasso_cv(task.X, task.y, task.lams, folds=task.folds, l1_ratio=ratio)
    assert_allclose(outcome.errors, cv.fold_errors, rtol=1e-6)
    assert worst_gap(task, outcome.coefs) < 1e-8
    assert worst_gap(task, [1.001 * coefs for coefs in outcome.coefs]) > 1e-6


@pytest.mark.parametrize("solve", [peers.ridge_svd, peers.ridge_solves])
def test_ridge_peers_solve_our_problem(solve):
    task = workloads.ridge("small", 0)
    cv = regbook.ridge_cv(task.X, task.y, task.lams, folds=task.folds)
    assert_allclose(fold_loop(task, solve).errors, cv.fold_errors)


@pytest.mark.parametrize(
    ("make", "fits"),
    [(workloads.ridge, estimators.ridge_fits), (workloads.lasso, estimators.lasso_fits)],
)
def test_the_timed_estimators_and_their_peers_make_the_same_fit(make, fits):
    task = make("small", 0)
    result, ours, theirs = (fit(task.X, task.y) for fit in fits(task))
    assert_allclose(ours.predict(task.X), result.path.predict(task.X)[result.index_min])
    # `LassoCV` keeps λ/n fixed, not λ, so it can choose the next penalty of the grid.
    assert_allclose(theirs.predict(task.X), ours.predict(task.X), atol=0.05 * task.y.std())


def test_the_deblurring_peer_solves_our_problem():
    blurred = np.random.default_rng(0).uniform(size=(20, 20))
    lams, folds = np.array([1e-4, 0.1]), regbook.kfold(20, 4, 0)
    cv = deblur_cv(blurred, lams, folds=folds)
    assert_allclose(peers.deblur_svd(blurred, lams, folds), cv.fold_errors)


def test_a_task_survives_being_saved(tmp_path):
    task = replace(workloads.lasso("small", 0, 0.5), scaled=False)
    save_task(task, tmp_path / "task.npz")
    np.testing.assert_equal(vars(load_task(tmp_path / "task.npz")), vars(task))


def test_digits_are_counted_from_a_file_in_the_format_of_nist(tmp_path):
    lines = ["Data (lines 5 to 8)", " B0 1.0 0.0", " B1 2.0 0.0", " B2 0.300003E+01 0.0"]
    path = tmp_path / "Quadratic.dat"
    path.write_text("\n".join([*lines, "1 0", "6 1", "17 2", "34 3"]), encoding="utf-8")
    assert nist.scores(nist.read(path))[0] == pytest.approx(5, abs=0.01)
