"""Folds as (training, held-out) pairs and as scikit-learn's splitters."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection as sk
from sklearn.linear_model import Ridge

from regbook import lasso_cv, lasso_path, ridge_cv, ridge_path
from regbook.folds import check_folds
from regbook.holdout import split_rows
from regbook.selection import error_curve
from regbook.solvers.splits import PooledSplits, make_splits
from regbook.validation import cross_validate, group_folds, nested_cv
from tests.unit.designs import problem

X, y = problem("gaussian", n=40, p=3)
GROUPS, LAMS = np.arange(40) % 10, [0.5, 20]
SPLITTERS = [
    sk.KFold(3),
    sk.KFold(4, shuffle=True, random_state=0),
    sk.RepeatedKFold(n_splits=3, n_repeats=2, random_state=0),
    sk.TimeSeriesSplit(3),
    sk.TimeSeriesSplit(3, gap=2, max_train_size=6),
    sk.ShuffleSplit(4, test_size=0.3, random_state=0),
    sk.ShuffleSplit(2, test_size=0.2, train_size=0.4, random_state=0),
    sk.PredefinedSplit(np.arange(40) % 4 - 1),
    sk.GroupKFold(3),
    sk.LeavePGroupsOut(9),
]


def ridge(X, y, X_new):
    return ridge_path(X, y, LAMS).predict(X_new)


SEARCHES = {
    "ridge": (partial(ridge_cv, lams=LAMS), ridge_path),
    "lasso": (partial(lasso_cv, lams=LAMS), lasso_path),
    "any method": (partial(cross_validate, ridge), ridge_path),
}
each_search = pytest.mark.parametrize(("search", "path"), SEARCHES.values(), ids=SEARCHES)


def refits(path, pairs):
    misses = (path(X[train], y[train], LAMS).predict(X[held]) - y[held] for train, held in pairs)
    return [np.mean(miss**2, axis=1) for miss in misses]


@each_search
@pytest.mark.parametrize("splitter", SPLITTERS, ids=lambda splitter: type(splitter).__name__)
def test_each_form_of_a_splitter_gives_the_errors_of_refits(search, path, splitter):
    groups = GROUPS if "Group" in type(splitter).__name__ else None
    pairs = list(splitter.split(X, y, groups))
    cv = search(X, y, folds=splitter, groups=groups)
    assert_allclose(cv.fold_errors, refits(path, pairs))
    lists = [[train.tolist(), held.tolist()] for train, held in pairs]
    for folds in (pairs, iter(pairs), lists, cv.folds, cv.folds.pairs()):
        assert_allclose(search(X, y, folds=folds).fold_errors, cv.fold_errors)
    assert_allclose(error_curve(cv.fold_errors, pairs, LAMS).se, cv.se)


@pytest.mark.parametrize("search", [ridge_cv, lasso_cv])
def test_a_time_series_is_predicted_from_its_past(search):
    x = np.arange(40.0)
    cv = search(x, np.maximum(x - 10, 0), 0, folds=list(sk.TimeSeriesSplit(3).split(x)))
    assert cv.mean.round(2) == 24.73


@pytest.mark.parametrize("search", [ridge_cv, lasso_cv])
@pytest.mark.parametrize("options", [{}, {"groups": GROUPS}, {"times": np.arange(40)}])
def test_the_test_set_reaches_no_fold_no_grid_and_no_refit(search, options):
    split = split_rows(X, y, k=3, **options)
    other_X, other_y = X.copy(), y.copy()
    other_X[split.test], other_y[split.test] = 1e3, -1e6
    cv, other = search(X, y, folds=split.folds), search(other_X, other_y, folds=split.folds)
    assert_array_equal(other.lams, cv.lams)
    assert_array_equal(other.fold_errors, cv.fold_errors)
    assert_array_equal(other.path.coefs, cv.path.coefs)
    assert_allclose(cv.path.coefs, search(X[split.rest], y[split.rest], cv.lams).path.coefs)


def test_a_splitter_leaves_no_row_out_of_the_refit():
    cv = ridge_cv(X, y, LAMS, folds=sk.ShuffleSplit(2, test_size=5, train_size=5, random_state=0))
    assert_allclose(cv.path.coefs, ridge_path(X, y, LAMS).coefs)


@each_search
def test_a_training_row_may_be_listed_twice(search, path):
    first, second = np.arange(20), np.arange(20, 40)
    pairs = [(np.r_[0, first[:-1]], second), (second, first)]
    assert_allclose(search(X, y, folds=pairs).fold_errors, refits(path, pairs))


@pytest.mark.parametrize("folds", [sk.KFold(4), split_rows(X, y).folds])
def test_pairs_that_form_a_partition_share_their_cross_products(folds):
    assert isinstance(make_splits(X, y, check_folds(folds, 40), True, True), PooledSplits)


def test_repeating_the_folds_does_not_shrink_the_standard_error_away():
    pairs = list(sk.KFold(5).split(X))
    once, often = (ridge_cv(X, y, LAMS, folds=pairs * times) for times in (1, 20))
    assert_allclose(often.mean, once.mean)
    assert_allclose(often.se, once.se * np.sqrt(4 / 5 * 100 / 99))  # only the divisor K − 1 moves


def test_a_row_gets_the_mean_of_its_predictions_or_nan():
    def mean_alone(X, y, X_new):
        return np.full(len(X_new), y.mean())

    cv = cross_validate(mean_alone, [0, 1, 2], [2, 4, 9], folds=[([0], [2]), ([1], [2])])
    assert_array_equal(cv.predictions, [np.nan, np.nan, 3])
    assert_array_equal(cv.fold_errors, [49, 25])


@each_search
def test_groups_with_a_number_of_folds_stay_whole(search, path):
    cv = search(X, y, folds=3, groups=GROUPS, seed=4)
    assert_allclose(cv.fold_errors, refits(path, group_folds(GROUPS, 3, seed=4).pairs()))
    assert all(set(GROUPS[a]).isdisjoint(GROUPS[b]) for a, b in cv.folds.pairs())


@each_search
def test_folds_that_split_a_group_are_refused(search, path):
    with pytest.raises(ValueError, match="trains on others of its group"):
        search(X, y, folds=list(sk.KFold(3).split(X)), groups=GROUPS)


@pytest.mark.parametrize(
    ("splitter", "groups"), [(sk.TimeSeriesSplit(3), None), (sk.GroupKFold(3), GROUPS)]
)
def test_nested_splitters_agree_with_scikit_learn(splitter, groups):
    def plain_ridge(X, y, X_new):
        return ridge_path(X, y, LAMS, standardize=False).predict(X_new)

    ours = nested_cv(plain_ridge, X, y, outer=splitter, inner=splitter, groups=groups)
    search = sk.GridSearchCV(
        Ridge(), {"alpha": LAMS}, cv=splitter, scoring="neg_mean_squared_error"
    )
    for error, (train, held) in zip(ours.fold_errors, splitter.split(X, y, groups), strict=True):
        search.fit(X[train], y[train], groups=None if groups is None else groups[train])
        assert_allclose(error, -search.score(X[held], y[held]))


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        ([([0, 1], [1]), ([2], [3])], "trains on row 1, which it also holds out"),
        ([([0], [1, 1]), ([2], [3])], "holds out row 1 twice"),
        ([([], [1]), ([2], [3])], "Fold 0 is empty"),
        ([([0], [1]), ([40], [3])], "Fold 1 has row 40"),
        ([([0], [1]), [2, 3]], "Only some folds"),
        ([([0], [1], [2]), ([2], [3])], "neither"),
        (next(sk.TimeSeriesSplit().split(X)), "looks like one"),
        (sk.ShuffleSplit(1), "at least 2"),
        (iter([]), "read only once"),
        (sk.KFold, r"as in KFold\(\)"),
        (sk.GroupKFold(3), "groups"),
        ("5", "whole number"),
    ],
)
def test_impossible_pairs_and_splitters(folds, message):
    with pytest.raises(ValueError, match=message):
        ridge_cv(X, y, LAMS, folds=folds)


def test_the_advice_for_labels_and_masks_gives_the_folds_that_were_meant():
    masks = [group == GROUPS for group in range(10)]
    with pytest.raises(ValueError, match=r"group_folds\(labels\)"):
        ridge_cv(X, y, LAMS, folds=GROUPS)
    with pytest.raises(ValueError, match="flatnonzero"):
        ridge_cv(X, y, LAMS, folds=[(~mask, mask) for mask in masks])
    expected = refits(ridge_path, [(~mask, mask) for mask in masks])
    for folds in (group_folds(GROUPS), [tuple(map(np.flatnonzero, (~m, m))) for m in masks]):
        assert_allclose(ridge_cv(X, y, LAMS, folds=folds).fold_errors, expected)
