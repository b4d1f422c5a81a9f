import tracemalloc
from fractions import Fraction
from math import log, pi

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import null_space
from scipy.stats import multivariate_normal
from sklearn.linear_model import BayesianRidge

from regbook.bayes import evidence, posterior

NOISE, PRIOR_SD = 0.7, 1.9
SHAPES = [(25, 4), (6, 6), (5, 12), (2, 1)]


def problem(n, p):
    rng = np.random.default_rng(0)
    X = 1 + rng.normal(size=(n, p))
    y = 3 + X @ rng.normal(size=p) + NOISE * rng.normal(size=n)
    X.flags.writeable = y.flags.writeable = False
    return X, y, rng.normal(size=(7, p))


def textbook(X, y):
    """The joint posterior of (θ₀, θ), from its precision matrix."""
    design = np.column_stack([np.ones(len(y)), X])
    prior = np.diag([0] + [PRIOR_SD**-2] * X.shape[1])
    covariance = np.linalg.inv(design.T @ design / NOISE**2 + prior)
    return covariance @ design.T @ y / NOISE**2, covariance


def exact_solve(A, b):
    """Return A⁻¹b and det A for a positive definite matrix of fractions."""
    table, determinant = np.column_stack([A, b]), Fraction(1)
    for i in range(len(A)):
        determinant *= table[i, i]
        table[i] /= table[i, i]
        for j in set(range(len(A))) - {i}:
            table[j] -= table[j, i] * table[i]
    return table[:, -1], determinant


@pytest.mark.parametrize("shape", [*SHAPES, (1, 3)])
@pytest.mark.parametrize("degenerate", [False, True])
def test_posterior_is_the_textbook_one(shape, degenerate):
    X, y, new = problem(*shape)
    if degenerate:
        X = np.column_stack([X, X[:, 0], np.full(len(y), 0.1)])
        new = np.column_stack([new, np.arange(7), np.ones(7)])
    mean, covariance = textbook(X, y)
    rows = np.column_stack([np.ones(7), new])
    variances = np.diag(rows @ covariance @ rows.T)
    belief = posterior(pd.DataFrame(X), y.tolist(), noise=NOISE, prior_sd=PRIOR_SD)
    assert_allclose([belief.intercept, *belief.coef], mean, atol=1e-10)
    assert_allclose(belief.covariance(), covariance[1:, 1:], atol=1e-10)
    assert_allclose(belief.predict(new), rows @ mean)
    assert_allclose(belief.function_sd(new) ** 2, variances)
    assert_allclose(belief.predictive_sd(new) ** 2, variances + NOISE**2)


@pytest.mark.parametrize("shape", [(25, 4), (3, 5)])
def test_draws_have_the_joint_posteriors_moments(shape):
    X, y, _ = problem(*shape)
    mean, covariance = textbook(X, y)
    coefs, intercepts = posterior(X, y, noise=NOISE, prior_sd=PRIOR_SD).sample(100_000, seed=0)
    white = np.linalg.solve(
        np.linalg.cholesky(covariance), (np.column_stack([intercepts, coefs]) - mean).T
    )
    assert_allclose(white.mean(axis=1), 0, atol=0.02)
    assert_allclose(np.cov(white), np.eye(len(mean)), atol=0.02)


def test_with_no_data_the_posterior_is_the_prior():
    belief = posterior(np.empty((0, 2)), [], noise=1, prior_sd=2, intercept=False)
    assert_allclose(belief.covariance(), 4 * np.eye(2))
    assert_allclose([belief.predict([[3, 4]]), belief.function_sd([[3, 4]])], [[0], [10]])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("intercept", [False, True])
def test_evidence_is_the_normal_density_of_y(shape, intercept):
    X, y, _ = problem(*shape)
    Q = null_space(np.ones((1, len(y)))) if intercept else np.eye(len(y))
    lams = [3, 0.01, 100]
    covariances = [NOISE**2 * Q.T @ (np.eye(len(y)) + X @ X.T / lam) @ Q for lam in lams]
    expected = [multivariate_normal(cov=cov).logpdf(y @ Q) for cov in covariances]
    assert_allclose(evidence(X, y, lams, noise=NOISE, intercept=intercept).log_evidence, expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_estimated_noise_has_the_most_evidence(shape):
    X, y, _ = problem(*shape)
    best = evidence(X, y, 0.5)
    below, at, above = (
        evidence(X, y, 0.5, noise=best.noise[0] * factor).log_evidence
        for factor in (0.999, 1, 1.001)
    )
    assert_allclose(at, best.log_evidence)
    assert at > max(below, above)


def test_best_penalty_and_bands_match_scikit_learn():
    X, y, new = problem(40, 5)
    flat = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0)
    peer = BayesianRidge(fit_intercept=False, tol=1e-12, **flat).fit(X, y)
    result = evidence(X, y, np.logspace(-2, 2, 4001), intercept=False)
    assert result.lam_best == pytest.approx(peer.lambda_ / peer.alpha_, rel=2e-3)
    assert not result.at_edge
    assert evidence(X, y, [1e3, 1e4, 1e5]).at_edge
    belief = posterior(X, y, noise=peer.alpha_**-0.5, prior_sd=peer.lambda_**-0.5, intercept=False)
    assert_allclose([belief.predict(new), belief.predictive_sd(new)], peer.predict(new, True))


