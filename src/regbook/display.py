"""Numbers and small tables, set for reading."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real

import numpy as np

from regbook._checks.scalars import check_count, is_missing

__all__ = ["Markup", "Scientific", "fixed", "literal", "sci", "shorten", "table"]

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_DIGITS = 30


class Markup(str):
    """Text that a page or a notebook shows as Markdown."""

    def _repr_markdown_(self) -> str:
        return str(self)


class Scientific(str):
    """A number as Unicode text, which prose sets as math. Inside math, use `.tex`."""

    tex: Markup

    def _repr_markdown_(self) -> str:
        return f"${{{self.tex}}}$"  # The braces keep it on one line.


def fixed(value: float, decimals: int) -> Markup:
    """Round to a number of decimals, with a true minus sign. It works in prose and in math.

    At most 30 decimals. NaN is refused, here and in `sci` and `table`.

    >>> from regbook.display import fixed
    >>> print(fixed(-0.1234, 2), fixed(-0.001, 2))
    −0.12 0.00
    """
    text = f"{_number(value):z.{_digits(decimals, 'decimals', least=0)}f}"
    return Markup(text.replace("-", "−").replace("inf", "∞"))


def sci(value: float, digits: int = 2) -> Scientific:
    """Round to significant digits, with a power of ten for what is below 0.01 or above 9999.

    At most 30 digits.

    >>> from regbook.display import sci
    >>> print(sci(0.000562), sci(1e-9), sci(0.0316), sci(1234), sep=", ")
    5.6 × 10⁻⁴, 10⁻⁹, 0.032, 1200
    """
    value, digits = _number(value), _digits(digits, "digits", least=1)
    rounded = f"{value:.{digits - 1}e}"
    mantissa, _, power = rounded.partition("e")
    if not power or -2 <= int(power) <= 3:
        text = f"{float(rounded):z.{max(digits, 4)}g}".replace("inf", "∞")
        tex = text.replace("∞", r"\infty")
    else:
        text, tex = "10" + str(int(power)).translate(SUPERSCRIPTS), f"10^{{{int(power)}}}"
        if abs(float(mantissa)) == 1:
            sign = "-" if value < 0 else ""
            text, tex = sign + text, sign + tex
        else:
            text, tex = f"{mantissa} × {text}", rf"{mantissa} \times {tex}"
    number = Scientific(text.replace("-", "−"))
    number.tex = Markup(tex)
    return number


def literal(text: object) -> Markup:
    """Escape text, such as a column's name, so that Markdown and plotly show it as it is.

    >>> from regbook.display import literal
    >>> print(literal("a|b <i>"))
    a&#124;b &#60;i&#62;
    """

    def escape(match: re.Match[str]) -> str:
        entity = f"&#{ord(match[0])};"
        # A notebook looks for math after it has decoded entities, but not across elements.
        return f"<span>{entity}</span>" if match[0] in "$\\" else entity

    return Markup(re.sub(r"[!-/:-@\[-`{-~]", escape, " ".join(str(text).split())))


def shorten(text: object, width: int) -> str:
    """Fit text on one line of at most `width` characters, by leaving out its middle.

    >>> from regbook.display import shorten
    >>> shorten("temperature at noon", 11)
    'tempe… noon'
    """
    width = check_count(width, "width")
    line = " ".join(str(text).split())
    if len(line) <= width:
        return line
    return line[: width // 2] + "…" + line[len(line) - (width - 1) // 2 :]


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Markup:
    """Return a Markdown table, with its columns of numbers set flush right.

    Cells are Markdown. Round numbers first, with `fixed`, `sci` or an f-string, and pass
    text that is not your own through `literal`.

    >>> from regbook.display import table
    >>> print(table(["rule", "error"], [["oracle", "0.042"]]))
    | rule | error |
    |:--|--:|
    | oracle | 0.042 |
    """
    body = [_check_row(row, len(header)) for row in rows]
    numeric = [
        j > 0 and all(re.match(r"\**([-−–+<>.∞\d]|$)", str(row[j])) for row in body)
        for j in range(len(header))
    ]
    rule = "|" + "|".join("--:" if is_number else ":--" for is_number in numeric) + "|"
    return Markup("\n".join([_row(header), rule, *map(_row, body)]))


def _number(value: object) -> float:
    if isinstance(value, np.ndarray | np.generic) and not np.ma.is_masked(value) and not value.ndim:
        value = value.item()
    if not isinstance(value, Real | Decimal) or is_missing(value):
        raise ValueError(
            f"value is {shorten(repr(value), 40)}, which is not a number. "
            "Check the step that computed it."
        )
    return float(value)


def _digits(count: int, name: str, least: int) -> int:
    if check_count(count, name, least) > _MOST_DIGITS:
        raise ValueError(f"{name} is {count}. The limit is {_MOST_DIGITS}.")
    return count


def _check_row(row: Sequence[object], width: int) -> list[object]:
    if isinstance(row, str):
        raise ValueError(
            f"rows holds the text {row!r}. Give each row as a list of cells; "
            "those of a pandas table are in its .values."
        )
    cells = list(row)
    if len(cells) != width:
        raise ValueError(f"The header has {width} cells, but this row does not: {cells}")
    for cell in cells:
        # An f-string writes NaN as "nan". A name that is spelled so comes through `literal`.
        spelled = type(cell) is str and re.fullmatch(r"[-+*\s]*nan[%*\s]*", cell)
        if spelled or (not np.iterable(cell) and is_missing(cell)):
            raise ValueError(
                f"This row has {cell} for a cell: {cells}. "
                'Check the step that computed it, or give "" for an empty cell.'
            )
    return cells


def _row(cells: Sequence[object]) -> str:
    texts = (str(cell).replace(" × ", "\u00a0×\u00a0") for cell in cells)
    return "| " + " | ".join(texts) + " |"
