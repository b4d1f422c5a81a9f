import numpy as np
import pytest

from regbook._checks.scalars import check_count, check_level, check_nonnegative, check_positive


def test_numpy_scalars_become_python_numbers():
    assert type(check_count(np.int64(3), "n")) is int
    assert type(check_positive(np.float32(2), "width")) is float
    assert check_nonnegative(np.array(0), "lam") == 0


@pytest.mark.parametrize("value", [0, -1, 2.5, "3", None])
def test_a_bad_count_is_refused_by_name(value):
    with pytest.raises(ValueError, match=r"replicas is .* whole number, 1 or more"):
        check_count(value, "replicas")


@pytest.mark.parametrize("check", [check_nonnegative, check_positive])
@pytest.mark.parametrize("value", [-1, np.nan, np.inf, [1, 2], "wide", None])
def test_a_bad_number_is_refused_by_name(check, value):
    with pytest.raises(ValueError, match=r"^width "):
        check(value, "width")


@pytest.mark.parametrize("value", [0, 1, 95, np.nan, [0.5, 0.9], "high", None])
def test_a_bad_level_is_refused_by_name(value):
    with pytest.raises(ValueError, match=r"^level "):
        check_level(value)


def test_zero_is_not_positive():
    with pytest.raises(ValueError, match="above 0"):
        check_positive(0, "width")
