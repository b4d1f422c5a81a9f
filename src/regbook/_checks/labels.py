"""The labels of tables: columns are matched by name, and indexes must agree.

An array has no labels, so it is matched by position. A fit keeps `columns_of(X)`, and passes its
new rows through `match_columns`.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["Columns", "check_indexes", "columns_of", "index_of", "match_columns"]

Columns = tuple[Hashable, ...] | None


def columns_of(table: Any, name: str = "X") -> Columns:
    """Return the names of a table's columns, or None for an array. A named series is one column.

    >>> import pandas as pd
    >>> from regbook._checks.labels import columns_of
    >>> columns_of(pd.DataFrame({"a": [1], "b": [2]})), columns_of([[1, 2]])
    (('a', 'b'), None)
    """
    # Ask the type, since pandas also answers with a column or a row of that name.
    if hasattr(type(table), "column_names"):  # Arrow, whose `columns` are the values
        columns = tuple(table.column_names)
    elif hasattr(type(table), "columns"):
        columns = tuple(table.columns)
    else:
        return None if index_of(table) is None or table.name is None else (table.name,)
    if repeated := [label for label, count in Counter(columns).items() if count > 1]:
        raise ValueError(
            f"{name} has more than one column named {_listed(repeated)}. "
            "Give each column a name of its own."
        )
    return columns


def match_columns(table: ArrayLike, columns: Columns, name: str = "X") -> ArrayLike:
    """Return a table with its columns in the order of a fit's `columns`, which must be the same.

    If either side has no names, `table` is returned as it is.

    >>> import pandas as pd
    >>> from regbook._checks.labels import match_columns
    >>> match_columns(pd.DataFrame({"b": [2], "a": [1]}), ("a", "b")).to_numpy()
    array([[1, 2]])
    """
    if columns is None or (given := columns_of(table, name)) is None or given == columns:
        return table
    known, places = set(columns), {label: j for j, label in enumerate(given)}
    faults = []
    if missing := [label for label in columns if label not in places]:
        faults.append(f"lacks the fit's column {_listed(missing)}")
    if unknown := [label for label in given if label not in known]:
        faults.append(f"has the unknown column {_listed(unknown)}")
    if faults:
        row = " A series is one column; for one row, use table.iloc[[i]]."
        raise ValueError(
            f"{name} {', and '.join(faults)}. Give it just the columns of the fit, in any order: "
            f"{_listed(columns)}.{row if np.ndim(table) == 1 else ''}"
        )
    order = [places[label] for label in columns]
    return table.iloc[:, order] if hasattr(table, "iloc") else np.asarray(table)[:, order]


def index_of(values: Any) -> Any:
    """Return the index of a pandas table or series, and None for anything else.

    >>> from regbook._checks.labels import index_of
    >>> index_of([1, 2]) is None
    True
    """
    return values.index if hasattr(type(values), "iloc") else None


def check_indexes(**arguments: Any) -> None:
    """Refuse arguments that describe the same rows, if those with an index do not all agree.

    Each keyword is what the message calls that argument. Arrays and None are passed over.

    >>> import pandas as pd
    >>> from regbook._checks.labels import check_indexes
    >>> check_indexes(X=pd.DataFrame({"a": [1, 2]}), y=pd.Series([3, 4]), weights=None)
    """
    labeled = [(name, index_of(values)) for name, values in arguments.items()]
    labeled = [(name, index) for name, index in labeled if index is not None]
    for name, index in labeled[1:]:
        first, wanted = labeled[0]
        if index.equals(wanted):
            continue
        if len(index) != len(wanted):
            fault = f"{first} has {len(wanted)} rows, but {name} has {len(index)}"
        elif (row := _first_difference(wanted, index)) is None:
            continue  # the same labels, in two types of index
        else:
            a, b = (labels[row : row + 1].tolist()[0] for labels in (wanted, index))
            fault = f"row {row} has the label {a!r} in {first}, but {b!r} in {name}"
        cure = "Take both from one table, after any sorting or filtering."
        # Only between two orders of the same labels does `loc` neither drop nor repeat a row.
        if len(index) == len(wanted) and index.is_unique and set(index) == set(wanted):
            cure += f" Or, if equal labels mark the same row, use {name}.loc[{first}.index]."
        raise ValueError(f"The index of {name} differs from that of {first}: {fault}. {cure}")


def _first_difference(left: Any, right: Any) -> int | None:
    pairs = enumerate(zip(left, right, strict=True))
    # Compare sets, since `pd.NA != 1` is neither true nor false.
    return next((row for row, (a, b) in pairs if {a} != {b}), None)


def _listed(labels: Sequence[Hashable]) -> str:
    more = f" and {len(labels) - 10} more" if len(labels) > 10 else ""
    return ", ".join(map(repr, labels[:10])) + more
