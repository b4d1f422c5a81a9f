"""Ridge and the lasso as scikit-learn estimators, for `Pipeline`, `cross_val_score` and `clone`.

Each calls one function of `regbook`, and keeps the fit at the chosen λ. After `fit` it has:

- `lam_`: the chosen λ, on this book's scale. For n rows, scikit-learn's `alpha` is λ for `Ridge`,
  and λ / 2n for `Lasso` and `ElasticNet`, on standardized columns.
- `coef_`, `intercept_`: θ in the units of X, and θ₀.
- `cv_`: all that the function returned, such as the error curve `mean`, and `at_edge`.

Tables are matched by their labels, as everywhere in `regbook`. Earlier steps of a pipeline pass the
labels on only after `set_output(transform="pandas")`. Those steps also see the rows that the folds
hold out, so leave the scaling to `standardize`, and judge the whole pipeline by `cross_val_score`.
"""

from abc import ABC, abstractmethod
from typing import Any, Literal, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from regbook._checks.arrays import Vector, as_matrix
from regbook._checks.labels import check_indexes
from regbook._checks.scalars import Seed
from regbook.folds import Folds
from regbook.linear.lasso import lasso_cv
from regbook.linear.leave_one_out import ridge_loo
from regbook.linear.ridge import ridge_cv

__all__ = ["TunedLasso", "TunedRidge"]

Rule = Literal["min", "1se"]


class _Tuned(RegressorMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """What the estimators share. scikit-learn checks arrays, and `regbook` checks tables."""

    rule: Rule

    @abstractmethod
    def _tune(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> Any:
        """Return the result of cross-validation."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose λ, and fit with it. No fold trains on one of the `groups` that it holds out."""
        if self.rule not in ("min", "1se"):
            raise ValueError(f'rule is {self.rule!r}. Give "min" or "1se".')
        validate_data(self, X, y, skip_check_array=_is_table(X), ensure_min_samples=2)
        cv = self.cv_ = self._tune(X, y, groups)
        chosen = cv.index_min if self.rule == "min" else cv.index_1se
        self.lam_ = float(cv.lams[chosen])
        self.coef_: Vector = cv.path.coefs[chosen].copy()
        self.intercept_ = float(cv.path.intercepts[chosen])
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """Return θ₀ + Xθ. If `fit` was given a table, a table's columns are matched by name."""
        check_is_fitted(self, "coef_")
        names = self.cv_.path.columns
        if names is None or not _is_table(X):
            validate_data(self, X, reset=False)  # which warns if just one side has names
        return self.intercept_ + as_matrix(X, "X", len(self.coef_), names) @ self.coef_

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return R² on these rows. Indexes that disagree are refused, as they are by `fit`."""
        check_indexes(X=X, y=y, sample_weight=sample_weight)
        return float(super().score(X, y, sample_weight))


class TunedRidge(_Tuned):
    """Minimize ‖y − θ₀ − Xθ‖² + λ‖θ‖², with λ chosen by cross-validation.

    - `folds`: None leaves out one row at a time, by `ridge_loo`. Anything else goes to `ridge_cv`.
    - `rule`: "min" takes the λ with the least error, and "1se" the largest within one standard
      error of it, which needs `folds`.

    `lams`, `intercept`, `standardize` and `seed` are those of `ridge_cv`.

    >>> import pandas as pd
    >>> from regbook.estimators import TunedRidge
    >>> X = pd.DataFrame({"a": [0, 1, 0, 1, 2], "b": [0, 0, 1, 1, 2]})
    >>> model = TunedRidge().fit(X, X.a + 10 * X.b)
    >>> model.predict(pd.DataFrame({"b": [0], "a": [1]})).round(3)
    array([1.])
    """

    def __init__(
        self,
        lams: ArrayLike | None = None,
        *,
        intercept: bool = True,
        standardize: bool = True,
        folds: Folds | None = None,
        seed: Seed = 0,
        rule: Rule = "min",
    ) -> None:
        self.lams, self.intercept, self.standardize = lams, intercept, standardize
        self.folds, self.seed, self.rule = folds, seed, rule

    def _tune(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> Any:
        options: dict[str, Any] = {"intercept": self.intercept, "standardize": self.standardize}
        if self.folds is not None:
            options |= {"folds": self.folds, "groups": groups, "seed": self.seed}
            return ridge_cv(X, y, self.lams, **options)
        if groups is not None or self.rule == "1se":
            raise ValueError(
                'Leaving out one row at a time allows neither groups nor rule="1se". '
                "Give a number of folds, as in TunedRidge(folds=5)."
            )
        return ridge_loo(X, y, self.lams, **options)


class TunedLasso(_Tuned):
    """Minimize ‖y − θ₀ − Xθ‖² + λ·(ρ‖θ‖₁ + ½(1 − ρ)‖θ‖²), with λ chosen by `lasso_cv`.

    - `l1_ratio`: ρ, from 0 to 1. It is 1 for the lasso, and less for the elastic net.
    - `rule`: "min" takes the λ with the least error, and "1se" the largest within one standard
      error of it.

    `lams`, `intercept`, `standardize`, `folds` and `seed` are those of `lasso_cv`.

    >>> import numpy as np
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import PolynomialFeatures
    >>> from regbook.estimators import TunedLasso
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 3))
    >>> y = 3 * X[:, 0] * X[:, 2] + rng.normal(size=100)
    >>> model = make_pipeline(PolynomialFeatures(2), TunedLasso(rule="1se")).fit(X, y)
    >>> model[0].get_feature_names_out()[model[1].coef_ != 0].tolist()
    ['x0 x2']
    """

    def __init__(
        self,
        lams: ArrayLike | None = None,
        *,
        l1_ratio: float = 1.0,
        intercept: bool = True,
        standardize: bool = True,
        folds: Folds = 10,
        seed: Seed = 0,
        rule: Rule = "min",
    ) -> None:
        self.lams, self.intercept, self.standardize = lams, intercept, standardize
        self.l1_ratio, self.folds, self.seed, self.rule = l1_ratio, folds, seed, rule

    def _tune(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> Any:
        options = self.get_params(deep=False)
        del options["rule"]
        return lasso_cv(X, y, groups=groups, **options)


def _is_table(X: ArrayLike) -> bool:
    return hasattr(type(X), "columns")
