import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.ndimage import gaussian_filter
from sklearn.model_selection import GroupKFold, KFold, ShuffleSplit, TimeSeriesSplit

from regbook.blur import blur, blur_matrix, cv_residuals, deblur, deblur_cv
from regbook.datasets import gray_picture, picture
from regbook.folds import kfold

LAMS = np.logspace(-9, -1, 65)


def kronecker_ridge(A, B, Y, lam):
    """Ridge on the flattened picture, as least squares with the penalty as extra rows."""
    design = np.kron(A, B)
    pixels = design.shape[1]
    stacked = np.vstack([design, np.sqrt(lam) * np.eye(pixels)])
    theta = np.linalg.lstsq(stacked, np.r_[Y.ravel(), np.zeros(pixels)])[0]
    return theta.reshape(A.shape[1], B.shape[1])


def small_problem(shape, width):
    rng = np.random.default_rng(0)
    sharp = rng.uniform(size=shape)
    A, B = (blur_matrix(side, width) for side in shape)
    Y = A @ sharp @ B.T + 0.01 * rng.normal(size=shape)
    Y.flags.writeable = False
    return sharp, A, B, Y


def test_blur_matrix_is_the_gaussian_density():
    i = np.arange(100)
    density = np.exp(-((i[:, None] - i) ** 2) / 8) / (2 * np.sqrt(2 * np.pi))
    assert_allclose(blur_matrix(100), density, rtol=1e-14, atol=1e-21)


@pytest.mark.parametrize("width", [1e-300, 0.05, 0.4, 2, 7.5])
def test_blur_is_scipys_filter_with_black_surroundings(width):
    sharp = np.random.default_rng(0).uniform(size=(20, 31))
    expected = gaussian_filter(sharp, width, mode="constant", truncate=12)
    assert_allclose(blur(sharp.tolist(), width), expected, rtol=1e-12)


@pytest.mark.parametrize("shape", [(9, 9), (12, 7), (5, 11), (1, 6)])
@pytest.mark.parametrize("lam", [1e-14, 1e-3, 10])
def test_deblurring_is_ridge_on_the_kronecker_product(shape, lam):
    sharp, A, B, Y = small_problem(shape, 2)
    expected = kronecker_ridge(A, B, Y, lam)
    s = np.linalg.svd(np.kron(A, B), compute_uv=False)
    fit = deblur(Y)
    assert_allclose(fit.estimate(lam), expected, atol=1e-7 * abs(expected).max())
    assert_allclose(fit.true_error(sharp, lam), np.mean((expected - sharp) ** 2), rtol=1e-6)
    assert_allclose(
        fit.training_error(lam), np.mean((Y - A @ expected @ B.T) ** 2), rtol=1e-5, atol=1e-20
    )
    assert_allclose(fit.df(lam), np.sum(s**2 / (s**2 + lam)), rtol=1e-8)


def test_no_penalty_leaves_out_the_modes_that_are_erased():
    _, _, _, Y = small_problem((40, 30), 8)
    fit = deblur(Y, 8)
    erased = fit.singular_values == 0
    assert 0 < erased.sum() < Y.size
    assert fit.df(0) == Y.size - erased.sum()
    assert_allclose(fit.training_error(0), np.sum(fit.components[erased] ** 2) / Y.size)
    assert np.isfinite(fit.estimate(0)).all()
    assert np.isfinite(deblur_cv(Y, [0], 8).mean).all()


@pytest.mark.parametrize(("shape", "width"), [((14, 6), 2), ((7, 12), 1), ((20, 5), 4)])
@pytest.mark.parametrize("lams", [[1, 1e-10, 1e-4], [1e-16, 1e-4]])
def test_cross_validation_equals_kronecker_refits(shape, width, lams):
    _, A, B, Y = small_problem(shape, width)
    folds = kfold(len(Y), 3, seed=1)
    cv = deblur_cv(Y, lams, width, folds=3, seed=1)
    for k, lam in enumerate(lams):
        residuals = np.empty(shape)
        for rows in folds:
            fit = kronecker_ridge(np.delete(A, rows, 0), B, np.delete(Y, rows, 0), lam)
            residuals[rows] = Y[rows] - A[rows] @ fit @ B.T
        errors = [np.mean(residuals[rows] ** 2) for rows in folds]
        assert_allclose(cv.fold_errors[:, k], errors, rtol=1e-5)
        assert_allclose(cv.mean[k], np.mean(residuals**2), rtol=1e-5)
        image = cv_residuals(Y, lam, width, folds=cv.folds)
        assert_allclose(image, residuals, atol=1e-5 * abs(residuals).max())


