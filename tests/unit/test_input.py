"""What every fit accepts, and how it refuses the rest."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

import regbook
from regbook.selection import error_curve
from regbook.validation import nested_cv
from tests.unit.designs import problem

FITS = {
    "ols": lambda X, y: regbook.ols(X, y).coef,
    "gls": lambda X, y: regbook.gls(X, y, np.eye(len(y) or 1)).coef,
    "ridge_path": lambda X, y: regbook.ridge_path(X, y, [1]).coefs,
    "ridge_cv": lambda X, y: regbook.ridge_cv(X, y, [1], folds=3).mean,
    "ridge_loo": lambda X, y: regbook.ridge_loo(X, y, [1]).mean,
    "lasso_path": lambda X, y: regbook.lasso_path(X, y, [1]).coefs,
    "lasso_cv": lambda X, y: regbook.lasso_cv(X, y, [1], folds=3).mean,
    "lam_max": regbook.lam_max,
}
PENALIZED = [
    *(regbook.ridge_path, regbook.ridge_cv, regbook.ridge_loo),
    *(regbook.lasso_path, regbook.lasso_cv),
]
X = np.random.default_rng(0).integers(200, size=(12, 3)).astype(float)
y = np.arange(12.0) ** 2

FORMS = {
    "lists": (X.tolist(), y.tolist()),
    "bytes": (X.astype(np.uint8), y.astype(np.uint8)),
    "single": (X.astype(np.float32), y.astype(np.float32)),
    "objects": (X.astype(object), y.astype(object)),
    "column-major": (np.asfortranarray(X), y[:, None]),
    "strided": (np.repeat(X, 2, axis=1)[:, ::2], np.repeat(y, 2)[::2]),
    "table": (pd.DataFrame(X), pd.Series(y)),
    "nullable": (pd.DataFrame(X).astype({0: "Int64", 1: "Float64"}), pd.Series(y, dtype="Int64")),
}


def spoiled(values, entry):
    copy = values.astype(object if isinstance(entry, str) else float)
    copy[4] = entry
    return copy


FAULTS = {
    r"X has 3 missing values \(first at row 4, column 0\)": (spoiled(X, np.nan), y),
    r"y has 1 missing value \(first at row 4\)": (X, spoiled(y, np.nan)),
    r"y has 1 missing value \(first at row 4 of 'pay'\)": (
        X,
        pd.Series(spoiled(y, np.nan), dtype="Int64", name="pay"),
    ),
    "missing values .*column 'a'": (
        pd.DataFrame(spoiled(X, np.nan), columns=list("abc"), dtype="Int64"),
        y,
    ),
    "y has 1 missing": (X, np.ma.masked_equal(y, 4)),
    "X has 3 infinite": (spoiled(X, -np.inf), y),
    r"text.*'\?' at row 4, column 'a'": (
        pd.DataFrame(spoiled(X, "?"), columns=list("abc")).astype(str),
        y,
    ),
    "y has 12 text": (X, ["1"] * 12),
    "complex": (X + 1j, y),
    "datetime": (np.arange(12).astype("datetime64[D]"), y),
    "dense": (csr_array(X), y),
    "12 rows, but y has 11": (X, y[1:]),
    r"X is empty.*\(0, 3\)": (X[:0], y[:0]),
    r"X is empty.*\(12, 0\)": (X[:, :0], y),
    "different lengths": ([[1, 2], [3]], [1, 2]),
    r"X has shape \(12, 3, 1\)": (X[:, :, None], y),
    r"y has shape \(12, 3\)": (X, X),
    "Column 1 of X .* too extreme": (X * [1, 1e200, 1], y),
    "Column 2 of X .* too extreme": (X * [1, 1, 1e-200], y),
    "y has values .* too extreme": (X, y * 1e-200),
}


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("form", FORMS)
def test_any_numeric_form_gives_the_same_fit(name, form):
    assert_allclose(FITS[name](*FORMS[form]), FITS[name](X, y), rtol=1e-11)


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("message", FAULTS)
def test_bad_data_gets_an_error_that_names_the_cause(name, message):
    with pytest.raises(ValueError, match=message):
        FITS[name](*FAULTS[message])


@pytest.mark.parametrize("name", FITS)
def test_a_flat_x_is_one_column(name):
    assert_allclose(FITS[name](X[:, 0], y), FITS[name](X[:, :1], y))


@pytest.mark.parametrize("fit", PENALIZED)
@pytest.mark.parametrize(
    ("lams", "message"),
    [
        ([1, -2], "negative value -2"),
        ([np.nan], "missing"),
        (np.inf, "infinite"),
        ([], "empty"),
        ([[1, 2]], "shape"),
        ("auto", "lams is of type str"),
    ],
)
def test_bad_penalties(fit, lams, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y, lams)


@pytest.mark.parametrize("fit", PENALIZED)
def test_results_keep_the_order_of_lams_and_their_own_copy(fit):
    data, lams = problem(), np.array([1, 30, 0, 1, 5.0])
    result = fit(*data, lams)
    path = getattr(result, "path", result)
    for i, lam in enumerate(lams):
        single = fit(*data, lam)
        assert_allclose(path.coefs[i], getattr(single, "path", single).coefs[0], atol=1e-10)
        if result is not path:
            assert_allclose(result.mean[i], single.mean[0])
    lams[:] = 7
    assert_array_equal(result.lams, [1, 30, 0, 1, 5])
    with pytest.raises(AttributeError):
        result.lams = lams


@pytest.mark.parametrize("ratio", [-0.1, 1.5, np.nan, "1", [0.5, 1]])
def test_bad_l1_ratio(ratio):
    with pytest.raises(ValueError, match="l1_ratio"):
        regbook.lasso_path(X, y, l1_ratio=ratio)


@pytest.mark.parametrize("fit", [regbook.ols, regbook.ridge_path, regbook.lasso_path])
def test_predict_checks_its_columns(fit):
    with pytest.raises(ValueError, match=r"a single row has shape \(1, 3\)"):
        fit(X, y).predict([1, 2, 3])


@pytest.mark.parametrize("fit", [regbook.ols, regbook.ridge_path, regbook.lasso_path])
def test_one_row_is_fitted_by_its_own_value(fit):
    assert_allclose(fit([[1, 2]], [5]).predict([[7, 9]]), 5)


@pytest.mark.parametrize("value", ["False", None, 0, 2, np.nan, [False]])
@pytest.mark.parametrize(
    ("fit", "flag"),
    [
        (regbook.ols, "intercept"),
        (partial(regbook.gls, covariance=np.eye(12)), "intercept"),
        *(
            (fit, flag)
            for fit in [*PENALIZED, regbook.lam_max, partial(regbook.duality_gap, coef=X[0], lam=1)]
            for flag in ("intercept", "standardize")
        ),
    ],
)
def test_a_flag_is_true_or_false(fit, flag, value):
    with pytest.raises(ValueError, match=f"^{flag} is .* True or False"):
        fit(X, y, **{flag: value})


def test_an_undetermined_coefficient_has_no_covariance():
    covariance = regbook.ols(X[:, [0, 0, 1]], y).covariance
    assert np.isnan([covariance[:2], covariance.T[:2]]).all()
    assert_allclose(covariance[2, 2], regbook.ols(X[:, :2], y).covariance[1, 1])


def test_filter_factors_of_extreme_and_of_impossible_singular_values():
    assert_array_equal(regbook.filter_factors([1e200, 1e-200], [0, 1]), [[1, 1], [1, 0]])
    with pytest.raises(ValueError, match="negative value -1"):
        regbook.filter_factors([-1], 1)


@pytest.mark.parametrize(
    ("errors", "folds", "simplicity", "message"),
    [
        ([[1, 2]], [[0]], [1, 2], "at least 2 folds"),
        ([[1], [2]], [[0], []], [1], "none of them empty"),
        ([[1], [2]], [[0], [1], [2]], [1], "2 rows, for 3 folds"),
        ([[1], [2]], 2, [1], "list of folds"),
        ([[1, 2], [2, 1]], [[0], [1]], [1, np.nan], "1 values, but there are 2"),
        ([[1, 2], [2, 1]], [[0], [1]], [1, 2, 3], "3 values, but there are 2"),
    ],
)
def test_an_error_curve_that_is_not_defined(errors, folds, simplicity, message):
    with pytest.raises(ValueError, match=message):
        error_curve(errors, folds, simplicity)


@pytest.mark.parametrize("choice", [None, -1, 0.5, 1])
def test_a_rule_must_choose_a_candidate(choice):
    with pytest.raises(ValueError, match="choose"):
        nested_cv(lambda X, y, new: new[:, 0], X, y, choose=lambda cv: choice)
