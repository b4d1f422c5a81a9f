"""The notebooks run on Colab's Python and libraries, after an install that upgrades none."""

import subprocess
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.site.kernels import complaints, execute
from tools import ROOT
from tools.notebooks.notebook import METADATA, installing_cell
from tools.setup import conda
from tools.site.page import parse

# Colab's kernel has imported its own package before the first cell.
AS_ON_COLAB = "import sys, types; sys.modules['google.colab'] = types.ModuleType('colab')"
WIDGET = "application/vnd.jupyter.widget-view+json"


def installed(python):
    listing = subprocess.check_output([python, "-m", "pip", "freeze"], env=conda.clean_variables())
    return set(listing.decode().splitlines())


@pytest.fixture(scope="session")
def colab(site, server, made_once):
    """Colab's environment, after the install cell has run there and regbook has drawn a figure."""

    def make(folder):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        oldest = project["requires-python"].removeprefix(">=")
        assert not conda.create(folder / "env", [f"python={oldest}", "pip"], ["conda-forge"])
        python = conda.python_in(folder / "env")
        shipped = Path(__file__).with_name("colab-requirements.txt")
        assert not conda.call([python, *conda.PIP_INSTALL, "--no-compile", "-r", str(shipped)])
        before = installed(python)

        [wheel] = site.glob("binder/*.whl")
        address = f"http://127.0.0.1:{server.server_port}/some/course"
        first_use = "from regbook.figures import panels, still\nstill(panels()[0], alt='Axes.')"
        cells = [installing_cell(address, f"binder/{wheel.name}"), new_code_cell(first_use)]
        execute(new_notebook(cells=cells, metadata=METADATA), python, folder, None, offline=False)
        assert "image/png" in cells[1].outputs[-1].data
        assert before < installed(python)

    return conda.python_in(made_once("colab", make) / "env")


@pytest.mark.on_each_push("index", "lectures/ridge", "examples/your-data")
def test_the_notebook_runs_on_colab_and_shows_its_figures(site, colab, executed_page, tmp_path):
    path = site / f"{executed_page}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(0, new_code_cell(AS_ON_COLAB))
    execute(notebook, colab, path.parent, tmp_path)

    assert complaints(notebook) == []
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    html = path.with_suffix(".html").read_text(encoding="utf-8")
    # Solutions add figures to the page, and not to its notebook.
    page = parse(html)
    for solution in page.select(".fold-solution"):
        solution.decompose()
    assert sum(WIDGET in data for data in shown) == len(page.select(".book-figure.slider"))
    plots = sum("Plotly.newPlot" in data.get("text/html", "") for data in shown)
    assert plots >= len(page.select(".book-figure.interactive"))


def test_what_jupyterlab_folds_colab_folds(site, executed_page):
    notebook = nbformat.read(site / f"{executed_page}.ipynb", as_version=4)
    folded = [cell for cell in notebook.cells if "jupyter" in cell.metadata]
    assert folded
    for cell in folded:
        assert cell.metadata.cellView == "form"
        assert cell.source.startswith("# @title ")
