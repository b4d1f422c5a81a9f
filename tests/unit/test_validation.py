import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection
from sklearn.linear_model import Ridge

from regbook import kfold, lasso_path, ols, ridge_cv, ridge_path
from regbook.datasets import sparse_process
from regbook.folds import training_rows
from regbook.validation import (
    contiguous_folds,
    cross_validate,
    group_folds,
    nested_cv,
    spatial_folds,
)

LAMS = np.logspace(-1, 2, 7)
LAMS_PER_ROW = np.logspace(-4, 1, 60)
DATA = sparse_process(p=12).sample(43, seed=0)
X, y = DATA.X, DATA.y


def least_squares(X, y, X_new):
    return ols(X, y).predict(X_new)


def ridge(X, y, X_new):
    return ridge_path(X, y, LAMS, standardize=False).predict(X_new)


def per_row(path):
    """The method that minimizes RSS/n + λ·penalty, whatever n it is given."""
    return lambda X, y, X_new: path(X, y, len(y) * LAMS_PER_ROW).predict(X_new)


def splits(folds, n):
    return [(training_rows(n, rows), rows) for rows in folds]


def test_one_method_matches_scikit_learn():
    model = Ridge(alpha=2)
    cv = cross_validate(
        lambda X, y, X_new: model.fit(X, y).predict(X_new), pd.DataFrame(X), y.tolist(), folds=4
    )
    expected = model_selection.cross_val_predict(model, X, y, cv=splits(kfold(43, 4), 43))
    errors = [np.mean((y - expected)[rows] ** 2) for rows in cv.folds]
    assert_allclose(cv.predictions, expected)
    assert_allclose(cv.fold_errors, errors)
    assert isinstance(cv.mean, float)
    assert_allclose([cv.mean, cv.se], [np.mean((y - expected) ** 2), np.std(errors, ddof=1) / 2])


@pytest.mark.parametrize("folds", [5, 43, [range(7), range(20, 27)]])
def test_many_candidates_match_the_fast_ridge_route(folds):
    cv = cross_validate(ridge, X, y, folds=folds, seed=3)
    fast = ridge_cv(X, y, LAMS, standardize=False, folds=folds, seed=3)
    assert_allclose(cv.fold_errors, fast.fold_errors, rtol=1e-6)
    assert (LAMS[cv.index_min], LAMS[cv.one_se(LAMS)]) == (fast.lam_min, fast.lam_1se)
    assert np.isfinite(cv.predictions[0]).sum() == sum(map(len, cv.folds))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (ridge_path, [(0.0160, 1.179, 1.438, 30), (0.0349, 1.223, 1.517, 30)]),
        (lasso_path, [(0.0515, 1.068, 1.266, 26), (0.0925, 1.122, 1.330, 20)]),
    ],
)
def test_both_rules_give_known_fits_to_the_sparse_process(path, expected):
    process = sparse_process()
    data = process.sample(150, seed=3155)
    X, y = data.X[:100], data.y[:100]
    cv = cross_validate(per_row(path), X, y, folds=5, seed=2024)
    fit = path(X, y, 100 * LAMS_PER_ROW)
    risk = process.risk(fit.coefs, fit.intercepts)
    for k, row in zip([cv.index_min, cv.one_se(LAMS_PER_ROW)], expected, strict=True):
        assert LAMS_PER_ROW[k] == pytest.approx(row[0], abs=1e-4)
        assert_allclose([cv.mean[k], risk[k], np.count_nonzero(fit.coefs[k])], row[1:], atol=1e-3)


def test_screening_before_the_folds_seems_to_predict_pure_noise():
    def best_columns(X, y):
        centered = X - X.mean(axis=0)
        return np.argsort(-abs(y @ centered) / np.linalg.norm(centered, axis=0))[:10]

    def screen_and_fit(X, y, X_new):
        keep = best_columns(X, y)
        return least_squares(X[:, keep], y, X_new[:, keep])

    rng, errors = np.random.default_rng(0), []
    for _ in range(200):
        X, y, folds = rng.normal(size=(50, 1000)), rng.normal(size=50), kfold(50, 5, rng)
        leaky = cross_validate(least_squares, X[:, best_columns(X, y)], y, folds=folds)
        errors.append([leaky.mean, cross_validate(screen_and_fit, X, y, folds=folds).mean])
    assert_allclose(np.mean(errors, axis=0), [0.521, 1.430], atol=1e-3)


