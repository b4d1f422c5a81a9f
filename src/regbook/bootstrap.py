"""The bootstrap: standard errors, estimates of prediction error, and selection frequencies.

A *replica* is n rows drawn with replacement from the n rows of the data. Wherever `replicas=` is
asked for, give a number of them to draw with `seed`, or your own, a list of row numbers for each.
A *method* is a function `method(X_train, y_train, X_new)`, as in `regbook.validation`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regbook.arrays import Indices, Matrix, Vector, as_floats, as_matrix, as_vector, check_data
from regbook.folds import Seed, training_rows
from regbook.methods import Method, PerCandidate, run_method
from regbook.scalars import check_count, check_level

__all__ = [
    "BiasVariance",
    "Bootstrap",
    "BootstrapErrors",
    "bias_variance",
    "bootstrap",
    "bootstrap_errors",
    "draw_replicas",
    "selection_frequencies",
]

Replicas = int | ArrayLike


def draw_replicas(n: int, count: int, seed: Seed = 0) -> Indices:
    """Draw `count` replicas, one to a row: each is n numbers from 0, …, n − 1, with replacement.

    >>> from regbook.bootstrap import draw_replicas
    >>> draw_replicas(n=5, count=3).shape
    (3, 5)
    """
    shape = check_count(count, "count"), check_count(n, "n")
    return np.random.default_rng(seed).integers(n, size=shape)


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """A statistic, and how it varies over replicas. It may be one number or an array.

    - `estimate`: its value on the data.
    - `values`: its value on each replica, along the first axis.
    - `se`: the standard deviation of `values`, with divisor B − 1 for B replicas.
    - `bias`: the mean of `values`, minus `estimate`.

    >>> import numpy as np
    >>> from regbook.bootstrap import bootstrap
    >>> bootstrap(np.mean, [0, 1], replicas=1000).interval(0.9).tolist()
    [0.0, 1.0]
    """

    estimate: NDArray[np.float64]
    values: NDArray[np.float64]
    se: NDArray[np.float64]
    bias: NDArray[np.float64]

    def interval(self, level: float = 0.95) -> NDArray[np.float64]:
        """Return the percentile interval (low, high), which holds the middle `level` of `values`.

        Its coverage is approximate, and is poor for a biased statistic such as a penalized fit.
        """
        level = check_level(level)
        return np.quantile(self.values, [(1 - level) / 2, (1 + level) / 2], axis=0)


def bootstrap(
    statistic: Callable[..., ArrayLike], *data: ArrayLike, replicas: Replicas = 200, seed: Seed = 0
) -> Bootstrap:
    """Estimate the standard error of `statistic(*data)` as its standard deviation over replicas.

    `data` is one array or several, such as X and y, whose rows are resampled together. The
    statistic gets them as NumPy arrays. The method is Efron's (1979).

    >>> import numpy as np
    >>> from regbook.bootstrap import bootstrap
    >>> result = bootstrap(np.mean, [-1, 1] * 50, replicas=2000)
    >>> round(float(result.se), 1)
    0.1
    """
    arrays = [as_floats(array, f"data[{i}]") for i, array in enumerate(data)]
    if len({array.shape[:1] for array in arrays}) != 1 or arrays[0].ndim == 0:
        raise ValueError(
            f"data has arrays of shapes {[array.shape for array in arrays]}. "
            "Give one array or more, all with the same number of rows."
        )

    def evaluate(rows: Indices) -> NDArray[np.float64]:
        return as_floats(statistic(*(array[rows] for array in arrays)), "The statistic").copy()

    n = len(arrays[0])
    estimate = evaluate(np.arange(n))
    results = [evaluate(rows) for rows in _each_replica(replicas, n, seed)]
    if any(result.shape != estimate.shape for result in results):
        raise ValueError("The statistic changes shape between replicas. Give it one fixed shape.")
    values = np.array(results)
    return Bootstrap(
        estimate[()], values, values.std(axis=0, ddof=1), values.mean(axis=0) - estimate
    )


@dataclass(frozen=True, eq=False)
class BootstrapErrors:
    """Four estimates of mean squared prediction error, each with an entry for each candidate.

    - `apparent`: the training error of the fit to all rows. It is optimistic.
    - `naive`: the error on all rows of a replica's fit, averaged over replicas. Those fits have
      seen most of the rows that they are scored on.
    - `leave_one_out`: each row's error over the replicas that lack it, averaged over the rows that
      some replica lacks. It is pessimistic, as a replica has only about 63% of the distinct rows.
    - `point632`: 0.368·`apparent` + 0.632·`leave_one_out`. Do not trust it for a fit that
      interpolates, whose apparent error is 0.

    >>> from regbook.bootstrap import bootstrap_errors
    >>> def guess_0_or_1(X, y, X_new):
    ...     return [[0] * len(X_new), [1] * len(X_new)]
    >>> bootstrap_errors(guess_0_or_1, [1, 2, 3], [3, 3, 3]).apparent
    array([9., 4.])
    """

    apparent: PerCandidate
    naive: PerCandidate
    leave_one_out: PerCandidate
    point632: PerCandidate


def bootstrap_errors(
    method: Method, X: ArrayLike, y: ArrayLike, *, replicas: Replicas = 200, seed: Seed = 0
) -> BootstrapErrors:
    """Estimate a method's mean of (y − ŷ)² on new data, by fitting replicas and scoring the rows.

    `method(X_train, y_train, X_new)` returns predictions, or a row of them for each candidate.
    The estimates are those of Efron (1983) and of Efron and Tibshirani (1997).

    >>> import numpy as np
    >>> from regbook.bootstrap import bootstrap_errors
    >>> def mean_alone(X, y, X_new):
    ...     return np.full(len(X_new), y.mean())
    >>> errors = bootstrap_errors(mean_alone, range(10), range(10))
    >>> bool(errors.apparent < errors.point632 < errors.leave_one_out)
    True
    """
    X, y = check_data(X, y)
    fitted = run_method(method, X, y, X)
    all_rows, absent_sum, absences = [], np.zeros(fitted.shape), np.zeros(len(y))
    for rows in _each_replica(replicas, len(y), seed):
        errors = (y - run_method(method, X[rows], y[rows], X, like=fitted)) ** 2
        all_rows.append(errors.mean(axis=-1))
        absent = training_rows(len(y), held_out=rows)
        absent_sum[..., absent] += errors[..., absent]
        absences[absent] += 1
    scored = absences > 0
    if not scored.any():
        raise ValueError("Every replica holds every row. Use more replicas, or more rows.")
    apparent = np.mean((y - fitted) ** 2, axis=-1)
    leave_one_out = np.mean(absent_sum[..., scored] / absences[scored], axis=-1)
    return BootstrapErrors(
        apparent, np.mean(all_rows, axis=0), leave_one_out, 0.368 * apparent + 0.632 * leave_one_out
    )


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """Test error split in two, `error` = `bias_squared` + `variance`, for each candidate.

    - `error`: the mean of (y − ŷ)² over test rows and replicas.
    - `bias_squared`: the mean of (y − ȳ*)², where ȳ* is a row's average prediction over replicas.
      If the test responses are noisy, this includes their noise variance σ².
    - `variance`: the mean of (ŷ − ȳ*)².

    >>> from regbook.bootstrap import bias_variance
    >>> def guess_0_or_1(X, y, X_new):
    ...     return [[0] * len(X_new), [1] * len(X_new)]
    >>> parts = bias_variance(guess_0_or_1, [1, 2], [3, 3], [5], [3])
    >>> parts.bias_squared, parts.variance
    (array([9., 4.]), array([0., 0.]))
    """

    error: PerCandidate
    bias_squared: PerCandidate
    variance: PerCandidate


def bias_variance(
    method: Method,
    X: ArrayLike,
    y: ArrayLike,
    X_test: ArrayLike,
    y_test: ArrayLike,
    *,
    replicas: Replicas = 200,
    seed: Seed = 0,
) -> BiasVariance:
    """Split the mean of (y_test − ŷ)² into bias² and variance, with replicas as the training sets.

    `method` is as in `bootstrap_errors`. Replicas repeat rows, so their fits vary more than fits to
    fresh data would, and far more when the number of coefficients nears 0.632·n.

    >>> import numpy as np
    >>> from regbook.bootstrap import bias_variance
    >>> def mean_alone(X, y, X_new):
    ...     return np.full(len(X_new), y.mean())
    >>> parts = bias_variance(mean_alone, [0, 1], [0, 2], [0], [4], replicas=[[0, 0], [1, 1]])
    >>> float(parts.bias_squared), float(parts.variance)
    (9.0, 1.0)
    """
    X, y = check_data(X, y)
    X_test, y_test = as_matrix(X_test, "X_test", X.shape[1]), as_vector(y_test, "y_test")
    if len(X_test) != len(y_test):
        raise ValueError(
            f"X_test has {len(X_test)} rows, but y_test has {len(y_test)}. Give them the same rows."
        )
    # Welford's running mean and scatter, so that no replica's predictions need be kept.
    each = _each_replica(replicas, len(y), seed)
    first = next(each)
    average = run_method(method, X[first], y[first], X_test)
    scatter, count = np.zeros(average.shape), 1
    for count, rows in enumerate(each, start=2):
        step = run_method(method, X[rows], y[rows], X_test, like=average) - average
        average += step / count
        scatter += step**2 * (count - 1) / count
    bias_squared = np.mean((y_test - average) ** 2, axis=-1)
    variance = scatter.mean(axis=-1) / count
    return BiasVariance(bias_squared + variance, bias_squared, variance)


def selection_frequencies(
    fit: Callable[[Matrix, Vector], ArrayLike],
    X: ArrayLike,
    y: ArrayLike,
    *,
    replicas: Replicas = 200,
    seed: Seed = 0,
) -> NDArray[np.float64]:
    """Return the fraction of replicas in which each coefficient is not zero.

    `fit(X, y)` returns coefficients, such as a lasso path's `coefs`; the result has their shape.

    >>> from regbook.bootstrap import selection_frequencies
    >>> def fit(X, y):
    ...     return [1.5, 0, y.max()]
    >>> selection_frequencies(fit, [1, 2], [0, 1], replicas=[[0, 0], [0, 1]]).tolist()
    [1.0, 0.0, 0.5]
    """
    coefs = bootstrap(fit, *check_data(X, y), replicas=replicas, seed=seed).values
    return np.asarray(np.mean(coefs != 0, axis=0))


def _each_replica(replicas: Replicas, n: int, seed: Seed) -> Iterator[Indices]:
    """Yield each replica's rows in turn, so that many replicas of many rows take little memory."""
    if not np.iterable(replicas):
        rng = np.random.default_rng(seed)
        for _ in range(check_count(np.asarray(replicas).item(), "replicas", least=2)):
            yield draw_replicas(n, 1, rng)[0]
        return
    rows = as_floats(replicas, "replicas")
    if rows.ndim != 2 or len(rows) < 2 or not np.isin(rows, np.arange(n)).all():
        raise ValueError(
            f"replicas must be a number, or at least 2 lists of rows from 0 to {n - 1}."
        )
    yield from rows.astype(np.intp)
