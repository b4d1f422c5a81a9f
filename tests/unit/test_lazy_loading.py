"""An import opens only what it needs, since a page is executed again when any of that changes."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import regbook

SOURCE = Path(regbook.__file__).parents[1]
PACKAGES = ["regbook", "regbook.datasets", "regbook.figures"]
STILL = """
from regbook.page import setup
from regbook.figures import panels, still
setup()
still(panels()[0], alt="Empty axes.")
"""


def loaded_by(code, **variables):
    """Return the modules that a new Python has loaded after running the code."""
    script = f"import sys\nbefore = set(sys.modules)\n{code}\nprint(*sys.modules.keys() - before)"
    output = subprocess.check_output(
        [sys.executable, "-W", "error", "-c", script],
        cwd=SOURCE,
        env=os.environ | variables,
        encoding="utf-8",
    )
    return set(output.splitlines()[-1].split())


def libraries(modules):
    tops = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names
    # Compiled extensions register these runtimes as modules.
    return {name for name in tops if not name.startswith(("_", "cython_"))} - {"regbook"}


def test_a_package_loads_none_of_its_modules():
    packages = {*PACKAGES, "regbook.linear", "regbook.solvers", "regbook._checks"}
    loaded = loaded_by(f"import {', '.join(packages)}; dir(regbook)")
    assert {name for name in loaded if name.startswith("regbook")} == {*packages, "regbook._lazy"}
    assert not libraries(loaded)


def test_resampling_features_data_and_exercises_import_on_numpy_alone():
    code = "from regbook import bases, bootstrap, exercises, folds, holdout, validation\n"
    assert libraries(loaded_by(code + "from regbook.datasets import *")) == {"numpy"}


@pytest.mark.parametrize(
    ("code", "used", "unused"),
    [
        (
            "from regbook import ols; ols([[0], [1], [2]], [1, 2, 4])",
            "linear.least_squares",
            "linear.lasso linear.ridge solvers.homotopy solvers.problem folds tables",
        ),
        (
            "from regbook import ridge_cv",
            "linear.ridge",
            "linear.lasso linear.least_squares solvers.active_set solvers.homotopy tables",
        ),
        (
            "from regbook.datasets import franke",
            "datasets.simulated",
            "datasets.measured datasets.pictures folds",
        ),
        ("import regbook.page", "figures.style", "figures.kinds figures.layout linear solvers"),
    ],
)
def test_a_name_loads_its_own_module_and_not_its_neighbors(code, used, unused):
    loaded = {name.removeprefix("regbook.") for name in loaded_by(code)}
    assert used in loaded
    assert not loaded & set(unused.split())


def test_a_still_on_the_site_loads_neither_plotly_nor_widgets():
    loaded = loaded_by(STILL, REGBOOK_SITE="1")
    assert "regbook.figures.site" in loaded
    assert not loaded & {"plotly", "ipywidgets", "pandas", "sklearn", "scipy.stats"}


def test_a_module_is_an_attribute_of_its_package():
    assert "regbook.figures.colors" in loaded_by("import regbook; regbook.figures.colors.INK")


@pytest.mark.parametrize("name", PACKAGES)
def test_every_public_name_is_listed_and_can_be_loaded(name):
    package = import_module(name)
    assert package.__all__
    assert set(package.__all__) <= set(dir(package))
    assert all(hasattr(package, public) for public in package.__all__)


@pytest.mark.parametrize("name", ["olss", "", "linear.absent", "__pycache__"])
def test_an_unknown_name_is_an_attribute_error(name):
    with pytest.raises(AttributeError, match=f"'regbook' has no attribute '{name}'"):
        getattr(regbook, name)
