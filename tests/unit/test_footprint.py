"""What the solvers load and allocate."""

import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import regbook
from tests.unit.designs import problem

LAMS = [0, 1e-3, 1, 100]
FITS = {
    "ols": regbook.ols,
    "ridge_cv": partial(regbook.ridge_cv, lams=LAMS, folds=3),
    "ridge_loo": partial(regbook.ridge_loo, lams=LAMS),
    "lasso_cv": partial(regbook.lasso_cv, lams=[1e-9, *LAMS], folds=3),
    "elastic net": partial(regbook.lasso_path, lams=LAMS, l1_ratio=0.01),
}


def peak_over_size(fit, X, y):
    tracemalloc.start()
    fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / X.nbytes


def test_importing_every_name_loads_no_other_large_library():
    script = "import sys; from regbook import *; print(*sys.modules)"
    source = Path(regbook.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", script], cwd=source, encoding="utf-8")
    loaded = {name.partition(".")[0] for name in output.split()}
    assert {"numpy", "scipy"} <= loaded
    assert not loaded & {"matplotlib", "plotly", "PIL", "IPython", "pandas", "sklearn", "skimage"}
    assert not loaded & {"duckdb", "python_calamine"}


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("kind", ["gaussian", "near_copies"])
def test_tall_data_takes_under_four_copies_of_x(name, kind):
    X, y = problem("gaussian", n=10_000, p=40)
    if kind == "near_copies":
        X = np.column_stack([X, X[:, 0] + 1e-5 * X[::-1, 1]])
    assert peak_over_size(FITS[name], X, y) < 4


@pytest.mark.parametrize("name", FITS)
def test_wide_data_takes_no_p_by_p_matrix(name):
    n, p = 20, 4000
    assert peak_over_size(FITS[name], *problem("repeated_rows", n, p)) < p / n / 10
