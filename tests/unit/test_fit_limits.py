"""A fit that is too large is refused at once, in a process with capped memory and time."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import regbook

SCRIPT = """
import itertools, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
import numpy as np
from regbook import *
from sklearn.model_selection import LeaveOneOut, LeavePOut
from regbook.holdout import split_rows
from regbook.validation import contiguous_folds, cross_validate, group_folds, nested_cv

x, lams = np.arange(100_000.0), np.arange(1.0, 10_001)
wide = np.random.default_rng(0).normal(size=(3, 100_000)), [1, 2, 4]
def guesses(X, y, new):
    return np.zeros((10_000, len(new)))

for request in sys.argv[1:]:
    try:
        eval(request)
    except ValueError as error:
        print(request, error)
"""
REQUESTS = {
    "kfold(10**10, 2)": "100,000,000",
    "contiguous_folds(10**7, 10**7)": "10,000",
    "ridge_cv(x, x, folds=len(x))": "10,000",
    "ridge_cv(x, x, folds=LeaveOneOut())": "10,000",
    "lasso_cv(x, x, folds=LeavePOut(3))": "10,000",
    "ridge_cv(x, x, folds=LeaveOneOut().split(x))": "100,000,000",
    "ridge_cv([1, 2], [1, 2], folds=itertools.repeat(([0], [1])))": "10,000",
    "nested_cv(guesses, x, x, outer=group_folds(x // 5))": "10,000",
    "cross_validate(guesses, x, x, folds=1000)": "100,000,000",
    "split_rows(x, x, k=50_000)": "100,000,000",
    "ridge_path(x, x, range(10**10))": "10,000",
    "ridge_path(*wide, lams)": "100,000,000",
    "ridge_cv(*wide, lams, folds=3)": "100,000,000",
    "ridge_loo(*wide, lams)": "100,000,000",
    "lasso_path(*wide, lams)": "100,000,000",
    "lasso_cv(*wide, lams, folds=3)": "100,000,000",
    "ridge_path(x, x, lams).predict(x)": "100,000,000",
    "filter_factors(x, lams)": "100,000,000",
    "soft_threshold(x[:, None], x)": "100,000,000",
    "ols(*wide).covariance": "100,000,000",
    "gls(x, x, np.broadcast_to(1.0, (len(x), len(x))))": "100,000,000",
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_each_refusal_states_its_limit():
    output = subprocess.check_output(
        [sys.executable, "-c", SCRIPT, *REQUESTS],
        cwd=Path(regbook.__file__).parents[1],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    for line, (request, limit) in zip(output.splitlines(), REQUESTS.items(), strict=True):
        assert line.startswith(f"{request} Too many")
        assert f"the limit is {limit}." in line
