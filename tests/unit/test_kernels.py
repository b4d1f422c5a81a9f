import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import pairwise

from regbook import lasso_path, ridge_path
from regbook.bases import polynomial
from regbook.kernels import (
    fourier_features,
    gaussian_kernel,
    kernel_ridge,
    nystrom_features,
    polynomial_kernel,
)


def surface(X):
    return np.sin(X[:, 0]) * np.cos(X[:, 1])


rng = np.random.default_rng(0)
X = rng.uniform(-2, 2, (60, 2))
y = surface(X) + 0.05 * rng.normal(size=60)
TEST = rng.uniform(-2, 2, (500, 2))
X.flags.writeable = y.flags.writeable = False
GAUSSIAN, LINEAR = gaussian_kernel(1), polynomial_kernel(1, offset=0)
K = GAUSSIAN(X, X)


def test_kernels_match_scikit_learn():
    assert_allclose(gaussian_kernel(0.3)(X, TEST), pairwise.rbf_kernel(X, TEST, gamma=0.3))
    expected = pairwise.polynomial_kernel(X, TEST, degree=3, gamma=1, coef0=2)
    assert_allclose(polynomial_kernel(3, offset=2)(X.tolist(), pd.DataFrame(TEST)), expected)


def test_gaussian_kernel_is_accurate_far_from_the_origin():
    assert_allclose(GAUSSIAN([1e9], [1e9 + 1]), np.exp(-1))


@pytest.mark.parametrize(
    ("gamma", "lam", "error"), [(0.25, 1e-3, 0.001082), (1, 1e-3, 0.006528), (4, 0.1, 0.040863)]
)
def test_kernel_ridge_matches_scikit_learn_and_known_errors(gamma, lam, error):
    fit = kernel_ridge(X, y, [5, lam], gaussian_kernel(gamma), intercept=False)
    peer = KernelRidge(alpha=lam, kernel="rbf", gamma=gamma).fit(X, y)
    assert_allclose(fit.predict(TEST)[1], peer.predict(TEST), atol=1e-10)
    assert_allclose(fit.alphas[1], peer.dual_coef_, atol=1e-8)
    assert np.mean((fit.predict(TEST)[1] - surface(TEST)) ** 2) == pytest.approx(error, abs=1e-6)


@pytest.mark.parametrize("intercept", [False, True])
def test_quadratic_kernel_is_ridge_on_six_features(intercept):
    def features(X):
        return polynomial(X, 2, constant=True) * np.sqrt([1, 2, 2, 1, 2, 1])

    dual = kernel_ridge(X, y + 7, [0.1, 50], polynomial_kernel(2), intercept=intercept)
    primal = ridge_path(features(X), y + 7, [0.1, 50], intercept=intercept, standardize=False)
    assert_allclose(dual.predict(TEST), primal.predict(features(TEST)), atol=1e-9)


@pytest.mark.parametrize("shape", [(20, 5), (20, 50), (200, 3), (50, 50)])
def test_the_dual_gives_the_primal_coefficients(shape):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    alpha = kernel_ridge(X, y, 0.01, LINEAR, intercept=False).alphas[0]
    primal = np.linalg.solve(X.T @ X + 0.01 * np.eye(shape[1]), X.T @ y)
    assert_allclose(alpha @ X, primal, atol=1e-9)


def test_no_penalty_interpolates():
    assert_allclose(kernel_ridge(X, y, 0, gaussian_kernel(4)).predict(X)[0], y, atol=1e-10)


def test_a_tiny_penalty_is_accurate_or_refused():
    lam = 1.1e-12 * np.linalg.norm(X, 2) ** 2
    expected = ridge_path(X, y, lam, standardize=False).predict(TEST)
    assert_allclose(kernel_ridge(X, y, lam, LINEAR).predict(TEST), expected, atol=1e-3)
    with pytest.raises(ValueError, match="singular to within rounding"):
        kernel_ridge(X, y, lam / 2, LINEAR)


def test_a_fit_does_not_change_when_its_data_do():
    points = X.copy()
    fit, features = kernel_ridge(points, y, 1, GAUSSIAN), nystrom_features(points, GAUSSIAN)
    before = fit.predict(TEST), features(TEST)
    points += 1
    assert_allclose(fit.predict(TEST), before[0])
    assert_allclose(features(TEST), before[1])


def test_lasso_on_the_kernel_matrix_keeps_a_known_number_of_points():
    lams = 60 * np.array([1e-4, 1e-3, 0.01, 0.1])
    path = lasso_path(K, y, lams, intercept=False, standardize=False)
    assert 2 * abs(K @ y).max() / 60 == pytest.approx(0.171722, abs=1e-6)
    assert np.count_nonzero(path.coefs, axis=1).tolist() == [27, 20, 11, 2]
    errors = np.mean((y - path.predict(K)) ** 2, axis=1)
    assert_allclose(errors, [0.001712, 0.003317, 0.012338, 0.099810], atol=1e-6)


@pytest.mark.parametrize(
    ("count", "error", "tolerance"), [(10, 1, 1e-3), (30, 0.315, 1e-3), (60, 0, 1e-10)]
)
def test_nystrom_error_falls_to_zero_as_landmarks_are_added(count, error, tolerance):
    Z = nystrom_features(X[:count], GAUSSIAN)(X)
    assert abs(Z @ Z.T - K).max() == pytest.approx(error, abs=tolerance)
    assert_allclose(Z[:count], Z[:count].T, atol=1e-10)