@pytest.mark.parametrize(("n", "p", "reach"), [(16, 12, 1), (8, 12, 1), (16, 9, 100)])
def test_monomials_with_a_tiny_penalty_match_exact_arithmetic(n, p, reach):
    X = np.vander(np.linspace(0, reach, n), p)
    y, point = np.cos(np.arange(n)), (0.55 * reach) ** np.arange(p)[::-1]
    lam = 2.0**-60
    exact_X, exact_y, exact_point = (np.vectorize(Fraction)(a) for a in (X, y, point))
    A = exact_X.T @ exact_X + np.diag([Fraction(lam)] * p)
    coef, determinant = exact_solve(A, exact_X.T @ exact_y)
    variance = exact_point @ exact_solve(A, exact_point)[0]
    objective = exact_y @ (exact_y - exact_X @ coef)
    log_evidence = -(n * log(2 * pi) + log(determinant) - p * log(lam) + objective) / 2

    belief = posterior(X, y, noise=1, prior_sd=lam**-0.5, intercept=False)
    assert_allclose(belief.coef, coef.astype(float), rtol=1e-6)
    assert_allclose(belief.function_sd([point]) ** 2, float(variance), rtol=1e-6)
    assert_allclose(evidence(X, y, lam, noise=1, intercept=False).log_evidence, log_evidence, 1e-6)


@pytest.mark.parametrize("shape", [(4000, 5), (5, 4000)])
def test_the_larger_square_matrix_is_never_formed(shape):
    X, y, _ = problem(*shape)
    tracemalloc.start()
    belief = posterior(X, y, noise=1, prior_sd=1)
    belief.predictive_sd(X)
    belief.sample(3)
    evidence(X, y, [1, 2])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * X.nbytes


@pytest.mark.parametrize("method", ["predict", "function_sd", "predictive_sd"])
@pytest.mark.parametrize("rows", [25, 0])
def test_new_rows_are_matched_by_name(method, rows):
    X, y, new = problem(25, 3)
    table, frame = (pd.DataFrame(values, columns=list("abc")) for values in (X[:rows], new))
    apply = getattr(posterior(table, y[:rows], noise=1, prior_sd=1, intercept=False), method)
    assert_allclose(apply(frame[["c", "a", "b"]]), apply(new))
    with pytest.raises(ValueError, match="unknown column 'd'"):
        apply(frame.rename(columns={"a": "d"}))


def test_draws_repeat_only_with_a_seed():
    belief = posterior([1, 2], [1, 2], noise=1, prior_sd=1)
    assert not np.isin(belief.sample(5)[0], belief.sample(50)[0]).any()
    assert np.array_equal(belief.sample(5, seed=1)[0], belief.sample(5, seed=1)[0])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: posterior([1, 2], [1, np.nan], noise=1, prior_sd=1), "y has 1 missing"),
        (lambda: posterior([1, 2], [1, 2], noise=0, prior_sd=1), "noise is 0"),
        (lambda: posterior([1, 2], [1, 2], noise=1, prior_sd=-1), "prior_sd is -1"),
        (lambda: posterior(np.empty((0, 2)), [], noise=1, prior_sd=1), "X is empty"),
        (lambda: posterior([1], [1], noise=1, prior_sd=1).function_sd([[1, 2]]), "1 columns"),
        (lambda: posterior([1], [1], noise=1, prior_sd=1, intercept="no"), "intercept is 'no'"),
        (lambda: posterior([1, 2], [1, 2], noise=1e200, prior_sd=1), "Change the units"),
        (
            lambda: posterior(pd.Series([1, 2]), pd.Series([1, 2])[::-1], noise=1, prior_sd=1),
            "index",
        ),
        (lambda: evidence(pd.Series([1, 2]), pd.Series([1, 2])[::-1], 1), "index"),
        (lambda: evidence([1, 2], [1, 2], 1, intercept="no"), "intercept is 'no'"),
        (lambda: evidence([1, 2], [1, 2], 1, noise=1e-200), "Change the units"),
        (lambda: evidence([1, 2], [1, 2], 1e-320), "overflows"),
        (lambda: evidence([1], [1], [1, 2], noise=1), "only row"),
        (lambda: evidence([1, 2], [1, 2], [-1]), "negative"),
        (lambda: evidence([1, 2], [1, 2], [0, 1]), "flat prior"),
        (lambda: evidence([1, 2, 3], [0.1] * 3, [1]), "y is constant"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
