"""Least squares, ridge, the lasso and cross-validation, written to be read.

Every fit minimizes ‖y − θ₀ − Xθ‖² + λ·P(θ), with θ₀ unpenalized, and returns a small frozen result.
Importing the package loads NumPy and SciPy only.
"""

from regbook.folds import kfold
from regbook.linear.lasso import (
    UncertifiedWarning,
    duality_gap,
    lam_max,
    lasso_cv,
    lasso_path,
    soft_threshold,
)
from regbook.linear.least_squares import LeastSquares, gls, ols
from regbook.linear.leave_one_out import LeaveOneOut, ridge_loo
from regbook.linear.paths import LassoPath, Path
from regbook.linear.ridge import filter_factors, ridge_cv, ridge_path
from regbook.linear.tuning import CrossValidation, LassoCrossValidation
from regbook.tables import Design, design, read_table

__all__ = [
    "CrossValidation",
    "Design",
    "LassoCrossValidation",
    "LassoPath",
    "LeastSquares",
    "LeaveOneOut",
    "Path",
    "UncertifiedWarning",
    "design",
    "duality_gap",
    "filter_factors",
    "gls",
    "kfold",
    "lam_max",
    "lasso_cv",
    "lasso_path",
    "ols",
    "read_table",
    "ridge_cv",
    "ridge_loo",
    "ridge_path",
    "soft_threshold",
]
