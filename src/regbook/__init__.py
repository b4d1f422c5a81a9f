"""Least squares, ridge, the lasso and cross-validation, written to be read.

Every fit minimizes ‖y − θ₀ − Xθ‖² + λ·P(θ), with θ₀ unpenalized, and returns a small frozen result.
The fits are imported from `regbook` itself, and the rest from its modules. Each loads on first use.

- Features: `bases`.
- Estimating error: `folds`, `validation`, `selection`, `holdout`, `bootstrap`.
- Other models: `bayes`, `kernels`, `blur`, `deblur_rules`.
- For scikit-learn: `estimators`.
- Data: `datasets`.
- For pages: `page`, `figures`, `display`, `summaries`, `exercises`, `steps`.
"""

from typing import TYPE_CHECKING

from regbook._lazy import lazy_names

if TYPE_CHECKING:
    from regbook.folds import kfold as kfold
    from regbook.linear.lasso import UncertifiedWarning as UncertifiedWarning
    from regbook.linear.lasso import duality_gap as duality_gap
    from regbook.linear.lasso import lam_max as lam_max
    from regbook.linear.lasso import lasso_cv as lasso_cv
    from regbook.linear.lasso import lasso_path as lasso_path
    from regbook.linear.lasso import soft_threshold as soft_threshold
    from regbook.linear.least_squares import LeastSquares as LeastSquares
    from regbook.linear.least_squares import gls as gls
    from regbook.linear.least_squares import ols as ols
    from regbook.linear.leave_one_out import LeaveOneOut as LeaveOneOut
    from regbook.linear.leave_one_out import ridge_loo as ridge_loo
    from regbook.linear.paths import LassoPath as LassoPath
    from regbook.linear.paths import Path as Path
    from regbook.linear.ridge import filter_factors as filter_factors
    from regbook.linear.ridge import ridge_cv as ridge_cv
    from regbook.linear.ridge import ridge_path as ridge_path
    from regbook.linear.tuning import CrossValidation as CrossValidation
    from regbook.linear.tuning import LassoCrossValidation as LassoCrossValidation
    from regbook.tables import Design as Design
    from regbook.tables import design as design
    from regbook.tables import read_table as read_table
else:
    __all__, __getattr__, __dir__ = lazy_names(__name__)
