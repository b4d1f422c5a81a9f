"""From a file to the fields of its lines, as text."""

import csv
import io
import math
import re
import tempfile
from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path

import charset_normalizer
import duckdb
from python_calamine import CalamineError, CalamineWorkbook

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# A table has too few words to tell legacy encodings apart, so only the commonest is tried.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

Lines = dict[int, list[str]]  # The fields of each line that has any, by its number in the file.


def find(path: str | PathLike[str], max_megabytes: float) -> Path:
    file = Path(path).expanduser()
    if not file.is_file():
        above = Path("..", file.name)
        cure = (
            f"It is one folder up: give {above.as_posix()!r}" if above.is_file() else "Put it there"
        )
        raise FileNotFoundError(f"There is no {file.name!r} in {file.resolve().parent}. {cure}.")
    if (size := file.stat().st_size / 1e6) > max_megabytes:
        raise ValueError(
            f"{file.name} has {size:,.1f} MB, past the limit of {max_megabytes:g}. Reading takes "
            f"about 20 times as much memory. If you have that, give max_megabytes={int(size) + 1}."
        )
    return file


def read_sheet(file: Path, sheet: str | None, skipped: set[int], decimal: str) -> Lines:
    try:
        with CalamineWorkbook.from_path(file) as workbook:
            load = partial(workbook.get_sheet_by_name, load_merged_cells=False)
            sheets = {name: load(name) for name in workbook.sheet_names}
    except CalamineError as error:
        cure = "Open it in a spreadsheet program, and save it again without a password."
        raise ValueError(f"{file.name} cannot be read as a workbook ({error}). {cure}") from None
    filled = [name for name in sheets if sheets[name].width > 1] or list(sheets)[:1]
    if sheet is None and len(filled) == 1:
        sheet = filled[0]
    if sheet not in sheets:
        raise ValueError(f"{file.name} has the sheets {filled}. Choose one: sheet={filled[0]!r}.")

    def as_text(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", decimal)
        return str(cell)

    rows = sheets[sheet].to_python(skip_empty_area=False)
    return _filled(((n, map(as_text, row)) for n, row in enumerate(rows, 1) if n not in skipped))


def read_text(
    file: Path, encoding: str | None, separator: str | None, skipped: set[int]
) -> tuple[Lines, str]:
    """Return the lines, and the separator of their fields."""
    source = io.StringIO(_decode(file, encoding), newline=None)
    texts = ["\n" if number in skipped else text for number, text in enumerate(source, 1)]
    separator = separator or _find_separator(texts)
    if len(separator) != 1:
        raise ValueError(f"separator is {separator!r}. Give one character, such as ';'.")
    if separator == " ":
        texts = [text.replace("\t", " ").strip() + "\n" for text in texts]
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = [], 1
    try:
        for fields in reader:
            rows.append((start, fields))
            start = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"Line {start} has a quotation mark that does not close at the end of its field. Mend "
            f"it in the file or, if {separator!r} does not separate the fields, give separator=."
        ) from None
    return _filled(rows), separator


def _decode(file: Path, encoding: str | None) -> str:
    raw = file.read_bytes()
    if encoding is not None:
        return raw.decode(encoding).removeprefix("\ufeff").replace("\0", "")
    matches = charset_normalizer.from_bytes(raw, cp_isolation=ENCODINGS, threshold=math.inf)
    # Bytes are not valid Unicode by accident, however odd the text looks.
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if not match or "\0" in str(match) or (match.encoding == "cp1252" and match.chaos > 0.2):
        raise ValueError(
            f"{file.name} does not look like Unicode or Western European text. Save it as "
            "'CSV UTF-8' or as .xlsx, or name its encoding, as in encoding='cp1251'."
        )
    return str(match)


def _find_separator(texts: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        sample = Path(folder, "sample.csv")
        # A title with no separator would make the file look like one column.
        telling = [text for text in texts if re.search(r"[,;|\t]", text)]
        sample.write_text("".join(telling), encoding="utf-8")
        query = "SELECT Delimiter FROM sniff_csv(?, all_varchar = true, ignore_errors = true)"
        return str(database.execute(query, [str(sample)]).fetchall()[0][0])


def _filled(rows: Iterable[tuple[int, Iterable[str]]]) -> Lines:
    stripped = ((number, [field.strip() for field in fields]) for number, fields in rows)
    return {number: fields for number, fields in stripped if any(fields)}
