"""The estimators keep scikit-learn's conventions, and give the answers of the functions."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import ElasticNet, Ridge
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, scale
from sklearn.utils.estimator_checks import check_estimator

from regbook import lasso_cv, ridge_cv, ridge_loo
from regbook.estimators import TunedLasso, TunedRidge
from tests.unit.designs import problem

X, y = problem(n=40, p=4)
TABLE, TARGET = pd.DataFrame(X, columns=list("abcd")), pd.Series(y)
GROUPS = np.arange(40) // 4


@pytest.fixture(params=[TunedRidge(), TunedRidge(folds=3), TunedLasso(folds=3)], ids=repr)
def model(request):
    return clone(request.param)


@pytest.mark.parametrize("estimator", [TunedRidge(), TunedRidge(folds=3), TunedLasso()], ids=repr)
def test_scikit_learns_own_checks(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("rule", ["min", "1se"])
@pytest.mark.parametrize(
    "options",
    [
        {"folds": 4, "seed": 3, "intercept": False},
        {"folds": TimeSeriesSplit(3), "standardize": False, "lams": [0.1, 1, 10]},
    ],
)
@pytest.mark.parametrize(
    ("estimator", "function", "extra"),
    [(TunedRidge, ridge_cv, {}), (TunedLasso, lasso_cv, {"l1_ratio": 0.5})],
)
def test_the_fit_is_the_functions(estimator, function, extra, options, rule):
    model = estimator(rule=rule, **options, **extra).fit(X, y)
    cv = function(X, y, **options, **extra)
    assert_array_equal(model.cv_.fold_errors, cv.fold_errors)
    assert model.lam_ == getattr(cv, f"lam_{rule}")
    assert_allclose(model.predict(X), cv.path.predict(X)[getattr(cv, f"index_{rule}")])


def test_ridge_leaves_one_out_by_default():
    options = {"lams": [0.1, 1, 10], "intercept": False, "standardize": False}
    assert_array_equal(TunedRidge(**options).fit(X, y).cv_.mean, ridge_loo(X, y, **options).mean)


def test_lam_converts_to_alpha_as_documented():
    ridge, net = TunedRidge().fit(X, y), TunedLasso(l1_ratio=0.5).fit(X, y)
    theirs = Ridge(ridge.lam_), ElasticNet(net.lam_ / (2 * len(y)), l1_ratio=0.5, tol=1e-12)
    for ours, other in zip((ridge, net), theirs, strict=True):
        assert_allclose(ours.predict(X), other.fit(scale(X), y).predict(scale(X)))


@pytest.mark.parametrize("names", [list("abcd"), [3, 1, 0, 2]])
def test_tables_are_predicted_by_name(model, names):
    table = TABLE.set_axis(names, axis=1)
    expected = clone(model).fit(X, y).predict(X)
    model = pickle.loads(pickle.dumps(model.fit(table, TARGET)))
    assert_allclose(model.predict(table[names[::-1]]), expected)
    with pytest.raises(ValueError, match=f"lacks the fit's column {names[0]!r}"):
        model.predict(table[names[1:]])
    with pytest.raises(ValueError, match="unknown column 'e'"):
        model.predict(table.assign(e=1))


def test_names_on_one_side_only_give_a_warning(model):
    with pytest.warns(UserWarning, match="feature names"):
        model.fit(TABLE, y).predict(X)
    with pytest.warns(UserWarning, match="feature names"):
        model.fit(X, y).predict(TABLE)


def test_indexes_that_disagree_are_refused(model):
    shuffled = TABLE.sort_values("a")
    pipeline = make_pipeline(PolynomialFeatures(), clone(model)).set_output(transform="pandas")
    model.fit(TABLE, TARGET)
    for call in (
        lambda: model.fit(shuffled, TARGET),
        lambda: model.fit(TABLE, TARGET, groups=pd.Series(GROUPS)[::-1]),
        lambda: model.score(shuffled, TARGET),
        lambda: model.score(TABLE, TARGET, sample_weight=TARGET.abs()[::-1]),
        lambda: pipeline.fit(shuffled, TARGET),
        lambda: cross_val_score(model, shuffled, TARGET, error_score="raise"),
    ):
        with pytest.raises(ValueError, match=r"index of \w+ differs|neither groups"):
            call()


def test_a_pipeline_is_tuned_inside_each_outer_fold(model):
    pipeline, outer = make_pipeline(PolynomialFeatures(), model), KFold(3)
    wide = PolynomialFeatures().fit_transform(X)
    expected = [clone(model).fit(wide[a], y[a]).score(wide[b], y[b]) for a, b in outer.split(X)]
    assert_allclose(cross_val_score(pipeline, TABLE, TARGET, cv=outer), expected)


@pytest.mark.parametrize("estimator", [TunedRidge, TunedLasso])
@pytest.mark.parametrize("folds", [5, GroupKFold(5)])
def test_groups_reach_the_folds_through_a_pipeline(estimator, folds):
    with sklearn.config_context(enable_metadata_routing=True):
        step = estimator(folds=folds).set_fit_request(groups=True)
        make_pipeline(PolynomialFeatures(), step).fit(X, y, groups=GROUPS)
    for training, held_out in step.cv_.folds.pairs():
        assert not set(GROUPS[training]) & set(GROUPS[held_out])


@pytest.mark.parametrize(("rule", "groups"), [("1se", None), ("min", GROUPS)])
def test_leave_one_out_refuses_what_needs_folds(rule, groups):
    model = TunedRidge(rule=rule)
    with pytest.raises(ValueError, match=r"TunedRidge\(folds=5\)"):
        model.fit(X, y, groups)
    with pytest.raises(NotFittedError):
        model.predict(X)
    assert len(model.set_params(folds=5).fit(X, y, groups).cv_.folds) == 5


def test_gaps_and_misspelt_rules_are_refused(model):
    with pytest.raises(ValueError, match=r"missing .* column 'b'"):
        model.fit(TABLE.assign(b=TABLE.b.where(TABLE.b > 0)), y)
    with pytest.raises(ValueError, match="missing"):
        model.fit(np.ma.masked_less(X, 0), y)
    with pytest.raises(ValueError, match='"min" or "1se"'):
        model.set_params(rule="1SE").fit(X, y)
