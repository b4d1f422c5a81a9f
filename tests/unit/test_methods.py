import numpy as np
import pytest

from regbook._checks.methods import run_method

X, y = np.eye(3), np.arange(3.0)


def test_a_method_may_change_its_arguments():
    def center_in_place(X, y, X_new):
        for array in (X, y, X_new):
            array -= array.mean()
        return y

    assert run_method(center_in_place, X, y, X).tolist() == [-1, 0, 1]
    assert (X.sum(), y.sum()) == (3, 3)


def test_a_method_may_reuse_its_output_array():
    output = np.zeros(3)
    result = run_method(lambda *_: output, X, y, X)
    output += 1
    assert not result.any()


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (1.0, "flat list of predictions"),
        (np.ones((3, 1)), "flat list of predictions"),
        (np.ones((1, 1, 3)), "flat list of predictions"),
        ([1, 2, np.nan], "method's result has 1 missing"),
        (None, "method's result is of type NoneType"),
        (np.ones((4, 3)), "2 candidates once, and 4 later"),
    ],
)
def test_a_bad_result_is_refused_by_name(result, cause):
    with pytest.raises(ValueError, match=cause):
        run_method(lambda *_: result, X, y, X, like=np.ones((2, 5)))
