"""After a failure or a change, a notebook's later cells refuse to show what an earlier run left."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

SETUP = "from regbook.steps import Steps; steps = Steps('table', 'target')"
INPUT = "table = [1, 2]\ntarget = 0"
FIT = "steps.begin('fit', after='input')\nfit = table[target]"
SCORE = "steps.begin('score', after='fit')\nscore = 2 * fit"
SHOW = "steps.need('score')"


@pytest.fixture
def run(tmp_path):
    config = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))

    def run_cells(*cells):
        return [shell.run_cell(cell) for cell in cells][-1].error_in_exec

    assert run_cells(SETUP, INPUT, FIT, SCORE, SHOW) is None
    yield run_cells
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    "cells",
    [
        ["table = [1][5]\ntarget = 1", FIT, SCORE],
        ["table = [3, 4\ntarget = 1", FIT, SCORE],
        ["target = 5", FIT, SCORE],
        ["target = 1"],
        ["table[0] += 1", SCORE],
        [FIT],
        [FIT + " +", SCORE],
        [SCORE + " / 0"],
    ],
)
def test_no_result_is_shown_until_the_cells_have_run_again(run, cells):
    assert isinstance(run(*cells, SHOW), RuntimeError)
    assert run(INPUT, FIT, SCORE, SHOW) is None


@pytest.mark.parametrize(
    "cell", ["1 / 0", "table.sort(reverse=False)", "target >= 1", "tables = 1"]
)
def test_a_scratch_cell_changes_nothing(run, cell):
    assert run(cell, SHOW) is None