@pytest.mark.parametrize(
    ("splitter", "groups"),
    [
        (KFold(3), None),
        (TimeSeriesSplit(3), None),
        (ShuffleSplit(4, test_size=5, train_size=6, random_state=0), None),
        (GroupKFold(2), np.arange(14) // 4),
    ],
)
def test_a_splitter_or_its_pairs_train_on_just_their_training_rows(splitter, groups):
    _, A, B, Y = small_problem((14, 6), 2)
    pairs = list(splitter.split(Y, groups=groups))
    residuals = np.full((len(pairs), *Y.shape), np.nan)
    for each, (train, rows) in zip(residuals, pairs, strict=True):
        each[rows] = Y[rows] - A[rows] @ kronecker_ridge(A[train], B, Y[train], 0.01) @ B.T
    mean_residuals = np.ma.masked_invalid(residuals).mean(axis=0).filled(np.nan)
    for folds in (splitter, pairs):
        cv = deblur_cv(Y, 0.01, folds=folds, groups=groups)
        assert_allclose(cv.fold_errors[:, 0], np.nanmean(residuals**2, axis=(1, 2)))
        assert_allclose(cv_residuals(Y, 0.01, folds=folds, groups=groups), mean_residuals)
        assert_allclose(cv_residuals(Y, 0.01, folds=cv.folds), mean_residuals)


@pytest.mark.parametrize("shape", [(14, 6), (7, 12)])
def test_centering_finds_each_level_from_the_training_rows_alone(shape):
    _, A, B, Y = small_problem(shape, 2)
    folds, white = kfold(len(Y), 3, seed=1), blur(np.ones(shape))
    residuals = np.empty(shape)
    for rows in folds:
        train = np.setdiff1d(np.arange(len(Y)), rows)
        (level,) = np.linalg.lstsq(white[train].reshape(-1, 1), Y[train].ravel())[0]
        fit = level + kronecker_ridge(A[train], B, (Y - level * white)[train], 0.01)
        residuals[rows] = Y[rows] - A[rows] @ fit @ B.T
    errors = [np.mean(residuals[rows] ** 2) for rows in folds]
    for photo in (Y, Y + 3 * white):  # A brighter scene changes nothing.
        assert_allclose(deblur_cv(photo, 0.01, folds=folds, center=True).fold_errors[:, 0], errors)
        assert_allclose(cv_residuals(photo, 0.01, folds=folds, center=True), residuals, atol=1e-10)


def test_rows_that_are_never_held_out_have_no_residual():
    residuals = cv_residuals(np.eye(5), 0.1, folds=[[1, 3], [2]])
    assert_array_equal(np.isnan(residuals).any(axis=1), [True, False, False, False, True])


def test_cross_validation_picks_too_weak_a_penalty_for_the_cat():
    cat, rng = picture("cat"), np.random.default_rng(123)
    Y = blur(cat) + 0.01 * rng.normal(size=cat.shape)
    cv, fit = deblur_cv(Y, LAMS, seed=rng), deblur(Y)
    truth = fit.true_error(cat, LAMS)
    picks = [cv.lam_min, cv.lam_1se, LAMS[truth.argmin()]]
    assert not cv.at_edge
    assert deblur_cv(Y, LAMS[:5]).at_edge
    assert Y[0, 0] == pytest.approx(0.197025, abs=1e-6)
    assert_allclose(picks, [5.62e-4, 1.33e-3, 5.62e-3], rtol=5e-3)
    assert_allclose(np.sqrt(fit.true_error(cat, picks)), [0.0681, 0.0512, 0.0425], atol=1e-4)
    assert_allclose([cv.mean.min(), cv.mean[truth.argmin()]], [1.320e-4, 1.806e-4], atol=1e-7)
    assert_allclose([truth[0], fit.df(1e-9)[0]], [2013, 4269], atol=1)
    assert_allclose(fit.training_error(1e-9), 5.50e-5, atol=1e-7)


def test_one_se_rule_beats_the_minimum_over_fifty_blurred_cats():
    cat, rng = picture("cat"), np.random.default_rng(2026)
    rms = []
    for _ in range(50):
        Y = blur(cat) + 0.01 * rng.normal(size=cat.shape)
        cv = deblur_cv(Y, LAMS, seed=rng)
        truth = np.sqrt(deblur(Y).true_error(cat, [cv.lam_min, cv.lam_1se, *LAMS]))
        rms.append([truth[0], truth[1], truth.min()])
    assert_allclose(np.mean(rms, axis=0), [0.0572, 0.0479, 0.0424], atol=1e-4)
    assert_allclose(np.max(rms, axis=0), [0.1158, 0.0579, 0.0430], atol=1e-4)


def test_a_picture_that_is_too_large_can_be_shrunk_as_advised():
    panorama = np.full((10, 5000), 0.5)
    with pytest.raises(ValueError, match=r"gray_picture\(picture, max_size=1000\)"):
        blur(panorama)
    assert blur(gray_picture(panorama, max_size=1000)).shape == (2, 1000)


def test_memory_does_not_grow_with_the_grid():
    Y = np.random.default_rng(0).normal(size=(200, 200))
    tracemalloc.start()
    deblur_cv(Y, LAMS, folds=5)
    deblur(Y).true_error(Y, LAMS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * Y.nbytes


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: blur(np.ones((4, 4, 3))), "gray_picture"),
        (lambda: blur(np.eye(4), width=0), "width is 0"),
        (lambda: deblur(1e200 * np.eye(4)), "too extreme"),
        (lambda: deblur([[1, np.nan]]), "blurred has 1 missing"),
        (lambda: deblur(np.eye(4)).estimate(-1), "lam has the negative"),
        (lambda: deblur(np.eye(4)).estimate([1, 2]), "one finite number"),
        (lambda: deblur(np.eye(4)).true_error(np.eye(3), 1), "same shape"),
        (lambda: deblur_cv(np.eye(4), [1, -1], folds=2), "lams has the negative"),
        (lambda: deblur_cv(np.eye(4), [1]), "4 rows into 10 folds"),
        (lambda: deblur_cv(np.eye(4), [1], folds=2, center="no"), "center"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
