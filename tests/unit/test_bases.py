import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import PolynomialFeatures

from regbook import ols
from regbook.bases import exponents, legendre, polynomial, polynomial_names


@pytest.mark.parametrize("inputs", [1, 2, 4])
@pytest.mark.parametrize("constant", [False, True])
def test_monomials_match_scikit_learn(inputs, constant):
    x = np.random.default_rng(0).normal(size=(9, inputs))
    peer = PolynomialFeatures(4, include_bias=constant).fit(x)
    assert_allclose(polynomial(x, 4, constant=constant), peer.transform(x), rtol=1e-14)
    assert_array_equal(exponents(inputs, 4, constant=constant), peer.powers_)


def test_each_name_is_the_formula_of_its_column():
    names = polynomial_names(12, ["x", "y"])
    value = dict(zip(names, polynomial([[2, 3]], 12)[0], strict=True))
    assert len(value) == 13 * 14 // 2 - 1
    assert (value["x²y⁵"], value["xy¹⁰"], value["y"]) == (4 * 3**5, 2 * 3**10, 3)


def test_a_string_names_one_variable():
    assert polynomial_names(2, "age") == ["age", "age²"]


@pytest.mark.parametrize("basis", [polynomial, legendre])
def test_degree_zero_is_the_constant_alone(basis):
    assert basis([1, 2], 0).shape == (2, 0)
    assert basis([1, 2], 0, constant=True).tolist() == [[1], [1]]


def test_large_integers_do_not_overflow():
    assert polynomial(pd.Series([2000]), 10)[0, -1] == pytest.approx(2000.0**10)


def test_legendre_columns_are_orthogonal_over_the_domain():
    nodes, weights = np.polynomial.legendre.leggauss(21)
    P = legendre(5 + 2 * nodes, 20, domain=(3, 7), constant=True)
    assert_allclose(P.T * weights @ P, np.diag(2 / (2 * np.arange(21) + 1)), atol=1e-13)


def test_legendre_products_use_each_inputs_own_domain():
    s, t = 0.5, -0.2
    row = legendre([[0.75, 40]], 2, domain=[(0, 1), (0, 100)])[0]
    assert_allclose(row, [s, t, (3 * s**2 - 1) / 2, s * t, (3 * t**2 - 1) / 2])


def test_legendre_cures_the_conditioning_of_monomials():
    x = np.linspace(0, 1, 100)
    assert np.linalg.cond(polynomial(x, 12, constant=True)) == pytest.approx(6.9e8, rel=0.02)
    assert np.linalg.cond(legendre(x, 12, domain=(0, 1), constant=True)) < 10


def test_legendre_takes_what_overflows_as_a_monomial():
    assert legendre([1e200], 2, domain=(0, 1e200)).tolist() == [[1, 1]]


TABLE = pd.DataFrame(np.random.default_rng(0).uniform(size=(12, 2)), columns=["b", "a"])


@pytest.mark.parametrize("basis", [polynomial, legendre])
def test_a_table_keeps_its_labels_through_a_basis(basis):
    y = TABLE.a + 10 * TABLE.a * TABLE.b
    assert_array_equal(basis(TABLE, 2), basis(TABLE.to_numpy(), 2))
    assert_allclose(ols(basis(TABLE, 2), y).predict(basis(TABLE[["a", "b"]], 2)), y)
    with pytest.raises(ValueError, match="index"):
        ols(basis(TABLE.sort_values("a"), 2), y)


def test_columns_of_a_table_are_named_by_their_formulas():
    assert list(polynomial(TABLE, 2, constant=True)) == ["1", "b", "a", "b²", "a·b", "a²"]
    fit = ols(legendre(TABLE, 1, domain=[(0, 1), (0, 2)]), TABLE.a)
    with pytest.raises(ValueError, match=r"unknown column 'P1\(a; 0.0, 1.0\)'"):
        fit.predict(legendre(TABLE[["a", "b"]], 1, domain=[(0, 1), (0, 2)]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: polynomial([1, np.nan], 2), "x has 1 missing"),
        (lambda: polynomial(np.ones((2, 2, 2)), 2), "x has shape"),
        (lambda: polynomial([1], -1), "degree is -1"),
        (lambda: polynomial([1], 2, constant="False"), "constant is 'False'"),
        (lambda: polynomial([1e200], 2), "overflows"),
        (lambda: legendre([1e200], 3), "overflows"),
        (lambda: polynomial_names(2, ["a", np.nan]), "a name of its own"),
        (lambda: polynomial_names(2, ["a", "a"]), "a name of its own"),
        (lambda: legendre([1], 2.5), "degree is 2.5"),
        (lambda: legendre([1], 2, domain=(1, 1)), "domain"),
        (lambda: legendre([1], 2, domain=[(0, 1), (0, 1)]), "domain"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
