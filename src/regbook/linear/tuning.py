"""Choosing λ by K-fold cross-validation: the results that ridge and the lasso return."""

from dataclasses import dataclass

from regbook._checks.arrays import Matrix, Vector
from regbook.folds import HeldOut
from regbook.linear.paths import LassoPath, Path
from regbook.selection import ErrorCurve

__all__ = ["CrossValidation", "LassoCrossValidation"]


@dataclass(frozen=True, eq=False)
class CrossValidation[PathT: Path](ErrorCurve):
    """The cross-validation error of each λ, the two usual choices, and the refit on all rows.

    - `lams`: the penalties, in the order given.
    - `fold_errors`: held-out mean squared errors, a row for each fold and a column for each λ.
    - `mean`: their mean, weighted by the folds' sizes.
    - `se`: their standard deviation (divisor K − 1) over √K, for K folds. Where folds overlap,
      repeats bring no new rows, so √K becomes √(K·distinct held-out rows / all held-out rows).
    - `lam_min`: the λ with the least `mean`; the largest, if several tie.
    - `lam_1se`: the largest λ whose `mean` is at most that least `mean` plus its `se`.
    - `index_min`, `index_1se`: where those two are in `lams`, and so in `path.coefs`.
    - `at_edge`: whether `lam_min` is at an end of the grid. On a grid of your own, widen it. On
      the default grid, it means that no penalty, or no feature at all, does best.
    - `folds`: the held-out rows of each fold. `folds.pairs()` gives its training rows too.
    - `path`: the fits for every λ, to all rows but those that your own pairs leave out.

    >>> from regbook import ridge_cv
    >>> cv = ridge_cv([0, 1, 2, 3], [1, 3, 5, 7], [1, 10], folds=2)
    >>> cv.lam_min, cv.at_edge
    (1.0, True)
    """

    lams: Vector
    lam_min: float
    lam_1se: float
    at_edge: bool
    folds: HeldOut
    path: PathT


@dataclass(frozen=True, eq=False)
class LassoCrossValidation(CrossValidation[LassoPath]):
    """A `CrossValidation` of the lasso or elastic net, with the proof that every fold converged.

    - `fold_gaps`: duality gap over objective, a row for each fold and a column for each λ.

    >>> from regbook import lasso_cv
    >>> lasso_cv([0, 1, 2, 3], [1, 3, 5, 7], [1, 2, 3], folds=2).fold_gaps.shape
    (2, 3)
    """

    fold_gaps: Matrix
