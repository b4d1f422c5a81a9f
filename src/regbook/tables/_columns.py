"""What can be wrong with one column. Each function returns the cause and the cure, or None."""

import re

import numpy as np
import pandas as pd

from regbook.tables._cells import DATE, MONTH
from regbook.tables._wording import count, drop, first, retype

NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
TIMES = {"datetime64", "datetime", "date", "period", "time", "timedelta64", "timedelta"}
IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|index|row|rownames)|.*[a-z]I[Dd]")
GAP_CODES = {-99, -999, -9999, -99999}
GAP_MARK = re.compile(r"(?i)[?.*_]*|nan|null|#n/a|#[a-z/0]+[!?]")
PART_OF_DATE = re.compile(rf"(?i)(19|20)\d\d[-/]\d\d|\d\d?/\d{{4}}|{MONTH}[- ]\d+|\d+:\d\d\b.*")
QUANTITY = re.compile(
    r"['(]?[-+−–]?(?:[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP|CHF|[<>≤≥~])?\s*[-+−–(]?"
    r"[.,]?\d(?:[\d.,]|[\s'’_]\d{3})*(?:[eE][-+]?\d+)?-?"
    r"\s*(?P<unit>[^-\d\s.,()][^\d()]{0,14}(?:(?<=m)[23])?)?\)?"
)


def holds_numbers(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) in NUMBERS


def column_problem(column: pd.Series, is_target: bool) -> str | None:
    """Return the first thing that stops a column, gaps aside, from being used as it is."""
    # pandas makes floats of integers with a gap. Other floats are taken at their word.
    restore = column.dtype == float and column.hasnans
    column = (column.convert_dtypes() if restore else column).dropna()
    kind = pd.api.types.infer_dtype(column)
    if kind in NUMBERS:
        return number_problem(column) or (None if is_target else _codes(column))
    if kind == "boolean" or (kind == "categorical" and not is_target):
        return None
    if kind in TIMES:
        return _times(column)
    if kind == "complex" or not all(map(pd.api.types.is_hashable, column)):
        return f"{column.name!r} holds neither real numbers nor text. Convert it to one of them."
    return _text_problem(column.astype(str).astype(object), is_target)


def number_problem(column: pd.Series, lowest_known: float = np.inf) -> str | None:
    """Find an infinity, or a −999 or the like that lies far below all the other values."""
    label, values = column.name, column.astype(float)
    if (infinite := np.isinf(values)).any():
        return f"{label!r} has an infinite value ({first(values, infinite)}). Find what made it."
    code = values.min()
    others = values[values > code]
    if code in GAP_CODES and lowest_known >= code / 2 and (others >= code / 2).all():
        return (
            f"{label!r} has {code:.0f} in {count((values == code).sum(), 'row')}, far below its "
            f"other values. If it marks a gap, give `read_table` missing=['{code:.0f}']. If it is "
            f"real, shift the column, which moves only the intercept: `table[{label!r}] += 1`."
        )
    return None


def _codes(column: pd.Series) -> str | None:
    """Find whole numbers that are no quantity."""
    label = column.name
    if IDENTIFIER.fullmatch(str(label).strip()) and (column.astype(float) % 1 == 0).all():
        return (
            f"{label!r} is named like an identifier, whose size means nothing. Drop it: "
            f"{drop(label)}. If it marks related rows, split by it. If it is a quantity, rename it."
        )
    if column.dtype.kind not in "iu":
        return None
    otherwise = f"If it is a quantity, say so: {retype(label, 'Float64')}."
    low, high = int(column.min()), int(column.max())
    if 19000101 <= low <= high <= 21001231:
        dates = pd.to_datetime(column.astype(str), format="%Y%m%d", errors="coerce")
        if dates.notna().all():
            return f"{_times(column)} {otherwise}"
    # A counter may have lost some rows, or have been shuffled.
    span = high - low + 1
    dense = span == len(column) or (span <= 1.5 * len(column) and column.is_monotonic_increasing)
    if len(column) >= 10 and dense and column.is_unique:
        return (
            f"{label!r} counts the rows, from {low} to {high}, like an identifier. "
            f"Drop it: {drop(label)}. {otherwise}"
        )
    return None


def _times(column: pd.Series) -> str:
    return (
        f"{column.name!r} holds dates or times, such as {str(column.iloc[0])!r}. Put a "
        "number in its place, such as the year or an age in days. If it only orders the rows, "
        f"split by it, or drop it: {drop(column.name)}."
    )


def _text_problem(cells: pd.Series, is_target: bool) -> str | None:
    label = cells.name
    otherwise = "" if is_target else f" If these are categories: {retype(label, 'category')}."
    levels = cells.drop_duplicates()
    is_gap = levels.map(lambda level: bool(GAP_MARK.fullmatch(level.strip())))
    # A spread of the values is enough to tell their kind.
    sample = [level.strip() for level in levels[~is_gap].iloc[:: len(levels) // 1000 + 1]]
    times = [level for level in sample if DATE.fullmatch(level) or PART_OF_DATE.fullmatch(level)]
    if len(times) > len(sample) / 2:
        return _times(cells) + otherwise
    if _are_quantities(sample):
        return _numbers_as_text(cells) + otherwise
    if is_target:
        return f"The target {label!r} holds text, such as {cells.iloc[0]!r}. Choose a number."
    if len(levels) > max(10, len(cells) / 2) or len(levels) == len(cells) >= 5:
        return (
            f"{label!r} has {len(levels):,} different values in {len(cells):,} rows, like an "
            f"identifier, which says nothing about a new row. Drop it: {drop(label)}.{otherwise}"
        )
    if is_gap.any():
        marks = levels[is_gap].tolist()
        return (
            f"{label!r} seems to mark gaps with text ({first(cells, cells.isin(marks))}). "
            f"If so, give `read_table` missing={marks}.{otherwise}"
        )
    folded = levels.str.split().str.join(" ").str.lower()
    if folded.duplicated().any():
        twins = levels[folded == folded[folded.duplicated()].iloc[0]].tolist()
        return f"{label!r} spells one value in several ways: {twins}. Use one.{otherwise}"
    return None


def _are_quantities(levels: list[str]) -> bool:
    """Quantities share a unit, or have none. Labels such as '1. Rented' and '2. Owned' do not."""
    units = [match["unit"] for level in levels if (match := QUANTITY.fullmatch(level))]
    return len(units) >= len(levels) / 2 and (None in units or len(set(units)) < len(units))


def _numbers_as_text(cells: pd.Series) -> str:
    if (words := ~cells.str.contains(r"\d")).any():
        return (
            f"{cells.name!r} holds numbers, but text in {words.sum():,} of its rows "
            f"({first(cells, words)}). If that marks a gap, give `read_table` "
            f"missing={cells[words].unique()[:5].tolist()}. If not, mend those cells."
        )
    odd = pd.to_numeric(cells, errors="coerce").isna()
    return (
        f"{cells.name!r} holds numbers as text ({first(cells, odd)}). Write them in the file as "
        "plain numbers, in one unit and with one decimal mark, and read it with `read_table`."
    )
