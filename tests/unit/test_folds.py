import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from regbook import kfold, lasso_cv, ridge_cv
from regbook.selection import error_curve
from tests.unit.designs import problem


def test_kfold_cuts_one_permutation_into_consecutive_blocks():
    folds = kfold(11, 4, 5)
    assert [len(fold) for fold in folds] == [3, 3, 3, 2]
    assert_array_equal(np.concatenate(folds), np.random.default_rng(5).permutation(11))


def test_kfold_draws_just_that_permutation_from_a_generator():
    ours, plain = np.random.default_rng(1), np.random.default_rng(1)
    assert_array_equal(np.concatenate(kfold(9, 3, ours)), plain.permutation(9))
    assert ours.random() == plain.random()


@pytest.mark.parametrize("cv", [ridge_cv, lasso_cv])
@pytest.mark.parametrize(
    ("folds", "message"),
    [
        (1, "40 rows into 1 folds"),
        (41, "40 rows into 41 folds"),
        (2.5, "whole number"),
        (None, "whole number"),
        ([[0, 1]], "at least 2"),
        ([[0], []], "Fold 1 is empty"),
        ([[0], [40]], "row 40"),
        ([[0], [-1]], "row -1"),
        ([[0, 1], [1, 2]], "row 1 more than once"),
        ([[0.0], [1.0]], "whole row numbers"),
        ([np.arange(40) < 20, np.arange(40) >= 20], "mask"),
        (np.arange(40) % 4, "label"),
    ],
)
def test_impossible_folds(cv, folds, message):
    with pytest.raises(ValueError, match=message):
        cv(*problem(), [1], folds=folds)


@pytest.mark.parametrize("cv", [ridge_cv, lasso_cv])
def test_a_number_of_folds_means_kfold_with_the_seed(cv):
    by_number = cv(*problem(), [1, 5], folds=3, seed=8)
    assert_array_equal(by_number.mean, cv(*problem(), [1, 5], folds=kfold(40, 3, 8)).mean)
    assert_array_equal(by_number.mean, cv(*problem(), [1, 5], folds=np.array(3), seed=8).mean)


def test_the_mean_counts_each_row_once_and_the_se_each_fold():
    curve = error_curve([[1.0], [5.0]], [[0, 1, 2], [3]], [0])
    assert_allclose(curve.mean, [2])
    assert_allclose(curve.se, [np.std([1, 5], ddof=1) / np.sqrt(2)])


def test_choices_go_to_the_simplest_candidate_in_any_order():
    errors = np.array([2.4, 2.0, 3.1, 2.0, 2.9]) + np.array([[-1], [1]])
    curve = error_curve(errors, [[0], [1]], simplicity=[5, 1, 9, 2, 7])
    assert (curve.index_min, curve.index_1se) == (3, 4)
