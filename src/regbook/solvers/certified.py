"""Lasso and elastic-net fits that come with proof: solve fast, check every fit, repair the rest."""

import numpy as np

from regbook._checks.arrays import Matrix, Vector
from regbook.solvers.active_set import CarefulDescent, elastic_net
from regbook.solvers.duality import MARGIN, quick_gaps
from regbook.solvers.homotopy import homotopy
from regbook.solvers.problem import Problem
from regbook.solvers.rounding import TINY
from regbook.solvers.spectrum import spectrum

__all__: list[str] = []

GAP_LIMIT = 1e-6
# Repair well short of the limit, so that the bound survives anyone else's rounding.
GAP_TARGET = GAP_LIMIT / 4
# A wide problem is solved in stages, each on the active columns and so many spare ones. A stage
# ends after so many penalties or knots, as by then other columns may have become promising.
SPARE_COLUMNS = 250
STAGE_PENALTIES = 20
STAGE_KNOTS = 35


def solve_path(problem: Problem, lams: Vector, l1_ratio: float) -> tuple[Matrix, Vector]:
    """Return the coefficients and the relative duality gap for each λ, in the order given."""
    l1, l2 = lams * l1_ratio, lams * ((1 - l1_ratio) / 2)
    p = len(problem.zy)
    coefs, gaps = np.zeros((len(lams), p)), np.zeros(len(lams))
    order, count = np.argsort(-l1), np.count_nonzero(l1)
    sparse, smooth = order[:count], order[count:]
    if smooth.size:
        coefs[smooth] = spectrum(problem, l2[smooth].min()).ridge(l2[smooth])
        gaps[smooth] = problem.residual_errors(coefs[smooth]) ** 2 / max(problem.yy, TINY)
    if problem.gram is None and p > 2 * SPARE_COLUMNS:
        coefs[sparse], gaps[sparse] = _solve_in_stages(problem, l1[sparse], l2[sparse])
    elif sparse.size:
        coefs[sparse], gaps[sparse] = _solve(problem, l1[sparse], l2[sparse], np.zeros(p))
    return coefs, gaps


def _solve(
    problem: Problem, l1: Vector, l2: Vector, start: Vector, patience: float = np.inf
) -> tuple[Matrix, Vector]:
    """Solve for decreasing penalties, and finish on Z itself whatever the gap does not certify."""
    if l2.any():
        coefs = elastic_net(problem, l1, l2, start)
    else:
        coefs = homotopy(problem, l1, start, patience)
    gaps = quick_gaps(problem, coefs, l1[: len(coefs)], l2[: len(coefs)])
    for i in np.flatnonzero(~(gaps <= GAP_TARGET)):
        previous = coefs[i - 1] if i else start
        coefs[i], gaps[i] = _repair(problem, l1[i], l2[i], coefs[i] if gaps[i] < 0.1 else previous)
    return coefs, gaps


def _repair(problem: Problem, l1: float, l2: float, start: Vector) -> tuple[Vector, float]:
    """Descend on Z itself, and return the fit and its gap."""
    descent = CarefulDescent(problem, l1, l2, start)
    for _ in range(4):  # each further run refines the last Newton step
        coef, gap = descent.run(), descent.gap()
        if gap <= GAP_TARGET / 10:
            break
    return coef, gap


def _solve_in_stages(problem: Problem, l1: Vector, l2: Vector) -> tuple[Matrix, Vector]:
    """Solve with the most correlated columns only, and keep the fits that no other would enter.

    Such a fit has the same dual point, and so the same gap, in the whole problem.
    """
    Z, y = problem.data()
    p = Z.shape[1]
    coefs, gaps = np.zeros((len(l1), p)), np.zeros(len(l1))
    start, promise, spare = np.zeros(p), np.abs(problem.zy), SPARE_COLUMNS
    done = 0
    while done < len(l1):
        # A copy of a chosen column ties with it, up to rounding, and is chosen too.
        cut = max(p - np.count_nonzero(start) - spare, 0)
        promising = promise >= np.partition(promise, cut)[cut] * (1 - MARGIN)
        columns = np.flatnonzero(promising | (start != 0))
        part, stage = problem.subset(columns), slice(done, done + STAGE_PENALTIES)
        fits, fit_gaps = _solve(part, l1[stage], l2[stage], start[columns], STAGE_KNOTS)

        sizes = np.abs((y - fits @ part.data()[0].T) @ Z)
        promise = sizes[-1].copy()
        sizes[:, columns] = -np.inf
        doubt = problem.norms.max() * part.residual_errors(fits)
        missed = sizes.max(axis=1) + doubt > l1[stage][: len(fits)] / 2
        count = int(missed.argmax()) if missed.any() else len(fits)
        if count:
            coefs[done : done + count, columns] = fits[:count]
            gaps[done : done + count] = fit_gaps[:count]
            done += count
            start = coefs[done - 1]
        else:
            spare *= 2
    return coefs, gaps
