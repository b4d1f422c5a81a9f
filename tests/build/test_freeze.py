"""`_freeze` spares an execution exactly when nothing that a page reads has changed."""

import shutil
from pathlib import Path

import pytest

from tools import ROOT
from tools.render import freeze

PAGE = Path("pages/computed.qmd")


def executed(result):
    assert result.returncode == 0, result.stdout
    return "Executing" in result.stdout


def test_a_fresh_clone_builds_without_executing(tiny):
    frozen = tiny.results(["_freeze"])
    shutil.rmtree(tiny.root / "_book")
    assert not executed(tiny.build())
    assert "The answer is 42" in tiny.read("_book/pages/computed.html")
    assert tiny.results(["_freeze"]) == frozen


def test_executing_twice_gives_the_same_bytes(tiny):
    frozen = tiny.results(["_freeze"])
    assert executed(tiny.build(fresh=True))
    assert tiny.results(["_freeze"]) == frozen


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pages/computed.qmd", "More."),
        ("pages/_part.qmd", "More."),
        ("src/regbook/display.py", "# More."),
        ("requirements.txt", "more==1"),
        ("_environment", "MORE=1"),
        ("_quarto.yml", "fig-dpi: 50"),
        ("pages/_metadata.yml", "fig-dpi: 50"),
        ("pages/helper.py", "MORE = 1"),
        ("data/table.csv", "1,2"),
    ],
)
def test_a_changed_input_makes_the_page_stale(tiny, name, text):
    assert freeze.out_of_date(tiny.root) == []
    (tiny.append if (tiny.root / name).exists() else tiny.write)(name, text)
    assert freeze.out_of_date(tiny.root) == [PAGE]


def test_other_pages_addresses_and_line_ends_do_not(tiny):
    tiny.append("pages/prose.qmd", "More.")
    tiny.write("course.yml", "site: https://example.org")
    tiny.write("src/regbook/display.py", tiny.read("src/regbook/display.py"))
    assert freeze.out_of_date(tiny.root) == []


@pytest.mark.parametrize("command", ["build", "quarto_render"])
def test_a_change_to_the_package_reaches_the_site(tiny, command):
    render = getattr(tiny, command)
    assert not executed(render())
    tiny.append("src/regbook/page.py", "print('the package has changed')")
    assert executed(render())
    assert "the package has changed" in tiny.read("_book/pages/computed.html")
    assert not executed(render())


def test_the_results_of_a_page_without_cells_are_removed(tiny):
    tiny.write("pages/computed.qmd", "# No cells\n")
    tiny.write("pages/prose.qmd", "# Prose\n")
    assert not executed(tiny.build())
    assert tiny.results(["_freeze"]) == {}
    assert not (tiny.root / "_book/pages/computed.ipynb").exists()


def test_the_real_books_results_are_small_and_name_no_local_path():
    files = [path for path in (ROOT / "_freeze").rglob("*.json") if "site_libs" not in path.parts]
    assert 0 < sum(path.stat().st_size for path in files) < 20e6
    assert not [path for path in files if b"site-packages" in path.read_bytes()]
