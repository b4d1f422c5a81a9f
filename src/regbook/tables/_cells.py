"""From columns of text to numbers, dates and truth values."""

import re
import unicodedata

import pandas as pd

GAP = re.compile(r"(?i)n/?a|nan|null|#n/a|#[a-z/0]+[!?]")
SIGN = re.compile(r"[$€£¥₹₩₽%]")
# Spaces and apostrophes can only separate thousands.
PADDING = re.compile(r"[\s'’](?=\d{3}(?!\d))|\s*[$€£¥₹₩₽%]\s*")
_NUMBER = r"(?i)[-+]?(?:(?=\{0}?\d)(?:\d*|[1-9]\d?\d?(?:\{1}\d\d)*(?:\{1}\d\d\d)+)(?:\{0}\d*)?"
_NUMBER += r"(?:e[-+]?\d+)?|inf(?:inity)?)"
NUMBERS = {".": re.compile(_NUMBER.format(".", ",")), ",": re.compile(_NUMBER.format(",", "."))}
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)"
DATE = re.compile(
    rf"(?i)(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|{YEAR_LAST}|\d\d?[-. ]+{MONTH}[- ](?:\d\d){{1,2}}"
    rf"|{MONTH} \d\d?,? \d{{4}})(?:[T, ]+\d\d?:\d\d.*)?"
)


def is_number(text: str) -> bool:
    """Tell whether text stands for a number, or for a gap among numbers."""
    return bool(GAP.fullmatch(text)) or any(n.fullmatch(_bare(text)) for n in NUMBERS.values())


def convert(
    cells: pd.DataFrame,
    missing: list[str],
    decimal: str | None,
    day_first: bool | None,
    separator: str | None,
) -> pd.DataFrame:
    """Give each column the type that fits all its cells. Any other column stays text."""
    texts = [column[~column.isin(["", *missing])] for _, column in cells.items()]
    # Each spelling is read once. It keeps the number of its first line, for messages.
    spellings = [text.drop_duplicates() for text in texts]
    spellings = [found[[not GAP.fullmatch(text) for text in found]] for found in spellings]
    readings = [_read_numbers(found) for found in spellings]
    decimal = decimal or _decimal_mark(spellings, readings, separator)
    gap_codes = pd.to_numeric(missing, errors="coerce")  # "-999" is also written -999.0

    columns = []
    for text, found, numbers in zip(texts, spellings, readings, strict=True):
        if decimal in numbers:
            values = numbers[decimal].mask(numbers[decimal].isin(gap_codes))
        elif found.str.lower().isin(["true", "false"]).all():
            values = (found.str.lower() == "true").astype("boolean")
        elif (values := _read_dates(found, day_first)) is None:
            found = text.drop_duplicates()
            values = found.map(lambda level: unicodedata.normalize("NFC", level))
        column = values.set_axis(found).reindex(text).set_axis(text.index).reindex(cells.index)
        columns.append(_plain_type(column))
    return pd.concat(columns, axis=1).reset_index(drop=True)


def _bare(text: str) -> str:
    return PADDING.sub("", text).replace("−", "-")


def _read_numbers(found: pd.Series) -> dict[str, pd.Series]:
    """Return a column's values under each decimal mark that fits all of it."""
    signs = set(SIGN.findall("".join(found)))
    if len(signs) > 1 or (signs == {"%"} and not found.str.endswith("%").all()):
        return {}
    texts, readings = [_bare(text) for text in found], {}
    for mark, other in (".,", ",."):
        if not all(map(NUMBERS[mark].fullmatch, texts)):
            continue
        plain = [text.replace(other, "").replace(mark, ".") for text in texts]
        values = pd.Series(map(float, plain), found.index, dtype=float, name=found.name)
        if signs == {"%"}:
            values /= 100
        elif all(text.isdecimal() for text in plain) and values.max() >= 2**53:
            return {}  # Codes this long would be rounded, and so merged.
        readings[mark] = values
    return readings


def _decimal_mark(
    spellings: list[pd.Series], readings: list[dict[str, pd.Series]], separator: str | None
) -> str:
    """1.490 can be read in two ways. A number elsewhere in the file, such as 2,5, settles it."""
    settled, doubts = {}, []
    for found, numbers in zip(spellings, readings, strict=True):
        if len(numbers) == 1:
            [mark] = numbers
            settled[mark] = found[found.str.contains("[.,]")]
        elif numbers and not numbers["."].equals(numbers[","]):
            doubts.append(found[numbers["."] != numbers[","]])
    if len(settled) == 1:
        return next(iter(settled))
    if settled:
        cause = f"{_place(settled['.'])} needs a decimal point, but {_place(settled[','])} a comma"
    else:
        if separator in (",", " "):  # Those who write decimal commas use other separators.
            doubts = [found for found in doubts if found.str.contains(",").any()]
        if not doubts:
            return "."
        cause = f"{_place(doubts[0])} may have a decimal mark, or a mark between thousands"
    raise ValueError(
        f"{cause}. Give decimal='.' if one and a half is written 1.5, or decimal=',' if it is 1,5."
    )


def _read_dates(found: pd.Series, day_first: bool | None) -> pd.Series | None:
    if not all(map(DATE.fullmatch, found)):
        return None
    parts = found.str.extract(f"^{YEAR_LAST}").dropna().astype(int)
    if len(parts):
        # A number above 12 is a day, unless it could be a year of two digits.
        fits = [order for order, month in ((True, 1), (False, 0)) if parts[month].max() <= 12]
        if day_first is None and len(fits) == 1 and parts[2].min() > 99:
            day_first = fits[0]
        if day_first is None and fits:
            raise ValueError(
                f"{_place(found.loc[parts.index])} is a date, and the column does not show whether "
                "the day or the month comes first. Give day_first=True or day_first=False."
            )
        if day_first not in fits or len(parts) < len(found):
            return None
    swap = bool(day_first) and len(parts) > 0
    dates = pd.to_datetime(found, format="mixed", dayfirst=swap, utc=True, errors="coerce")
    return dates.dt.tz_localize(None) if dates.notna().all() else None


def _plain_type(column: pd.Series) -> pd.Series:
    """Make integers of whole numbers, however written, so that an identifier shows as one."""
    if column.dtype != float or not (column.dropna().abs() < 2**53).all() or (column % 1).any():
        return column
    return column.astype("Int64" if column.hasnans else "int64")


def _place(found: pd.Series) -> str:
    return f"{found.iloc[0]!r} (line {found.index[0]}, column {found.name!r})"
