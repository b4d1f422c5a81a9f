"""From a file to a table, and from a table to X and y, with nothing lost or misread in silence.

The functions import their helpers when called, so that importing them does not load pandas.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from regbook._checks.arrays import Indices, Matrix, Vector
from regbook._checks.scalars import check_count, check_flag

if TYPE_CHECKING:
    import pandas as pd

    from regbook.tables._encoding import Layout

__all__ = ["Design", "design", "read_table"]


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    skip_lines: Sequence[int] = (),
    header: bool | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Sequence[str] = (),
    max_megabytes: float = 30,
) -> "pd.DataFrame":
    """Read a CSV, TSV, Excel or OpenDocument file as a pandas table.

    Titles above the header, empty rows, and empty columns without a name are left out. Numbers
    may have decimal commas, thousands separators, a currency sign or a percent sign (12% is 0.12).
    An empty cell is a gap. Among numbers and dates, so are NA, NaN, null and a spreadsheet's
    errors; among text, NA and None are categories like any other.

    Where a file can be read in two ways, a `ValueError` names the place and the option to give:

    - `sheet`: the name of a workbook's sheet.
    - `encoding`: needed if the text is neither Unicode nor Western European, as in `"cp1251"`.
    - `separator`: what stands between the fields; `" "` is any run of spaces and tabs.
    - `skip_lines`: lines to leave out, counted from 1.
    - `header`: whether the columns have names. If not, they are called x1, x2, …
    - `decimal`: `"."` or `","`. The other one separates thousands.
    - `day_first`: whether 01/02/2024 is in February.
    - `missing`: other text that marks a gap, in any column, such as `["?"]`.
    - `max_megabytes`: a larger file is refused unread.

    >>> import pathlib, tempfile
    >>> from regbook import read_table
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "flats.csv")
    ...     _ = path.write_bytes(b"area;rent\\n45,5;1.490\\n30;991\\n")
    ...     read_table(path).to_dict("list")
    {'area': [45.5, 30.0], 'rent': [1490, 991]}
    """
    from regbook.tables import _cells, _files, _header

    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is {decimal!r}. Give '.' or ','.")
    header = None if header is None else check_flag(header, "header")
    day_first = None if day_first is None else check_flag(day_first, "day_first")
    file = _files.find(path, max_megabytes)
    skipped = {check_count(line, "a line in skip_lines") for line in np.ravel(skip_lines)}
    if file.suffix.lower() in _files.WORKBOOKS:
        decimal = decimal or "."
        lines = _files.read_sheet(file, sheet, skipped, decimal)
    else:
        lines, separator = _files.read_text(file, encoding, separator, skipped)
    cells = _header.name_columns(lines, header)
    return _cells.convert(cells, list(map(str, np.ravel(missing))), decimal, day_first, separator)


@dataclass(frozen=True, eq=False)
class Design:
    """A table as numbers, with its rows in their order.

    - `X`: the features, without a column for the intercept.
    - `y`: the target.
    - `names`: the name of each column of X.
    - `baselines`: for each column of categories, the level that the intercept stands for.
    - `rows`: where the rows of X are in the table, for `table.iloc`.

    >>> import pandas as pd
    >>> from regbook import design
    >>> design(pd.DataFrame({"sex": ["m", "f", "m"], "mass": [5, 3, 4]}), "mass").baselines
    ('sex = f',)
    """

    X: Matrix
    y: Vector
    names: tuple[str, ...]
    baselines: tuple[str, ...]
    rows: Indices
    _layout: "Layout" = field(repr=False)

    def encode(self, table: "pd.DataFrame") -> Matrix:
        """Return the X of new rows, with the columns and the baselines of this design.

        Features are found by name. Other columns, the target among them, are not needed and not
        used. A missing feature, a gap or a level that the design has not seen is a `ValueError`.

        >>> import pandas as pd
        >>> from regbook import design
        >>> data = design(pd.DataFrame({"city": list("ABCA"), "rent": [5, 3, 4, 6]}), "rent")
        >>> data.encode(pd.DataFrame({"city": ["C", "A"]})).tolist()
        [[0.0, 1.0], [0.0, 0.0]]
        """
        from regbook.tables._checks import check_new_rows

        check_new_rows(table, self._layout)
        return self._layout.encode(table)


def design(
    table: "pd.DataFrame",
    target: Hashable,
    *,
    drop_incomplete: bool = False,
    max_entries: int = 20_000_000,
) -> Design:
    """Return the column `target` of a pandas table as y, and all its other columns as X.

    Numbers stay as they are. A text, categorical or boolean column with k levels becomes k − 1
    indicators, so that least squares with an intercept keeps its rank. The first level, in
    sorted order or in that of the categories, is the baseline, and each coefficient is a
    difference from it. A column with one level stays, as a constant. The index is not used.

    A table that would mislead raises one `ValueError` that lists its problems and their cures:
    gaps (also as `?` or −999), infinities, numbers held as text, dates, identifiers, a row of
    totals. To keep text as it is, give it the type `"category"`. Categories coded as numbers
    cannot be told from quantities, so give those that type too.

    With `drop_incomplete`, rows with a gap are left out, once the whole table has been checked.
    That is refused if gaps in the features would cost most of the rows. An X of more than
    `max_entries` numbers (by default 20 million, or 160 MB) is refused before it is built.

    >>> import pandas as pd
    >>> from regbook import design
    >>> data = design(pd.DataFrame({"sex": ["f", "m"], "bill": [39, 47], "kg": [3.7, 5]}), "kg")
    >>> data.names, data.X.tolist()
    (('sex = m', 'bill'), [[0.0, 39.0], [1.0, 47.0]])
    """
    from regbook.tables._checks import check_table
    from regbook.tables._encoding import Layout

    check_table(table, target, check_flag(drop_incomplete, "drop_incomplete"))
    rows = np.flatnonzero(table.notna().all(axis=1))
    complete = table.iloc[rows]
    layout = Layout(complete.drop(columns=[target]), max_entries)
    y = complete[target].to_numpy(dtype=float, copy=True)
    return Design(layout.encode(complete), y, layout.names, layout.baselines, rows, layout)
