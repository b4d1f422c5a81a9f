import numpy as np
import pytest
from scipy import stats

from regbook.summaries import mean_with_se, rms, standard_error


def test_rms_of_a_stack_and_of_small_integers():
    stack = np.array([[[3, -3], [3, 3]], [[0, 0], [0, 4]]])
    assert rms(stack, axis=(-2, -1)).tolist() == [3, 2]
    assert rms(np.array([200, 200], dtype=np.uint8)) == 200


def test_standard_error_agrees_with_scipy():
    repeats = np.random.default_rng(0).normal(size=(7, 3))
    np.testing.assert_allclose(standard_error(repeats), stats.sem(repeats))


def test_too_few_repeats_or_a_table_are_refused():
    with pytest.raises(ValueError, match="at least 2 repeats"):
        standard_error([1.0])
    with pytest.raises(ValueError, match="one number for each repeat"):
        mean_with_se(np.ones((3, 2)), 1)


@pytest.mark.parametrize("summary", [rms, standard_error, lambda values: mean_with_se(values, 1)])
@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([1, np.nan], "1 missing"),
        (np.ma.array([1, 2, 99], mask=[0, 0, 1]), "1 missing"),
        ([1, np.inf], "1 infinite"),
        (["1", "2"], "text"),
        ([], "empty"),
    ],
)
def test_undefined_values_are_refused(summary, values, cause):
    with pytest.raises(ValueError, match=cause):
        summary(values)


def test_extreme_sizes_neither_overflow_nor_vanish():
    sizes = np.array([0, 1e-200, 1, 1e200])
    np.testing.assert_allclose(rms(np.outer([1, -7], sizes), axis=0), 5 * sizes)
    np.testing.assert_allclose(standard_error(np.outer([1, 3], sizes)), sizes)
