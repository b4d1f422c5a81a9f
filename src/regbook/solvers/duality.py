"""The duality gap: a bound, from a fit alone, on how far its objective is above the minimum.

For the lasso, any u with every |zⱼᵀu| ≤ λ/2 gives the lower bound 2uᵀy − ‖u‖². Subtracting it from
the objective, with r = y − Zθ, leaves two terms that are never negative:

    gap = ‖r − u‖² + Σⱼ (λ|θⱼ| − 2θⱼ·zⱼᵀu).

The elastic net, with penalty l1·‖θ‖₁ + l2·‖θ‖², is a lasso with the rows √l2·I added below Z.
"""

import numpy as np

from regbook._checks.arrays import Matrix, Vector
from regbook.solvers.problem import Problem
from regbook.solvers.rounding import TINY

__all__: list[str] = []


# A column enters only when its correlation exceeds λ/2 by this share, so that rounding never lets
# in a copy of an active column. It adds about as much to the relative gap.
MARGIN = 1e-9


def relative_gaps(coefs: Matrix, correlations: Matrix, rss: Vector, l1: Vector) -> Vector:
    """Return the lasso's gap over its objective, for one θ or for each row of `coefs`.

    The dual point u is the residual, shrunk until it is feasible.
    """
    shrink = l1 / np.maximum(2 * np.abs(correlations).max(axis=-1), l1)
    penalty = l1 * np.abs(coefs).sum(axis=-1)
    gaps = (1 - shrink) ** 2 * rss + penalty - 2 * shrink * np.vecdot(coefs, correlations)
    return np.maximum(gaps, 0) / np.maximum(rss + penalty, TINY)


def quick_gaps(problem: Problem, coefs: Matrix, l1: Vector, l2: Vector) -> Vector:
    """Bound each fit's relative gap from its correlations, allowing for their rounding errors."""
    correlations = problem.correlations(coefs)
    if l2.any():
        correlations -= l2[:, None] * coefs
    rss = np.maximum(problem.yy - np.vecdot(coefs, problem.zy + correlations), 0)
    doubt = 4 * problem.norms.max() * problem.residual_errors(coefs)
    return relative_gaps(coefs, correlations, rss, l1) + np.minimum(doubt, l1) / l1
