from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import Lasso, Ridge

from regbook import lasso_path, ridge_path
from regbook.bootstrap import (
    bias_variance,
    bootstrap,
    bootstrap_errors,
    draw_replicas,
    selection_frequencies,
)
from regbook.datasets import sparse_process

LAMS = [0.1, 5, 100]
DATA = sparse_process(p=10).sample(30)
X, y = DATA.X, DATA.y
FOUR = np.array([1.0, 2, 4, 9])
EVERY_REPLICA = list(product(range(4), repeat=4))


def mean_alone(X, y, X_new):
    return np.full(len(X_new), y.mean())


def ridge(X, y, X_new):
    return ridge_path(X, y, LAMS, standardize=False).predict(X_new)


def refits(replicas, lam, X_new):
    return np.array([Ridge(lam).fit(X[rows], y[rows]).predict(X_new) for rows in replicas])


@pytest.mark.parametrize("count", [9, np.array(9)])
def test_a_count_and_a_seed_mean_the_replicas_drawn_from_them(count):
    by_count = bootstrap(np.sort, range(7), replicas=count, seed=4)
    assert_array_equal(by_count.values, np.sort(draw_replicas(7, 9, seed=4)))


def test_a_replica_lacks_the_expected_share_of_rows():
    distinct = [len(set(rows)) for rows in draw_replicas(100, 2000)]
    assert 1 - np.mean(distinct) / 100 == pytest.approx(0.99**100, abs=0.003)


def test_every_replica_together_gives_the_closed_forms():
    mean = bootstrap(np.mean, FOUR, replicas=EVERY_REPLICA)
    assert mean.se**2 * 255 / 256 == pytest.approx(FOUR.var() / 4)
    assert bootstrap(np.var, FOUR, replicas=EVERY_REPLICA).bias == pytest.approx(-FOUR.var() / 4)


def test_paired_rows_match_scipy():
    def line(x, y):
        return np.polyfit(x, y, 1)

    ours = bootstrap(line, pd.Series(X[:, 0]), y.tolist(), replicas=300, seed=1)
    peer = stats.bootstrap(
        (X[:, 0], y), line, paired=True, n_resamples=300, method="percentile", rng=1
    )
    assert_allclose(ours.estimate, line(X[:, 0], y))
    assert_allclose(ours.se, peer.standard_error)
    assert_allclose(ours.interval(), peer.confidence_interval)


def test_errors_of_the_mean_have_closed_forms():
    errors = bootstrap_errors(mean_alone, FOUR, FOUR, replicas=EVERY_REPLICA)
    others = [np.delete(FOUR, i) for i in range(4)]
    left_out = np.mean([(FOUR[i] - o.mean()) ** 2 + o.var() / 4 for i, o in enumerate(others)])
    assert_allclose([errors.apparent, errors.naive], [FOUR.var(), FOUR.var() * 5 / 4])
    assert errors.leave_one_out == pytest.approx(left_out)


def test_errors_along_a_grid_equal_refits_even_if_some_rows_are_never_left_out():
    replicas = draw_replicas(30, 3)
    lacking = [[i not in rows for rows in replicas] for i in range(30)]
    assert not all(map(any, lacking))
    errors = bootstrap_errors(ridge, X, y, replicas=replicas)
    for k, lam in enumerate(LAMS):
        squares = (y - refits(replicas, lam, X)) ** 2
        apparent = np.mean((y - refits([range(30)], lam, X)) ** 2)
        left_out = np.mean([squares[b, i].mean() for i, b in enumerate(lacking) if any(b)])
        assert_allclose(
            [errors.apparent[k], errors.naive[k], errors.leave_one_out[k], errors.point632[k]],
            [apparent, squares.mean(), left_out, 0.368 * apparent + 0.632 * left_out],
        )


def test_bias_and_variance_equal_refits():
    test, replicas = sparse_process(p=10).sample(11, seed=1), draw_replicas(30, 20)
    parts = bias_variance(ridge, X, y, test.X, test.y, replicas=replicas)
    for k, lam in enumerate(LAMS):
        fits = refits(replicas, lam, test.X)
        assert_allclose(parts.error[k], np.mean((test.y - fits) ** 2))
        assert_allclose(parts.bias_squared[k], np.mean((test.y - fits.mean(axis=0)) ** 2))
        assert_allclose(parts.variance[k], fits.var(axis=0).mean())


def test_variance_survives_a_large_offset():
    parts = bias_variance(mean_alone, FOUR, 1e9 + FOUR, [0], [1e9], replicas=EVERY_REPLICA)
    assert parts.variance == pytest.approx(FOUR.var() / 4, rel=1e-5)


def test_selection_frequencies_match_scikit_learns_lasso():
    lams, replicas = [5, 30], draw_replicas(30, 20)
    ours = selection_frequencies(
        lambda X, y: lasso_path(X, y, lams, standardize=False).coefs, X, y, replicas=replicas
    )
    for lam, frequencies in zip(lams, ours, strict=True):
        model = Lasso(lam / 60, tol=1e-12, max_iter=10**5)
        kept = [model.fit(X[rows], y[rows]).coef_ != 0 for rows in replicas]
        assert_array_equal(frequencies, np.mean(kept, axis=0))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bootstrap(np.mean), "one array or more"),
        (lambda: bootstrap(np.mean, y, 500), "same number of rows"),
        (lambda: bootstrap(np.mean, [1, np.nan]), "1 missing"),
        (lambda: bootstrap(np.unique, y), "changes shape"),
        (lambda: bootstrap(np.mean, y, replicas=1), "replicas is 1"),
        (lambda: bootstrap(np.mean, [1, 2], replicas=[[0, 1], [0, 2]]), "rows from 0 to 1"),
        (lambda: bootstrap(np.mean, [1, 2], replicas=[[0, 1], [0, -1]]), "rows from 0 to 1"),
        (lambda: bootstrap(np.mean, y).interval(95), "level is 95"),
        (lambda: bootstrap_errors(mean_alone, [1], [1]), "Every replica holds every row"),
        (lambda: bias_variance(ridge, X, y, X, y[1:]), "y_test has 29"),
        (lambda: bias_variance(ridge, X, y, X[:, 1:], y), "X_test has shape"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
