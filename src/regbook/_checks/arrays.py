"""Array types, and the checks that input passes once, where it enters the package."""

from decimal import Decimal
from numbers import Real
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from regbook._checks.labels import Columns, check_indexes, columns_of, index_of, match_columns
from regbook._checks.limits import MAX_LAMS, check_size

__all__ = [
    "Indices",
    "Matrix",
    "Vector",
    "as_floats",
    "as_matrix",
    "as_vector",
    "check_data",
    "check_lams",
]

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Indices = NDArray[np.intp]

_CURE_FOR_GAPS = (
    "Give the true values. If you fill them in instead, learn the fill from training rows alone; "
    "if you leave rows out, the result describes only the others."
)


def as_floats(values: ArrayLike, name: str, cure: str = _CURE_FOR_GAPS) -> NDArray[np.float64]:
    """Return `values` as an array of finite floats, or raise a `ValueError` that says why not.

    `name` is what the message calls them, and `cure` what it advises for NaN or infinity. The
    result may share memory with `values`, so never write to it.

    >>> from regbook._checks.arrays import as_floats
    >>> as_floats([1, 2], "y")
    array([1., 2.])
    """
    array = _convert(values, name)
    _check_finite(array, values, name, cure)
    return array


def as_matrix(
    values: ArrayLike, name: str = "X", columns: int | None = None, names: Columns = None
) -> Matrix:
    """Return `values` as a matrix of finite floats; a flat list is one column.

    If `columns` is given, the matrix must have that many. If `names` is a fit's
    `columns_of(X)`, a table must have just those columns, and they are put in that order.

    >>> from regbook._checks.arrays import as_matrix
    >>> as_matrix([1, 2, 3]).shape
    (3, 1)
    """
    array = as_floats(match_columns(values, names, name), name)
    matrix = _with_columns(array, name)
    if columns is not None and matrix.shape[1] != columns:
        raise ValueError(
            f"{name} has shape {array.shape}, but the fit has {columns} columns. "
            f"Give it the same columns; a single row has shape (1, {columns})."
        )
    return matrix


def as_vector(values: ArrayLike, name: str = "y", rows: int | None = None) -> Vector:
    """Return `values` as a vector of finite floats; a single column is flattened.

    If `rows` is given, the vector must have one entry for each of that many rows of X.

    >>> from regbook._checks.arrays import as_vector
    >>> as_vector([[1], [2]])
    array([1., 2.])
    """
    array = as_floats(values, name)
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} has shape {array.shape}. Give it one number for each row.")
    if rows is not None and len(array) != rows:
        raise ValueError(
            f"X has {rows} rows, but {name} has {len(array)}. Give them the same rows."
        )
    return array.reshape(-1)


def check_data(X: ArrayLike, y: ArrayLike, **others: Any) -> tuple[Matrix, Vector]:
    """Return X as a matrix and y as a vector, finite and with the same rows.

    Their indexes must agree, with each other and with those of any `others`, such as `weights=`.

    >>> from regbook._checks.arrays import check_data
    >>> X, y = check_data([[1, 2], [3, 4]], [5, 6])
    >>> X.shape, y.shape
    ((2, 2), (2,))
    """
    check_indexes(X=X, y=y, **others)
    columns_of(X)  # refuses a repeated name
    array = _convert(X, "X")
    matrix = _with_columns(array, "X")
    # One pass over X serves both checks, as a NaN or an infinity shows in its column's sum.
    squares = np.einsum("ij,ij->j", matrix, matrix)
    if not np.isfinite(squares).all():
        _check_finite(array, X, "X", _CURE_FOR_GAPS)
    vector = as_vector(y, "y", rows=len(matrix))
    _check_range(matrix, squares, "Column {} of X")
    _check_range(vector[:, None], np.einsum("i,i", vector, vector).reshape(1), "y")
    return matrix, vector


def check_lams(lams: ArrayLike) -> Vector:
    """Return one penalty λ ≥ 0, or a list of them, as a new vector in the same order.

    >>> from regbook._checks.arrays import check_lams
    >>> check_lams(0.5)
    array([0.5])
    """
    check_size(length_hint(lams), "penalties in lams", "Use a coarser grid.", MAX_LAMS)
    array = np.atleast_1d(as_floats(lams, "lams", "Give finite penalties."))
    if array.ndim != 1:
        raise ValueError(f"lams has shape {array.shape}. Give one number or a flat list of them.")
    if array.min() < 0:
        raise ValueError(f"lams has the negative value {array.min():g}. Every λ must be 0 or more.")
    return array.copy()


