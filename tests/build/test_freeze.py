"""A page is executed exactly when something that it reads has changed."""

import re
import shutil
from pathlib import Path

import pytest

from tools import ROOT
from tools.render import execution, results

PAGE = Path("pages/computed.qmd")
READER = """# Reader

```{python}
from pathlib import Path

import duckdb
import helper
import pandas as pd

from regbook import ols

name = "beside"
pd.read_csv(name + "." + "csv")
pd.read_csv(Path("..") / "elsewhere" / "".join(["far", ".", "csv"]))
open(OUTSIDE + "csv").close()
duckdb.sql(f"select * from read_csv('bulk/{name}.csv')").fetchall()
found = sorted(Path("ma" + "ny").iterdir()), Path("optional.txt").exists()
Path("written.txt").write_text("scratch")
assert Path("written.txt").read_text() == "scratch"
```
"""


def executed(result):
    assert result.returncode == 0, result.stdout
    return "Executing" in result.stdout


def test_a_fresh_clone_builds_without_executing_and_then_has_nothing_to_do(tiny):
    frozen = tiny.results(["_freeze"])
    assert tiny.build().stdout == ""
    for made in ("_book", ".build"):
        shutil.rmtree(tiny.root / made)
    assert not executed(tiny.build())
    assert "The answer is 42" in tiny.read("_book/pages/computed.html")
    assert tiny.results(["_freeze"]) == frozen

    site = tiny.results()
    shutil.rmtree(tiny.root / "_book")
    assert tiny.build().stdout == ""
    assert tiny.results() == site


def test_executing_twice_gives_the_same_bytes_and_no_notices(tiny):
    frozen = tiny.results(["_freeze"])
    result = tiny.build("pages/computed.qmd", fresh=True)
    assert executed(result)
    assert "kernel" not in result.stdout.lower()
    assert tiny.results(["_freeze"]) == frozen


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pages/computed.qmd", "```{python}\nmore = 1\n```"),
        ("pages/computed.qmd", "And `{python} answer + 1`."),
        ("pages/_part.qmd", "```{python}\nmore = 1\n```"),
        ("src/regbook/display.py", "# More."),
        ("requirements.txt", "more==1"),
        ("_environment", "MORE=1"),
        ("_quarto.yml", "fig-dpi: 50"),
        ("pages/_metadata.yml", "fig-dpi: 50"),
    ],
)
def test_a_changed_input_makes_the_page_stale(tiny, name, text):
    assert results.out_of_date(tiny.root) == []
    (tiny.append if (tiny.root / name).exists() else tiny.write)(name, text)
    assert results.out_of_date(tiny.root) == [PAGE]


def test_prose_settings_line_ends_and_unused_files_do_not(tiny):
    page = tiny.read(PAGE).replace("The answer is `{python} answer`", "It is $x$")
    tiny.write(PAGE, "---\nsubtitle: New\n---\n\n" + page.replace("\nA line.", "\nA caption."))
    tiny.append("pages/_part.qmd", "More.")
    tiny.write("pages/new.qmd", "# New")
    tiny.write("course.yml", "site: https://example.org\nseed: 5")
    tiny.write("src/regbook/display.py", tiny.read("src/regbook/display.py"))
    tiny.append("src/regbook/kernels.py", "# Unused.")
    tiny.write("data/unused.csv", "1")
    assert results.out_of_date(tiny.root) == []


def test_a_page_depends_on_the_files_that_it_reads_wherever_they_lie(tiny, tmp_path):
    page, outside = Path("pages/prose.qmd"), tmp_path / "outside.csv"
    read = ["pages/beside.csv", "elsewhere/far.csv", "pages/bulk/beside.csv", "pages/many/1.csv"]
    for name in [*read, outside]:
        tiny.write(name, "x\n1")
    tiny.write("pages/helper.py", "")
    tiny.write(page, READER.replace("OUTSIDE", repr(str(outside).removesuffix("csv"))))
    [made] = execution.ensure(tiny.root, tiny.root, [page]).values()
    results.save(tiny.root / "_freeze", page, made)
    assert not (tiny.root / "pages/written.txt").exists()

    absent = ["pages/many/2.csv", "pages/optional.txt"]
    for name in [*read, outside, *absent, "pages/helper.py", "src/regbook/linear/least_squares.py"]:
        assert results.out_of_date(tiny.root) == []
        file = tiny.root / name
        before = file.read_bytes() if file.exists() else None
        file.write_bytes((before or b"") + b"2")
        assert results.out_of_date(tiny.root) == [page], name
        file.unlink() if before is None else file.write_bytes(before)
    tiny.write("pages/unread.csv", "1")
    assert results.out_of_date(tiny.root) == []


@pytest.mark.parametrize(
    "command", ["build", pytest.param("quarto_render", marks=pytest.mark.full)]
)
def test_a_change_to_the_package_reaches_the_site(tiny, command):
    tiny.append("src/regbook/page.py", "print('the package has changed')")
    assert executed(getattr(tiny, command)())
    assert "the package has changed" in tiny.read("_book/pages/computed.html")
    assert results.out_of_date(tiny.root) == []


def test_the_results_of_a_page_without_cells_are_removed(tiny):
    tiny.write("pages/computed.qmd", "# Computed {#sec-computed}\n")
    tiny.write("pages/prose.qmd", "# Prose\n")
    tiny.write("_freeze/pages/computed.sha256", "From an earlier release.")
    assert not executed(tiny.build())
    assert tiny.results(["_freeze"]) == {}
    assert not (tiny.root / "_book/pages/computed.ipynb").exists()


def test_the_real_books_results_are_small_and_name_no_local_path():
    files = list((ROOT / "_freeze").rglob("*.jsonl"))
    assert 0 < sum(path.stat().st_size for path in files) < 20e6
    for path in files:
        assert not re.search(rb'site-packages|"(/|[A-Z]:/)[^"]+": "', path.read_bytes()), path
