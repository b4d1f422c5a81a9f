"""The checks of a whole table, and of new rows."""

import re
from collections.abc import Hashable, Iterator
from difflib import get_close_matches

import numpy as np
import pandas as pd

from regbook._checks.labels import columns_of
from regbook.tables._columns import column_problem, holds_numbers, number_problem
from regbook.tables._encoding import Layout
from regbook.tables._wording import count, drop, first, refuse

SUMMARY = re.compile(r"(?i)(grand )?(totals?|sum|average|mean):?")
SHIFTED = (
    "If pandas read the file, a separator at the end of each line may have moved every name along, "
    "so use `read_table`. If the other columns hold the right values, drop it"
)


def check_table(table: pd.DataFrame, target: Hashable, drop_incomplete: bool) -> None:
    """Raise a `ValueError` that lists what stops the table from being used as it is."""
    _check_frame(table)
    if not pd.api.types.is_hashable(target):
        raise ValueError(f"target is of type {type(target).__name__}. Give one column's name.")
    if table.shape[1] == 1:
        raise ValueError(
            f"The table has one column, {str(table.columns[0])[:60]!r}, and needs a target and a "
            "feature. If its file is separated by semicolons or tabs, read it with `read_table`."
        )
    refuse([_absent(table, target, "target")])
    refuse(_totals(table.dropna(how="all")))
    problems = {
        label: _spare(table, label) or column_problem(column, label == target)
        for label, column in table.items()
    }
    sound = table[[label for label, problem in problems.items() if not problem or label == target]]
    refuse([*problems.values(), _gaps(sound, target, drop_incomplete)])


def check_new_rows(table: pd.DataFrame, layout: Layout) -> None:
    """Raise a `ValueError` that lists what stops new rows from taking a design's layout."""
    _check_frame(table)
    refuse(_absent(table, label, "feature") for label in layout.widths)
    refuse(_new_value_problem(table[label], layout) for label in layout.widths)


def _check_frame(table: pd.DataFrame) -> None:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"table is of type {type(table).__name__}. Give a pandas table.")
    if table.empty:
        raise ValueError(f"The table is empty: its shape is {table.shape}. Give it some values.")
    if table.columns.nlevels > 1:
        refuse([f"The names have several levels, as in {table.columns[0]}. Give each column one."])
    columns_of(table, "The table")  # Refuses a name that is used twice.


def _absent(table: pd.DataFrame, label: Hashable, role: str) -> str | None:
    if label in table.columns:
        return None
    names = {str(name).strip().lower(): name for name in table.columns}
    [nearest] = get_close_matches(str(label).strip().lower(), names, n=1, cutoff=0)
    return (
        f"The {role} {label!r} is not among the columns, which begin {table.columns[:9].tolist()}. "
        f"The nearest is {names[nearest]!r}, but names must match exactly."
    )


def _totals(table: pd.DataFrame) -> Iterator[str]:
    if len(table) < 6:
        return
    numeric = table.loc[:, [holds_numbers(column) for _, column in table.items()]]
    numbers = np.nan_to_num(numeric.to_numpy(dtype=float, na_value=np.nan).T, posinf=0, neginf=0)
    for row, place, rest in ((-1, "last", ":-1"), (0, "first", "1:")):
        # A row of totals makes up half of each column's sum.
        filled = numbers[(numbers[:, row] != 0) & (np.count_nonzero(numbers, axis=1) > 4)]
        summed = np.isclose(2 * filled[:, row], filled.sum(axis=1), rtol=1e-4, atol=0)
        labelled = any(
            SUMMARY.fullmatch(str(cell)) and table[label].isin([cell]).sum() == 1
            for label, cell in table.iloc[row].items()
        )
        if labelled or summed.sum() > len(summed) / 2:
            yield (
                f"The {place} row seems to hold totals or averages of the others. Drop it: "
                f"`table = table.iloc[{rest}]`. If it is an observation, move it among the rest."
            )


def _spare(table: pd.DataFrame, label: Hashable) -> str | None:
    """Find a column that is empty, or that had to be given a name."""
    if table[label].isna().all():
        cure = SHIFTED if label == table.columns[-1] else "Drop it"
        return f"{label!r} is empty. {cure}: {drop(label)}."
    stem, _, suffix = str(label).rpartition(".")
    if re.fullmatch(r"Unnamed: \d+|\s*", str(label)) or (suffix == "1" and stem in table.columns):
        return (
            f"{label!r} had no name of its own in the file, like saved row labels or a copy. "
            f"Drop it: {drop(label)}. If it is a feature, rename it."
        )
    return None


def _missing(column: pd.Series) -> str:
    return (
        f"{column.name!r} has {count(column.isna().sum(), 'missing value')} "
        f"(first in row {column.isna().idxmax()})"
    )


def _gaps(table: pd.DataFrame, target: Hashable, drop_incomplete: bool) -> str | None:
    known, left = table[table[target].notna()], len(table.dropna())
    if left < len(known) / 2:
        worst = known.isna().sum().idxmax()
        return (
            f"{_missing(table[worst])}, and only {left:,} of {len(table):,} rows are complete. "
            f"To keep the rows, drop that column: {drop(worst)}."
        )
    if drop_incomplete or left == len(table):
        return None
    causes = "; ".join(_missing(column) for _, column in table.items() if column.hasnans)
    return f"{causes}. To use the {left:,} complete rows, give `design` drop_incomplete=True."


def _new_value_problem(column: pd.Series, layout: Layout) -> str | None:
    label = column.name
    if column.hasnans:
        return f"{_missing(column)}. A prediction needs a value for every feature."
    if label in layout.levels:
        levels = layout.levels[label]
        unseen = pd.Series(levels.get_indexer(column.astype(object)) < 0)
        if not unseen.any():
            return None
        return (
            f"{label!r} has an unseen level, with no coefficient ({first(column, unseen)}). "
            f"Check its spelling against the design's levels, which begin {levels[:20].tolist()}."
        )
    if holds_numbers(column):
        return number_problem(column, layout.lowest[label])
    odd = pd.to_numeric(column.astype(str), errors="coerce").isna()
    return f"{label!r} must hold numbers, as in the design, and does not ({first(column, odd)})."