def test_nesting_matches_a_cross_validated_grid_search():
    search = model_selection.GridSearchCV(
        Ridge(), {"alpha": LAMS}, cv=3, scoring="neg_mean_squared_error"
    )
    peer = model_selection.cross_validate(
        search, X[:40], y[:40], cv=4, scoring="neg_mean_squared_error", return_estimator=True
    )
    nested = nested_cv(
        ridge,
        X[:40],
        y[:40],
        outer=contiguous_folds(40, 4),
        inner=lambda rows: contiguous_folds(len(rows), 3),
    )
    assert_allclose(nested.fold_errors, -peer["test_score"])
    assert_allclose(nested.mean, -peer["test_score"].mean())
    assert_allclose(nested.inner_errors, [-fit.best_score_ for fit in peer["estimator"]])
    assert nested.chosen.tolist() == [fit.best_index_ for fit in peer["estimator"]]


def test_the_number_of_inner_folds_may_be_a_numpy_value():
    assert nested_cv(ridge, X, y, inner=np.array(3)).mean == nested_cv(ridge, X, y, inner=3).mean


@pytest.mark.parametrize(("path", "expected"), [(ridge_path, 1.180), (lasso_path, 1.136)])
def test_nesting_gives_known_estimates_for_a_sparse_sample(path, expected):
    # These rows come from the covariance's eigenvectors, with their arbitrary signs pinned.
    process, rng = sparse_process(), np.random.default_rng(3155)
    U, s, _ = np.linalg.svd(process.covariance)
    U *= np.sign(U[0]) * [1 if sign == "+" else -1 for sign in "-+++-+-+-+-+--+++-----++++++++"]
    X = rng.normal(size=(150, 30)) @ (U * np.sqrt(s)).T
    y = 2 + X @ process.coef + rng.normal(size=150)
    nested = nested_cv(per_row(path), X[:100], y[:100], seed=2024)
    assert nested.mean == pytest.approx(expected, abs=1e-3)


def test_nesting_follows_the_rule_that_it_is_given():
    fixed = nested_cv(ridge, X, y, choose=lambda cv: 5)
    assert_allclose(fixed.fold_errors, cross_validate(ridge, X, y, folds=5).fold_errors[:, 5])


def test_nesting_one_candidate_is_plain_cross_validation():
    plain, nested = cross_validate(least_squares, X, y, folds=5), nested_cv(least_squares, X, y)
    assert_allclose([nested.mean, nested.se], [plain.mean, plain.se])


def test_contiguous_folds_are_unshuffled_k_fold():
    expected = [rows.tolist() for _, rows in model_selection.KFold(5).split(X)]
    assert [rows.tolist() for rows in contiguous_folds(43, 5)] == expected


@pytest.mark.parametrize(
    "label",
    [
        lambda ids: ids / 2,
        lambda ids: 2**60 + ids,
        lambda ids: [f"patient {i}" for i in ids],
        lambda ids: pd.Series(ids.astype(str), dtype="category"),
        lambda ids: pd.Series(pd.to_datetime(ids, unit="D")),
    ],
)
def test_group_folds_hold_out_each_row_once_and_split_no_group(label):
    ids = np.random.default_rng(0).integers(11, size=100)
    folds = group_folds(label(ids), 4, seed=1)
    assert_array_equal(np.sort(np.concatenate(folds)), np.arange(100))
    assert [len(set(ids[rows])) for rows in folds] == [3, 3, 3, 2]


def test_spatial_folds_are_whole_blocks():
    grid = np.argwhere(np.ones((12, 8)))
    block = 4 * (grid[:, 0] // 3) + grid[:, 1] // 2
    points = 1000 + grid * [0.1, 70]
    assert [set(block[rows]) for rows in spatial_folds(points, 4)] == [{b} for b in range(16)]
    dealt = spatial_folds(points, 4, k=8)
    assert [(len(rows), len(set(block[rows]))) for rows in dealt] == [(12, 2)] * 8


def test_spatial_folds_ignore_a_constant_coordinate():
    assert [rows.tolist() for rows in spatial_folds([[0, 5], [3, 5], [1, 5]], 2)] == [[0, 2], [1]]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: cross_validate(ridge, X, y[1:]), "43 rows, but y has 42"),
        (lambda: cross_validate(ridge, X, y, folds=44), "43 rows into 44 folds"),
        (lambda: cross_validate(ridge, X, y).one_se([1, 2]), "7 candidates"),
        (lambda: nested_cv(ridge, X, y, inner=kfold(34, 2)), "inner is a list"),
        (lambda: contiguous_folds(3, 4), "3 rows into 4 folds"),
        (lambda: group_folds([1, 1, 2], 3), "2 groups of rows into 3 folds"),
        (lambda: group_folds([1, 1]), "1 groups"),
        (lambda: group_folds([1, 2, np.nan]), "groups has a missing label"),
        (lambda: group_folds(["a", "b", None]), "groups has a missing label"),
        (lambda: group_folds(pd.Series(["a", "b", None], dtype="string")), "missing label"),
        (lambda: group_folds([[1, 2], [3, 4]]), "groups has shape"),
        (lambda: spatial_folds([[0, np.inf], [1, 1]], 2), "points has 1 infinite"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
