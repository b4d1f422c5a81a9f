"""From the lines of a file to named columns of text."""

import pandas as pd

from regbook.tables._cells import is_number
from regbook.tables._files import Lines
from regbook.tables._wording import count


def name_columns(lines: Lines, header: bool | None) -> pd.DataFrame:
    """Return the cells under the header, with the numbers of their lines as the index."""
    # A title fills one cell, and a header more.
    top = next((number for number, fields in lines.items() if sum(map(bool, fields)) > 1), None)
    if not lines:
        raise ValueError("The file is empty. Save the table again.")
    if top is None:
        raise ValueError("No line has two fields. Name what separates them, as in separator=' '.")
    body = {number: lines[number] for number in lines if number > top or header is False}
    names = [f"x{j}" if header is False else name for j, name in enumerate(lines[top], 1)]
    if not body:
        raise ValueError(f"The file ends with its header, on line {top}. It needs rows of data.")
    _check_lengths(body, names, top)

    cells = pd.DataFrame(list(body.values()), index=list(body), dtype=object)
    cells = cells.reindex(columns=range(len(names)), fill_value="")
    cells = cells[[j for j, name in enumerate(names) if name or cells[j].any()]]
    # Only row labels, which come first, are saved without a name.
    if unnamed := [j for j in cells.columns[1:] if not names[j]]:
        raise ValueError(
            f"Line {top} has no name for column {unnamed[0] + 1}. Give it one in the file or, if "
            f"the header comes later, leave the line out with skip_lines=[{top}]."
        )
    cells.columns = [names[j] or f"Unnamed: {j}" for j in cells.columns]
    _check_first_rows(cells, top, header)
    return cells


def _check_lengths(body: Lines, names: list[str], top: int) -> None:
    """A stray or lost separator moves values into the wrong column, so all lines must agree."""
    needed = max(j for j, name in enumerate(names, 1) if name)
    usual = pd.Series([len(fields) for fields in body.values()]).mode()[0]
    for number, fields in body.items():
        fits = len(fields) >= needed and not any(fields[len(names) :])
        if fits and len(fields) == usual:
            continue
        other = f"most lines have {usual}" if fits else f"the header, line {top}, has {len(names)}"
        suspect = top if len(fields) == usual else number
        raise ValueError(
            f"Line {number} has {count(len(fields), 'field')}, {str(fields)[:100]}, but {other}. "
            'Give each line one field for each column; a value like "1,200" needs its quotes. '
            "If the fields are cut wrongly, name the separator (separator=' ' for spaces). "
            f"If line {suspect} is a note, and no part of the table, give skip_lines=[{suspect}]."
        )


def _check_first_rows(cells: pd.DataFrame, top: int, header: bool | None) -> None:
    """Refuse a header that holds numbers, and a row of words above numbers."""
    sample = cells.head(50)
    numeric = (sample.map(is_number).sum() > (sample != "").sum() / 2).to_numpy()
    if header is None and numeric.any() and all(map(is_number, cells.columns[numeric])):
        raise ValueError(
            f"Line {top} holds numbers, such as {cells.columns[numeric][0]}, where the names of "
            "the columns should be. If the file has no names, give header=False. If these are "
            "the names, give header=True."
        )
    first, line = cells.iloc[0, numeric], cells.index[0]
    words = first[first != ""]
    if len(words) > max(1, len(first) / 2) and not any(map(is_number, words)):
        raise ValueError(
            f"Line {line} holds text, such as {words.iloc[0]!r}, where later lines hold numbers. "
            f"If it gives units, leave it out with skip_lines=[{line}]. If it is the real "
            f"header, give skip_lines=[{top}]."
        )
