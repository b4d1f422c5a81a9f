"""A file gives the table of its clean form, or a refusal whose cure works."""

import ast
import csv
import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from regbook import design, read_table

CLEAN = "city,area,y\nZürich,45.5,1490\nNone,30,991\nNA,1200.25,-7\nZürich,62,\n"
SEMICOLONS = CLEAN.replace(",", ";")
GERMAN = SEMICOLONS.replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return write_and_read


def cures(read, content, cause, **options):
    """Return the options that a refusal offers, in its order."""
    with pytest.raises(ValueError, match=cause) as error:
        read(content, **options)
    offered = re.findall(r"(\w+)=(\[.*?\]|'.*?'|True|False|\d+)", str(error.value))
    return [{name: ast.literal_eval(value)} for name, value in offered]


def workbook(**sheets):
    """Return the least .xlsx file that holds the sheets, each a list of rows."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def links(role, targets):
        each = '<Relationship Id="{0}" Type="{1}/{2}" Target="{0}.xml"/>'
        return (
            f"<Relationships>{''.join(each.format(t, kind, role) for t in targets)}</Relationships>"
        )

    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("_rels/.rels", links("officeDocument", ["xl/workbook"]))
        archive.writestr("xl/_rels/workbook.xml.rels", links("worksheet", sheets))
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>'
        )
        for name, rows in sheets.items():
            body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            archive.writestr(
                f"xl/{name}.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>"
            )
    return file.getvalue()


def test_the_clean_form(read):
    table = read(CLEAN)
    assert table["city"].tolist() == ["Zürich", "None", "NA", "Zürich"]
    assert table["area"].tolist() == [45.5, 30, 1200.25, 62]
    assert table["y"].tolist() == [1490, 991, -7, pd.NA]
    assert table.index.equals(pd.RangeIndex(4))


FORMS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows text": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
    "semicolons": SEMICOLONS,
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1490", "1.490").replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1490", "1\u202f490").replace("1200", "1 200"),
    "thousands commas": CLEAN.replace("1490", '"1,490"'),
    "money": CLEAN.replace("1490", "$1490").replace("991", "$991").replace("-7", "−$7"),
    "whole numbers with a point": CLEAN.replace("1490", "1490.0").replace("991", "9.91E+02"),
    "a title": "My survey\n\n" + GERMAN,
    "a title and a row of commas": "My survey,,\n,,\n" + CLEAN,
    "comments": "# Exported: today\n# By: me\n" + CLEAN,
    "a line for Excel": "sep=;\n" + SEMICOLONS,
    "a separator after each line": CLEAN.replace("\n", ",\n"),
    "a separator after each line of data": CLEAN.replace("\n", ",\n").replace(",y,", ",y"),
    "empty rows": CLEAN.replace("\nNA", "\n  \n,,\nNA") + ",,\n,,\n",
    "an empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "NA among numbers": CLEAN.replace("62,", "62,NA"),
    "a spreadsheet's error": CLEAN.replace("62,", "62,#DIV/0!"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_table(read, form):
    assert_frame_equal(read(FORMS[form]), read(CLEAN))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("decimal", ".,")
def test_random_tables_come_back_exactly(read, separator, decimal):
    rng = np.random.default_rng(0)
    words = ["O'Neil", "a, b", "x; y", '5" pipe', "two\nlines", "粗妒腑抗粗", "#1"]
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        numbers = rng.normal(size=(30, 2)) * [1e-9, 1e4]
        table = pd.DataFrame(numbers, columns=["a", "b"]).assign(c=rng.choice(words, 30))
        text = table.to_csv(sep=separator, decimal=decimal, quoting=quoting, index=False)
        assert read(text).to_dict("list") == table.to_dict("list")


@pytest.mark.parametrize(
    ("content", "cause", "cure"),
    [
        (CLEAN.replace("y\n", "y\n,m²,€\n"), "Line 2 holds text, such as 'm²'", 0),
        ("Place,Size,Rent\n" + CLEAN, "Line 2 holds text", 1),
        ("Flats,Numbers,\n" + CLEAN, "Line 1 has no name for column 3", 0),
        ("Flats, by city\n" + CLEAN, "but the header, line 1, has 2", -1),
        ("Flats, by city\n" + SEMICOLONS, "but the header, line 1, has 2", -1),
        (CLEAN + "Source: me\n", "Line 6 has 1 field", -1),
        (CLEAN.replace(",\n", ",NA\n").replace(",", "   "), "No line has two fields", 0),
        (CLEAN.replace(",\n", ",NA\n").replace(",", "\t", 2).replace(",", " "), "Line 2 has 1", 0),
    ],
)
def test_a_doubtful_layout_is_refused_and_cured(read, content, cause, cure):
    assert_frame_equal(read(content, **cures(read, content, cause)[cure]), read(CLEAN))


@pytest.mark.parametrize(
    ("content", "cause", "readings"),
    [
        ("x;y\n1.490;1\n991;2\n", r"'1.490' \(line 2, column 'x'\)", [[1.49, 991], [1490, 991]]),
        ('x,y\n991,1\n"1,490",2\n', r"'1,490' \(line 3", [[991, 1490], [991, 1.49]]),
        ("x;y\n1.5;2,5\n", "'1.5' .* point, but '2,5' .* comma", [[1.5], ["1.5"]]),
        ("1,2\n3,4\n", "Line 1 holds numbers", [[1, 3], [3]]),
        ("red,1.5\nblue,2\n", "Line 1 holds numbers", [["red", "blue"], ["blue"]]),
        (
            "x,y\n01/02/2024,1\n",
            "'01/02/2024' .* day or the month",
            [[pd.Timestamp(2024, 2, 1)], [pd.Timestamp(2024, 1, 2)]],
        ),
    ],
)
def test_an_ambiguous_value_gets_both_readings(read, content, cause, readings):
    options = cures(read, content, cause)
    assert [read(content, **option).iloc[:, 0].tolist() for option in options] == readings


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("area,y\n120,632,972\n80,410,100\n", "Line 2 has 3 fields"),
        ("area,y\n120,632\n80,410,100\n90,700\n", "Line 3 has 3 fields"),
        ("a,b,y\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 fields"),
        ("a,y\n1,2\n1,200,\n3,4\n", "Line 3 has 3 fields.*most lines have 2"),
        ('y,a\n1,b\n2,"c\n3,d\n', "Line 3 has a quotation mark"),
        ("a,y\n", "ends with its header"),
        ("", "file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "does not look like"),
    ],
)
def test_a_broken_file_is_refused(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_another_encoding_can_be_named(read):
    content = ("город,y\n" + "Москва,1\nКазань,2\n" * 5).encode("cp1251")
    [cure] = cures(read, content, "does not look like")
    assert read(content, **cure)["город"][0] == "Москва"


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-02-01", "2024-02-13"),
        ("2024/02/01", "2024/02/13"),
        ("01.02.2024", "13.02.2024"),
        ("2/1/2024", "2/13/2024"),
        ("1-Feb-24", "13-Feb-24"),
        ("Feb 1, 2024", "February 13, 2024"),
        ("2024-02-01T01:00+01:00", "2024-02-13T02:00+02:00"),
    ],
)
def test_dates(read, dates):
    table = read("x;y\n{};1\n{};2\n;3\n".format(*dates))
    assert table["x"].tolist() == [pd.Timestamp(2024, 2, 1), pd.Timestamp(2024, 2, 13), pd.NaT]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12%", "7.5 %"], [0.12, 0.075]),
        (["TRUE", "false"], [True, False]),
        (["NA", "NA"], [pd.NA, pd.NA]),
        (["$5", "€5"], ["$5", "€5"]),
        (["5%", "5"], ["5%", "5"]),
        (["1 2", "3"], ["1 2", "3"]),
        (["13/01/2024", "01/13/2024"], ["13/01/2024", "01/13/2024"]),
        (["9007199254740993", "9007199254740992"], ["9007199254740993", "9007199254740992"]),
    ],
)
def test_a_column_is_converted_only_if_one_reading_fits_it_all(read, cells, values):
    assert read("x,y\n{},1\n{},2\n".format(*cells))["x"].tolist() == values


@pytest.mark.parametrize("cells", ["1.5 ? 2.5", "1.5 -999.0 2.5", "a ? b"])
def test_a_mark_for_gaps_is_named_by_design_and_cured_here(read, cells):
    content = "x,y\n{},1\n{},2\n{},3\n".format(*cells.split())
    [cure] = cures(lambda content: design(read(content), "y"), content, "'x'")
    assert design(read(content, **cure), "y", drop_incomplete=True).y.tolist() == [1, 3]


ROWS = [["city", "area", "y"], ["Zürich", 45.5, 1490], ["None", 30, 991], ["NA", 1200.25, -7]]
ROWS += [["Zürich", 62]]


def test_a_workbook_gives_the_clean_table(read):
    content = workbook(notes=[["Read me"]], flats=[["My survey"], [], *ROWS])
    assert_frame_equal(read(content, "table.XLSX"), read(CLEAN))


def test_one_of_several_sheets_must_be_chosen(read):
    content = workbook(flats=ROWS, more=ROWS[:2])
    [cure] = cures(read, content, r"\['flats', 'more'\]", name="table.xlsx")
    assert_frame_equal(read(content, "table.xlsx", **cure), read(CLEAN))


def test_a_workbook_s_own_numbers_do_not_depend_on_the_decimal_mark(read):
    content = workbook(flats=[["x", "y"], [1.234, "2,5"]])
    assert read(content, "table.xlsx", decimal=",").iloc[0].tolist() == [1.234, 2.5]


def test_what_is_no_workbook(read):
    with pytest.raises(ValueError, match="cannot be read as a workbook"):
        read(CLEAN, "table.xlsx")


def test_a_file_in_the_folder_above_is_pointed_out(tmp_path, monkeypatch):
    (tmp_path / "examples").mkdir()
    monkeypatch.chdir(tmp_path / "examples")
    with pytest.raises(FileNotFoundError, match=r"examples\. Put it there"):
        read_table("flats.csv")
    (tmp_path / "flats.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(FileNotFoundError, match=r"give '\.\./flats\.csv'"):
        read_table("flats.csv")
    assert len(read_table("../flats.csv")) == 4


def test_the_limit_on_size(read, tmp_path):
    with open(tmp_path / "large.csv", "wb") as file:
        file.truncate(31_000_000)
    with pytest.raises(ValueError, match="past the limit of 30"):
        read_table(tmp_path / "large.csv")
    [cure] = cures(read, CLEAN, "past the limit", max_megabytes=1e-6)
    assert len(read(CLEAN, **cure)) == 4


@pytest.mark.parametrize(
    "option",
    [
        {"decimal": ";"},
        {"header": "no"},
        {"day_first": 2},
        {"skip_lines": [0]},
        {"separator": ";;"},
    ],
)
def test_a_bad_option_is_named(read, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        read(CLEAN, **option)