def _convert(values: Any, name: str) -> NDArray[np.float64]:
    """Return `values` as floats, with NaN for each gap."""
    # Left to itself, pandas turns a mix of numbers and booleans into slow Python objects.
    if index_of(values) is not None:
        dtypes = list(values.dtypes) if values.ndim == 2 else [values.dtype]
        if all(dtype.kind in "biuf" for dtype in dtypes):
            nullable = not all(isinstance(dtype, np.dtype) for dtype in dtypes)
            values = values.astype(np.float64) if nullable else values.to_numpy(np.float64)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} has rows of different lengths. Make them equal.") from error
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}. Give it some values.")
    if array.dtype.kind in "OUS":
        array = _from_objects(values, name)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} holds values of type {array.dtype}. Convert it to real numbers.")
    array = array.astype(np.float64, copy=False)
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    return array


def _check_finite(array: NDArray[np.float64], values: ArrayLike, name: str, cure: str) -> None:
    """Refuse NaN and infinity in `array`, and say where they are in the original `values`."""
    if not np.isfinite(array).all():
        missing = np.isnan(array)
        kind, bad = ("missing", missing) if missing.any() else ("infinite", np.isinf(array))
        raise ValueError(f"{name} has {_count(bad, kind)} (first at {_place(bad, values)}). {cure}")


def _with_columns(array: NDArray[np.float64], name: str) -> Matrix:
    if array.ndim not in (1, 2):
        raise ValueError(
            f"{name} has shape {array.shape}. "
            "Give it a row for each observation and a column for each feature."
        )
    return array.reshape(len(array), -1)


def _check_range(matrix: Matrix, squares: Vector, name: str) -> None:
    """Refuse columns whose sums of squares would come near to overflow or underflow."""
    for j in np.flatnonzero((squares < 1e-240) | (squares > 1e240)):
        if matrix[:, j].any():
            raise ValueError(
                f"{name.format(j)} has values of size {np.abs(matrix[:, j]).max():.0e}, too "
                "extreme to square safely. Change its units, to a size from 1e-100 to 1e100."
            )


def _from_objects(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """Convert Python objects to floats, with NaN for each kind of gap."""
    cells = np.asarray(values, dtype=object)
    if cells.ndim == 0:
        raise ValueError(
            f"{name} is of type {type(values).__name__}. "
            "Give a dense array, a list or a pandas table of numbers."
        )
    if hasattr(values, "isna"):  # pandas has gap markers of its own
        cells = np.where(np.asarray(values.isna()), np.nan, cells)
    is_number = np.vectorize(lambda cell: isinstance(cell, Real | Decimal | np.bool_ | None))
    bad = ~is_number(cells)
    if bad.any():
        # In a column of numbers read as text, point at the entry that caused it.
        culprits = bad & ~np.vectorize(_reads_as_number)(cells)
        bad = culprits if culprits.any() else bad
        raise ValueError(
            f"{name} has {_count(bad, 'text or other non-numeric')} "
            f"(first {cells[bad][0]!r} at {_place(bad, values)}). "
            "Correct any that should be numbers. For a table with categories, use regbook.design."
        )
    return cells.astype(np.float64)


def _reads_as_number(cell: Any) -> bool:
    try:
        float(cell)
    except (TypeError, ValueError):
        return False
    return True


def _count(bad: NDArray[np.bool_], kind: str) -> str:
    count = np.count_nonzero(bad)
    return f"{count} {kind} value{'' if count == 1 else 's'}"


def _place(bad: NDArray[np.bool_], values: ArrayLike) -> str:
    """Name the first flagged entry, by its column's label if it has one."""
    row, *rest = np.argwhere(np.atleast_1d(bad))[0].tolist()
    if rest:
        labels = getattr(values, "columns", range(bad.shape[1]))
        return f"row {row}, column {labels[rest[0]]!r}"
    label = getattr(values, "name", None)
    return f"row {row}" if label is None else f"row {row} of {label!r}"
