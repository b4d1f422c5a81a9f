"""Tables are matched by their labels, and arrays by position."""

import re
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import regbook
from regbook._checks.arrays import as_matrix
from regbook.holdout import block_mean, split_rows
from regbook.validation import cross_validate, group_folds, nested_cv, spatial_folds

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(rng.normal(size=(24, 2)), columns=["a", "b"], index=100 + rng.permutation(24))
TABLE = TABLE.assign(y=TABLE.a + 10 * TABLE.b, w=rng.uniform(1, 2, 24), g=np.arange(24) // 2)
X, y = TABLE[["a", "b"]], TABLE.y
NOISY = y + rng.normal(size=24)
SIGMA = pd.DataFrame(0.5 ** abs(np.subtract.outer(range(24), range(24))), X.index, X.index)

FITS = {
    "ols": regbook.ols,
    "gls": lambda X, y: regbook.gls(X, y, np.eye(len(X))),
    "ridge_path": partial(regbook.ridge_path, lams=0),
    "lasso_path": partial(regbook.lasso_path, lams=0),
    "ridge_cv": lambda X, y: regbook.ridge_cv(X, y, 0).path,
    "lasso_cv": lambda X, y: regbook.lasso_cv(X, y, 0).path,
    "ridge_loo": lambda X, y: regbook.ridge_loo(X, y, 0).path,
}
each_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


def method(X, y, X_new):
    return regbook.ridge_path(X, y, [1, 5]).predict(X_new)


@each_fit
def test_a_table_is_predicted_by_name_and_an_array_by_position(fit):
    swapped = pd.DataFrame({"b": [0], "a": [1]})
    assert fit(X, y).columns == ("a", "b")
    assert_allclose(fit(X, y).predict(swapped), 1)
    assert_allclose(fit(X, y).predict(swapped.to_numpy()), 10)
    assert_allclose(fit(X.to_numpy(), y).predict(swapped), 10)


@each_fit
@pytest.mark.parametrize(
    ("new", "message"),
    [
        (TABLE[["a"]], "lacks the fit's column 'b'"),
        (TABLE[["a", "b", "w"]], "unknown column 'w'"),
        (TABLE[["a", "w"]], "column 'b', and has the unknown column 'w'"),
        (TABLE[["a", "b", "b"]], "more than one column named 'b'"),
        (pd.DataFrame([[1, 2]]), "column 'a', 'b'"),
        (X.iloc[0], r"iloc\[\[i\]\]"),
    ],
)
def test_other_columns_are_refused_by_name(fit, new, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y).predict(new)


def test_the_advice_on_columns_gives_the_right_predictions():
    fit = regbook.ols(X, y)
    assert_allclose(fit.predict(TABLE[list(fit.columns)]), y)
    assert_allclose(fit.predict(X.iloc[[3]]), y.iloc[3])


def test_the_advice_on_text_keeps_every_row():
    table = TABLE[["a", "y"]].assign(side=np.where(TABLE.b > 0, "up", "down"))
    with pytest.raises(ValueError, match=r"column 'side'.*regbook\.design"):
        regbook.ols(table[["a", "side"]], y)
    data = regbook.design(table, "y")
    expected = regbook.ols(np.column_stack([TABLE.a, TABLE.b > 0]), y).residuals
    assert_allclose(regbook.ols(data.X, data.y).residuals, expected)


@each_fit
def test_a_fit_refuses_a_repeated_name(fit):
    with pytest.raises(ValueError, match="more than one column named 'a'"):
        fit(TABLE[["a", "a"]], y)


@pytest.mark.parametrize("names", [[1, 0], [("x", 1), ("x", 2)], ["columns", "index"], ["a", 7]])
def test_names_of_any_kind(names):
    table = X.set_axis(pd.Index(names), axis=1)
    assert_allclose(regbook.ols(table, y).predict(table.iloc[:, ::-1]), y)


def test_a_named_series_is_a_column():
    fit = regbook.ols(TABLE.a, y)
    assert_allclose(fit.predict(TABLE[["a"]]), fit.predict(TABLE.a))
    with pytest.raises(ValueError, match="unknown column 'b'"):
        fit.predict(TABLE.b)


def test_intervals_coefficients_and_thresholds_go_by_name():
    fit, swapped = regbook.ols(X, NOISY), X[["b", "a"]]
    for interval in (fit.confidence_interval, fit.prediction_interval):
        assert_allclose(interval(swapped), interval(X.to_numpy()))
    by_name = pd.Series({"b": 9, "a": 1})
    assert regbook.duality_gap(X, y, by_name, 2) == regbook.duality_gap(X, y, [1, 9], 2)
    assert_allclose(regbook.soft_threshold(X, by_name), regbook.soft_threshold(X, [1, 9]))


# Each call takes the one argument whose rows may be in another order than those of X.
CALLS = {
    **{name: (y, lambda y, fit=fit: fit(X, y).predict(X)) for name, fit in FITS.items()},
    "lam_max": (y, lambda y: regbook.lam_max(X, y)),
    "duality_gap": (y, lambda y: regbook.duality_gap(X, y, [0, 9], 1)),
    "cross_validate": (y, lambda y: cross_validate(method, X, y).mean),
    "nested_cv": (y, lambda y: nested_cv(method, X, y).mean),
    "split_rows": (y, lambda y: split_rows(X, y).test),
    "weights": (TABLE.w, lambda w: regbook.ols(X, NOISY, weights=w).coef),
    "weights and y": (TABLE.w, lambda w: regbook.ols(X.to_numpy(), NOISY, weights=w).coef),
    "new weights": (TABLE.w, lambda w: regbook.ols(X, NOISY).prediction_interval(X, weights=w)),
    "covariance": (SIGMA, lambda sigma: regbook.gls(X, NOISY, sigma).coef),
    "groups": (TABLE.g, lambda g: regbook.ridge_cv(X, y, 1, groups=g).mean),
    "nested groups": (TABLE.g, lambda g: nested_cv(method, X, y, groups=g).mean),
    "group_folds": (TABLE.g, lambda g: regbook.lasso_cv(X, y, 1, folds=group_folds(g, 3)).mean),
    "spatial_folds": (X, lambda at: cross_validate(method, X, y, folds=spatial_folds(at, 2)).mean),
    "split by group": (TABLE.g, lambda g: split_rows(X, y, groups=g).test),
    "split by time": (TABLE.g, lambda times: split_rows(X, y, times=times).test),
    "blocks": (TABLE.g, lambda g: block_mean(y, g).se),
    "threshold": (TABLE.w, lambda w: regbook.soft_threshold(y, w)),
}


@pytest.mark.parametrize(("values", "call"), CALLS.values(), ids=CALLS)
def test_rows_in_another_order_are_refused_and_the_advised_repair_works(values, call):
    with pytest.raises(ValueError, match=r"The index of .* differs") as error:
        call(values.sort_index())
    name, first = re.search(r"use (\w+)\.loc\[(\w+)\.index\]", str(error.value)).groups()
    scope = {name: values.sort_index(), first: X}
    assert_allclose(call(eval(f"{name}.loc[{first}.index]", scope)), call(values))


@pytest.mark.parametrize(
    "other", [y.iloc[1:], y.reset_index(drop=True), y.set_axis([100] * 24), pd.concat([y, y])]
)
def test_no_repair_is_advised_that_would_drop_or_repeat_rows(other):
    with pytest.raises(ValueError, match=r"index of y differs.*after any sorting or filtering\.$"):
        regbook.ols(X, other)


def test_equal_labels_agree_whatever_their_type_and_may_repeat():
    assert_allclose(regbook.ols(X, y.set_axis(y.index.astype("Int64"))).coef, [1, 10])
    assert_allclose(regbook.ols(pd.concat([X, X]), pd.concat([y, y])).coef, [1, 10])


def test_the_columns_of_a_covariance_follow_its_index():
    expected = regbook.gls(X, NOISY, SIGMA.to_numpy()).coef
    assert_allclose(regbook.gls(X, NOISY, SIGMA.sort_index(axis=1)).coef, expected)
    with pytest.raises(ValueError, match="columns of covariance differ"):
        regbook.gls(X, NOISY, SIGMA.set_axis(range(24), axis=1))


def test_labels_from_an_index_are_not_taken_for_positions():
    table = TABLE.set_axis(TABLE.index - 100)
    labels = list(table.groupby("g").groups.values())
    search = partial(regbook.ridge_cv, table[["a", "b"]], table.y, 1)
    with pytest.raises(ValueError, match=r"X\.index\.get_indexer"):
        search(folds=labels)
    repaired = search(folds=[table.index.get_indexer(fold) for fold in labels])
    assert_array_equal(repaired.mean, search(folds=group_folds(table.g)).mean)


@pytest.mark.parametrize("dtype", [bool, "boolean", "Int8"])
def test_a_column_of_another_type_does_not_make_python_objects_of_the_table(dtype):
    table = pd.DataFrame(np.ones((10_000, 21))).astype({20: dtype})
    tracemalloc.start()
    matrix = as_matrix(table)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (matrix == 1).all()
    assert peak < 3 * matrix.nbytes  # objects take five times the room
