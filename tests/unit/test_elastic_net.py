"""The elastic net guesses its signs along a path, and a guess never changes the answer."""

from unittest.mock import Mock

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regbook import lam_max, lasso_path
from regbook.solvers import active_set
from tests.unit.designs import KINDS, problem


def test_a_fine_path_seldom_needs_to_descend(monkeypatch):
    monkeypatch.setattr(active_set, "Descent", descent := Mock(wraps=active_set.Descent))
    path = lasso_path(*problem(n=100, p=30), l1_ratio=0.5)
    assert path.gaps.max() <= 1e-6
    assert descent.call_count <= 5


@pytest.mark.parametrize("kind", KINDS)
def test_any_spacing_of_penalties_gives_the_fits_made_one_at_a_time(kind):
    X, y = problem(kind, n=40, p=12)
    shares = [2, 1, 0.5, 0.5, 0.5 - 1e-15, 0.1, 0.1 - 1e-9, *np.geomspace(0.05, 0.01, 20), 1e-5]
    lams = lam_max(X, y, l1_ratio=0.5) * np.array(shares)
    alone = [lasso_path(X, y, lam, l1_ratio=0.5).predict(X)[0] for lam in lams]
    assert_allclose(lasso_path(X, y, lams, l1_ratio=0.5).predict(X), alone, atol=1e-6)
