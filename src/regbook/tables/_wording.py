"""How a table's problems are worded."""

from collections.abc import Hashable, Iterable

import pandas as pd


def refuse(problems: Iterable[str | None]) -> None:
    """Raise one `ValueError` that lists the problems, if there are any."""
    if found := [f"- {problem}" for problem in problems if problem]:
        heading = f"The table has {count(len(found), 'problem')}."
        raise ValueError("\n".join([heading, *found]))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first(column: pd.Series, flagged: pd.Series) -> str:
    """Point at the first flagged cell of a column."""
    row = flagged.to_numpy(dtype=bool).argmax()
    return f"first {column.astype(object).iloc[row]!r} in row {column.index[row]}"


def drop(label: Hashable) -> str:
    return f"`table = table.drop(columns=[{label!r}])`"


def retype(label: Hashable, dtype: str) -> str:
    return f"`table = table.astype({{{label!r}: {dtype!r}}})`"