@pytest.mark.parametrize("kernel", [GAUSSIAN, gaussian_kernel(0.01), polynomial_kernel(2)])
def test_nystrom_is_exact_on_landmarks_whose_kernel_matrix_is_singular(kernel):
    Z = nystrom_features(np.vstack([X, X[:5]]), kernel)(X)
    assert_allclose(Z @ Z.T, kernel(X, X), atol=1e-10)


@pytest.mark.parametrize(("count", "expected"), [(64, 0.120), (256, 0.061), (1024, 0.031)])
def test_fourier_error_halves_with_four_times_the_features(count, expected):
    draws = (fourier_features(2, count, gamma=1, seed=seed)(X) for seed in range(100))
    errors = [np.sqrt(np.mean((Z @ Z.T - K) ** 2)) for Z in draws]
    assert np.mean(errors) == pytest.approx(expected, rel=0.1)


def test_fourier_features_are_shared_between_calls():
    features = fourier_features(2, 20_000, gamma=0.3, seed=np.random.default_rng(0))
    expected = gaussian_kernel(0.3)(X, TEST[:5])
    assert_allclose(features(X) @ features(TEST[:5]).T, expected, atol=0.04)


@pytest.mark.parametrize(
    "learn",
    [
        lambda table: kernel_ridge(table, y, 1, GAUSSIAN).predict,
        lambda table: nystrom_features(table, GAUSSIAN),
        lambda table: fourier_features(2, 5),
        lambda table: lambda new: LINEAR(table, new),
    ],
)
def test_new_rows_are_matched_by_name(learn):
    table = pd.DataFrame(X, columns=["a", "b"])
    apply = learn(table)
    assert_allclose(apply(table), apply(table[["b", "a"]]))
    assert_allclose(apply(table), apply(X))
    with pytest.raises(ValueError, match=r"lacks .*'b'.*unknown column 'c'"):
        apply(table.rename(columns={"b": "c"}))


@pytest.mark.parametrize("kernel", [GAUSSIAN, polynomial_kernel(3)])
def test_kernel_ridge_holds_three_square_arrays(kernel):
    tracemalloc.start()
    kernel_ridge(TEST, surface(TEST), 1, kernel)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3.2 * 8 * len(TEST) ** 2


def test_a_stored_kernel_matrix_is_not_overwritten():
    stored = np.asfortranarray(K)
    kernel_ridge(X, y, 1, lambda A, B: stored)
    assert_allclose(stored, K)


def test_many_new_rows_are_predicted_in_parts():
    fit = kernel_ridge(X, y, [1, 2], LINEAR)
    assert_allclose(fit.predict(np.tile(TEST, (400, 1))), np.tile(fit.predict(TEST), 400))


@pytest.mark.parametrize("features", [nystrom_features(X, GAUSSIAN), fourier_features(2, 100)])
def test_the_advised_features_fit_more_rows_than_kernel_ridge_takes(features):
    many = np.random.default_rng(1).uniform(-2, 2, (10_001, 2))
    with pytest.raises(ValueError, match="nystrom_features or fourier_features"):
        kernel_ridge(many, surface(many), 1e-3, GAUSSIAN)
    fit = ridge_path(features(many), surface(many), 1e-3)
    assert np.mean((fit.predict(features(TEST)) - surface(TEST)) ** 2) < 1e-3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: gaussian_kernel(0), "gamma is 0"),
        (lambda: polynomial_kernel(1.5), "degree is 1.5"),
        (lambda: polynomial_kernel(2, offset=-1), "offset has the negative"),
        (lambda: GAUSSIAN(X, [1, 2]), "A has 2 columns, but B has 1"),
        (lambda: kernel_ridge([1, np.nan], [1, 2], 1, GAUSSIAN), "X has 1 missing"),
        (lambda: kernel_ridge(X, y, -1, GAUSSIAN), "negative"),
        (lambda: kernel_ridge(X, y, 1, "rbf"), "kernel is 'rbf'"),
        (lambda: kernel_ridge(X, y, 1, lambda A, B: -A @ B.T), "positive semidefinite"),
        (lambda: kernel_ridge(X, y, 1, lambda A, B: A @ (B + 1).T), "not a symmetric"),
        (lambda: kernel_ridge(X, y, 1, GAUSSIAN).predict([1, 2]), "2 columns"),
        (lambda: kernel_ridge(X, y, 1, GAUSSIAN, intercept="False"), "intercept is 'False'"),
        (lambda: kernel_ridge(X, y, 1, lambda A, B: A @ B.T * np.nan), "finite numbers"),
        (lambda: kernel_ridge(X, y, 1, lambda A, B: K).predict(TEST), "not a 60 × 500 matrix"),
        (lambda: kernel_ridge(pd.DataFrame(X), pd.Series(y)[::-1], 1, GAUSSIAN), "index"),
        (lambda: polynomial_kernel(400)(X, X), "overflows"),
        (lambda: fourier_features(2, 0), "count is 0"),
        (lambda: fourier_features(3, 5)(X), "3 columns"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
