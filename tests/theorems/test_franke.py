"""examples/franke.qmd: its first survey under scikit-learn's convention, and fresh surveys."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import KFold, train_test_split

from regbook import kfold, lasso_path, ridge_cv, ridge_path
from regbook.bases import exponents, legendre, polynomial, polynomial_names
from regbook.datasets import franke, franke_sample
from regbook.validation import cross_validate

SURVEY = franke_sample(100, seed=2024)
SITES, TEST_SITES, Z, TEST_Z = train_test_split(SURVEY.X, SURVEY.y, test_size=20, random_state=2024)
FOLDS = [rows for _, rows in KFold(5, shuffle=True, random_state=2024).split(SITES)]
ALPHAS = np.geomspace(1e-5, 10, 25)


def lasso(X, z):
    return lasso_path(X, z, 2 * len(z) * ALPHAS)


def ridge(X, z):
    return ridge_path(X, z, ALPHAS)


def tuned(path, degree):
    """Return the least CV error, its alpha, and the refit's coefficients and predictor."""
    X = polynomial(SITES, degree)
    cv = cross_validate(lambda X, z, new: path(X, z).predict(new), X, Z, folds=FOLDS)
    best, fit = cv.index_min, path(X, Z)
    return (
        cv.mean[best],
        ALPHAS[best],
        fit.coefs[best],
        lambda points: fit.predict(polynomial(points, degree))[best],
    )


@pytest.mark.parametrize(
    ("path", "errors", "alpha", "risk"),
    [
        (ridge, [0.0599, 0.0620, 0.0633, 0.0657, 0.0660, 0.0662, 0.0667], 1, 0.0644),
        (lasso, [0.0607, 0.0606, 0.0634, 0.0645, 0.0645, 0.0645, 0.0644], 0.00316, 0.0629),
    ],
)
def test_one_grid_of_alphas_gives_the_known_errors(path, errors, alpha, risk):
    fits = {degree: tuned(path, degree) for degree in range(1, 15)}
    found = [np.mean((fits[d][3](TEST_SITES) - TEST_Z) ** 2) for d in (2, 3, 4, 8, 10, 11, 14)]
    assert_allclose(found, errors, atol=1e-4)

    assert min(fits, key=lambda degree: fits[degree][0]) == 4
    _, chosen, _, predict = fits[4]
    steps = (np.arange(100) + 0.5) / 100
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    assert chosen == pytest.approx(alpha, rel=1e-3)
    assert 0.04 + np.mean((predict(grid) - franke(*grid.T)) ** 2) == pytest.approx(risk, abs=1e-4)


@pytest.mark.parametrize(("degree", "more"), [(10, []), (14, ["x⁶y⁸"])])
def test_the_lasso_keeps_the_known_monomials(degree, more):
    _, alpha, coef, _ = tuned(lasso, degree)
    names = np.array(polynomial_names(degree, ["x", "y"]))
    assert alpha == pytest.approx(0.00562, rel=1e-3)
    assert list(names[coef != 0]) == ["x", "y", "x²", "y²", "xy⁵", "x²y⁵", *more]


@pytest.mark.parametrize(
    ("n", "noise", "degree", "least", "ratio"),
    [(400, 0.2, 11, 0.0497, 2.78), (100, 0, 8, 0.000722, 176)],
)
def test_more_sites_or_no_noise_give_the_known_errors(n, noise, degree, least, ratio):
    survey = franke_sample(n, noise, seed=2024)
    sites, new, z, new_z = train_test_split(survey.X, survey.y, test_size=0.2, random_state=2024)
    errors = [
        np.mean((ridge_path(polynomial(sites, d), z, 0).predict(polynomial(new, d)) - new_z) ** 2)
        for d in range(1, 15)
    ]
    assert np.argmin(errors) + 1 == degree
    assert_allclose([min(errors), errors[-1] / min(errors)], [least, ratio], rtol=3e-3)


def test_rounding_does_not_cause_the_error_of_degree_14():
    exact = np.vectorize(Decimal, otypes=[object])
    with localcontext(prec=60):
        points, z = exact(np.vstack([SITES, TEST_SITES])), exact(Z)
        X = np.prod(points[:, None, :] ** exponents(2, 14).astype(object), axis=2)
        X -= X[:80].sum(axis=0) / 80
        products = X / (X[:80] ** 2).sum(axis=0) @ X[:80].T
        # Adding 1 everywhere fits the intercept, and removes the null vector of the centering.
        products += 1
        system = np.column_stack([products[:80], z])
        for i in range(80):
            pivot = system[i] / system[i, i]
            system -= np.outer(system[:, i], pivot)
            system[i] = pivot
        predictions = (products[80:] @ system[:, -1]).astype(float)

    assert np.mean((predictions - TEST_Z) ** 2) == pytest.approx(2428714.946, rel=1e-8)
    fit = ridge_path(polynomial(SITES, 14), Z, 0)
    in_floats = np.mean((fit.predict(polynomial(TEST_SITES, 14)) - TEST_Z) ** 2)
    assert in_floats == pytest.approx(2428714.946, rel=1e-5)


def test_the_roughness_penalty_gains_on_surveys_that_the_page_never_saw():
    steps = (np.arange(30) + 0.5) / 30
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    degree = exponents(2, 14).sum(axis=1)
    on_grid, truth = legendre(grid, 14, domain=(0, 1)) / degree, franke(*grid.T)
    rng = np.random.default_rng(11)
    plain, rough = [], []
    for _ in range(100):
        survey, folds = franke_sample(80, seed=rng), kfold(80, 5, seed=rng)
        X = legendre(survey.X, 14, domain=(0, 1)) / degree
        fits = [ridge_cv(X[:, degree <= d], survey.y, [0], folds=folds) for d in range(1, 8)]
        best = np.argmin([fit.mean[0] for fit in fits])
        plain.append(fits[best].path.predict(on_grid[:, degree <= best + 1])[0])
        cv = ridge_cv(X, survey.y, np.geomspace(1e-5, 1e3, 33), folds=folds, standardize=False)
        rough.append(cv.path.predict(on_grid)[cv.index_min])
    plain, rough = np.mean((np.array([plain, rough]) - truth) ** 2, axis=-1)
    assert rough.mean() < 0.6 * plain.mean()
    assert np.mean(rough < plain) > 0.85
