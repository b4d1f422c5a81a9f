import pytest
from nbformat.v4 import new_code_cell

from regbook.page import NO_LONGER_HOLDS
from tools.notebooks import claims


def run_as_notebook(*sources):
    cells, names = [new_code_cell(source) for source in sources], {}
    claims.soften(cells)
    for cell in cells:
        exec(compile(cell.source, f"<{cell.id}>", "exec"), names)
    return names


@pytest.mark.parametrize(
    "claim",
    [
        "assert n == 15",
        "assert (\n    n\n    == 15\n), 'two'  # lines",
        "assert [1, 2][n]",
        "np.testing.assert_allclose(n, 15)",
        "from numpy.testing import assert_allclose\nassert_allclose(n, 15)",
        "for i in range(9):\n    assert n == i\n    assert n",
        "def fit():\n    assert n == 15\n    return 1\nfit()",
    ],
)
def test_a_failed_claim_leaves_one_note_and_the_cell_goes_on(claim, capsys):
    names = run_as_notebook("import numpy as np\nn = 200", f"{claim}\nfinished = True")
    assert names["finished"]
    assert capsys.readouterr().out.count(NO_LONGER_HOLDS) == 1


def test_a_claim_that_holds_is_silent_and_other_errors_still_stop(capsys):
    with pytest.raises(ZeroDivisionError):
        run_as_notebook("assert True\n1 / 0\nassert True")
    assert capsys.readouterr().out == ""


def test_neighbors_share_a_block_and_magics_do_not_hide_them():
    source = "%time x = 1\nassert x\nassert x > 0\ntext = 'assert'"
    assert claims.wrapped(source) == (
        "%time x = 1\nwith book_claims():\n    assert x\n    assert x > 0\ntext = 'assert'"
    )
