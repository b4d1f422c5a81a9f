"""Running a *method*, `method(X_train, y_train, X_new)`, for cross-validation or the bootstrap."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regbook._checks.arrays import Matrix, Vector, as_floats

__all__ = ["Method", "PerCandidate", "run_method"]

Method = Callable[[Matrix, Vector, Matrix], ArrayLike]
# One number for a single method, or a vector with an entry for each candidate.
PerCandidate = NDArray[np.float64]


def run_method(
    method: Method, X: Matrix, y: Vector, X_new: Matrix, like: NDArray[np.float64] | None = None
) -> NDArray[np.float64]:
    """Return `method(X, y, X_new)`, checked to predict a finite number for each new row.

    Several candidates get a row of predictions each. If `like` is an earlier result, this one must
    have as many. The method works on copies, so it may change its arguments.

    >>> import numpy as np
    >>> from regbook._checks.methods import run_method
    >>> X, y = np.eye(2), np.array([1.0, 3.0])
    >>> run_method(lambda X, y, X_new: X_new @ y, X, y, X)
    array([1., 3.])
    """
    result = method(X.copy(), y.copy(), X_new.copy())
    predictions = as_floats(result, "The method's result", "Make it predict every row.")
    if predictions.ndim not in (1, 2) or predictions.shape[-1] != len(X_new):
        raise ValueError(
            f"The method's result has shape {predictions.shape}, for {len(X_new)} new rows. "
            "Return a flat list of predictions, or a row of them for each candidate."
        )
    if like is not None and predictions.shape[:-1] != like.shape[:-1]:
        raise ValueError(
            f"The method gave {like[..., 0].size} candidates once, and {predictions[..., 0].size} "
            "later. Use the same candidates every time, such as one fixed grid of λ."
        )
    return predictions.copy()
