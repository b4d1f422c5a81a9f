"""Too many replicas, columns, pixels or draws are refused at once, with memory and time capped."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import regbook

SCRIPT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
import numpy as np
from regbook.bases import *
from regbook.bayes import *
from regbook.blur import *
from regbook.bootstrap import *
from regbook.datasets import *
from regbook.deblur_rules import *
from regbook.kernels import *

x, few, k = np.arange(100_000.0), [1, 2, 4], gaussian_kernel()
belief = posterior([x], [1], noise=1, prior_sd=1)
huge, strip = np.broadcast_to(np.uint8(1), (10**5, 10**5)), np.ones((2, 5000))

for request in sys.argv[1:]:
    try:
        eval(request)
    except ValueError as error:
        print(request, error)
"""
REQUESTS = {
    "bootstrap(np.mean, few, replicas=10**9)": 10**6,
    "bootstrap(np.mean, few, replicas=range(10**10))": 10**6,
    "bootstrap(np.mean, x, replicas=10**6)": 10**10,
    "bootstrap(np.sort, x, replicas=10**4)": 10**8,
    "bootstrap_errors(print, few, few, replicas=10**9)": 10**6,
    "bias_variance(print, few, few, few, few, replicas=10**9)": 10**6,
    "selection_frequencies(print, few, few, replicas=10**9)": 10**6,
    "draw_replicas(100, np.int32(10**9))": 10**8,
    "kernel_ridge(x, x, 1, k)": 10_000,
    "kernel_ridge(few, few, 1 + x[:10_000], k).predict(x)": 10**8,
    "k(x, x)": 10**8,
    "polynomial_kernel()(x, x)": 10**8,
    "nystrom_features(x, k)": 10_000,
    "nystrom_features(x[:1001], k)(x)": 10**8,
    "fourier_features(10, 10**9)": 10**8,
    "fourier_features(1, 10**4)(x)": 10**8,
    "polynomial(np.ones((100, 10)), 15)": 100_000,
    "polynomial(few, 10**9)": 1000,
    "polynomial([x], 1)": 10**8,
    "legendre(np.column_stack([x, x]), 100)": 10**8,
    "exponents(10**9, 0, constant=True)": 100_000,
    "polynomial_names(15, list('abcdefghij'))": 100_000,
    "belief.covariance()": 10**8,
    "belief.sample(10**4)": 10**8,
    "evidence(few, few, 1 + x)": 10_000,
    "blur_matrix(10**5)": 4096,
    "blur_matrix(10, width=1e12)": 4096,
    "blur(huge)": 4096,
    "deblur(strip.tolist())": 4096,
    "deblur_cv(huge, 1)": 4096,
    "cv_residuals(huge, 1)": 4096,
    "noise_level(huge)": 4096,
    "deblur_smooth(strip)": 4096,
    "deblur_tv(strip, 1)": 4096,
    "gray_picture(huge)": 2 * 10**8,
    "franke(x[:, None], x)": 10**8,
    "franke_sample(10**9)": 10**8,
    "sparse_process(10**5)": 10_000,
    "sparse_process().sample(10**9)": 10**8,
    "ising_ring(10**9)": 10**8,
    "ising_ring(2, size=10**5).products(distinct=True)": 10**8,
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
        assert f"the limit is {limit:,}." in line
