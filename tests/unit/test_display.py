import html
import re
import string

import numpy as np
import pandas as pd
import pytest

from regbook.display import fixed, literal, sci, shorten, table


@pytest.mark.parametrize(
    ("value", "text", "tex"),
    [
        (0, "0", "0"),
        (0.00999, "0.01", "0.01"),
        (-0.00123, "−1.2 × 10⁻³", r"-1.2 \times 10^{-3}"),
        (np.float64(-1e-5), "−10⁻⁵", "-10^{-5}"),
        (9999, "10⁴", "10^{4}"),
        (5623, "5600", "5600"),
        (float("inf"), "∞", r"\infty"),
    ],
)
def test_sci(value, text, tex):
    assert (sci(value), sci(value).tex) == (text, tex)


def test_a_table_sets_numbers_flush_right():
    text = table(["rule", "kind", "λ"], [["a", "b", sci(1e-3)], ["c", "d", fixed(-1, 1)]])
    assert text.splitlines()[1:] == ["|:--|:--|--:|", "| a | b | 10⁻³ |", "| c | d | −1.0 |"]


def test_a_ragged_table_is_refused():
    with pytest.raises(ValueError, match="header has 2 cells"):
        table(["a", "b"], [[1]])


@pytest.mark.parametrize(
    "name", ["$a$", "<b>x</b>", "a|b", "*a* _b_", r"\(a\) \|", "&amp;", string.punctuation]
)
def test_a_literal_name_keeps_its_text_and_holds_no_markup(name):
    pieces = re.split("</?span>", literal(name))
    assert html.unescape("".join(pieces)) == name
    assert set(re.sub(r"&#\d+;", "", "".join(pieces))).isdisjoint(string.punctuation)
    texts = [html.unescape(piece) for piece in pieces]
    assert all(len(text) == 1 for text in texts if "$" in text or "\\" in text)


def test_names_stay_on_one_line_and_within_their_width():
    assert literal("a\nb") == shorten("a\nb", 3) == "a b"
    assert [shorten("abcdef", width) for width in (1, 2, 5, 6)] == ["…", "a…", "ab…ef", "abcdef"]
    with pytest.raises(ValueError, match="1 or more"):
        shorten("a", 0)


@pytest.mark.parametrize("show", [sci, lambda value: fixed(value, 2)])
@pytest.mark.parametrize(
    "value",
    [np.nan, np.float32("nan"), np.array(np.nan), np.ma.masked, pd.NA, None, "1", 1j, np.ones(2)],
)
def test_what_is_not_a_number_is_never_shown_as_one(show, value):
    with pytest.raises(ValueError, match="not a number"):
        show(value)


def test_every_kind_of_number_is_shown():
    assert {fixed(one, 1) for one in (1, np.True_, np.int8(1), np.array(1.0))} == {"1.0"}
    assert fixed(-np.inf, 1) == "−∞"


@pytest.mark.parametrize("cell", [np.nan, None, pd.NA, f"{np.nan:+.2f}", f"**{np.nan:.0%}**"])
def test_a_table_refuses_an_undefined_cell(cell):
    with pytest.raises(ValueError, match="for a cell"):
        table(["a", "b"], [["x", cell]])
    assert table(["a", "b"], [[literal("nan"), ""]]).endswith("| nan |  |")


def test_the_names_of_a_pandas_table_are_not_taken_for_its_rows():
    frame = pd.DataFrame({"ab": [1], "cd": [2]})
    with pytest.raises(ValueError, match=r"\.values"):
        table(frame.columns, frame)
    assert table(frame.columns, frame.values).endswith("| 1 | 2 |")


@pytest.mark.parametrize("show", [fixed, sci])
@pytest.mark.parametrize(
    ("digits", "cause"), [(-1, "or more"), (1.5, "whole"), (31, "limit is 30")]
)
def test_the_number_of_digits_is_checked(show, digits, cause):
    with pytest.raises(ValueError, match=cause):
        show(1.0, digits)
