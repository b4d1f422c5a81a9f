"""Each page's notebook is clean and has working links."""

import posixpath
import re
import zipfile
from urllib.parse import unquote, urlsplit

import nbformat
import pytest

from tools import ROOT, course

QUARTO_MARKUP = re.compile(
    r":::|\{\{<|^#\||\{python\}|@(eq|fig|sec|thm|tbl)-|VERBATIM|NOTEBOOK[A-Z]|<div|<svg", re.M
)


def read(site, page):
    notebook = nbformat.read(site / f"{page}.ipynb", as_version=4)
    nbformat.validate(notebook)
    return notebook


def test_the_page_offers_a_clean_notebook_whose_links_work(site, executed_page):
    html = (site / f"{executed_page}.html").read_text(encoding="utf-8")
    assert f'href="{executed_page.rpartition("/")[2]}.ipynb"' in html
    published = course.read(ROOT).site_address
    for cell in read(site, executed_page).cells:
        assert cell.source.strip()
        assert not QUARTO_MARKUP.search(cell.source)
        if cell.cell_type != "markdown":
            continue
        assert cell.source.count("<details>") == cell.source.count("</details>")
        for link in re.findall(r"\]\(([^)\s]*\.html[^)\s]*)\)", cell.source):
            if published and link.startswith(published):
                link = "../" * executed_page.count("/") + link.removeprefix(published + "/")
            if not (url := urlsplit(link)).scheme:
                target = ((site / executed_page).parent / url.path).read_text(encoding="utf-8")
                assert not url.fragment or f'id="{url.fragment}"' in target


def test_the_launch_links_name_notebooks_that_exist(site, executed_page):
    html = (site / f"{executed_page}.html").read_text(encoding="utf-8")
    launched = re.findall(r'gh-pages(?:\?urlpath=lab/tree)?/([^"]+)">', html)
    settings = course.read(ROOT)
    assert len(launched) == bool(settings.published_to) + bool(settings.on_github)
    assert all((site / unquote(notebook)).is_file() for notebook in launched)


def test_the_archive_has_every_notebook_and_no_dead_link(site):
    with zipfile.ZipFile(site / "notebooks.zip") as archive:
        names = set(archive.namelist())
        notebooks = {path.relative_to(site).as_posix() for path in site.rglob("*.ipynb")}
        assert notebooks <= names
        for name in notebooks:
            for link in re.findall(r"\]\(([^):\s]+\.(?:html|ipynb))", archive.read(name).decode()):
                assert posixpath.normpath(f"{name}/../{link}") in names


def test_each_link_to_a_label_leads_to_the_cell_that_has_it(site, listed):
    page = listed("lectures/ridge")
    with zipfile.ZipFile(site / "notebooks.zip") as archive:
        notebook = nbformat.reads(archive.read(f"{page}.ipynb").decode(), as_version=4)
        text = " ".join(cell.source for cell in notebook.cells)
        numbered = re.findall(r"\[((?:Definition|Theorem)\s[\d.]+)\]\(([^):]+)\)", text)
        assert numbered or course.read(ROOT).site_address
        for words, link in numbered:
            name, _, cell_id = link.partition("#cell-id=")
            packed = archive.read(posixpath.normpath(f"{page}/../{name}")).decode()
            cells = {cell.id: cell.source for cell in nbformat.reads(packed, as_version=4).cells}
            assert words.split() == cells[cell_id].lstrip(">* ").replace("*", "").split()[:2]


def test_no_withheld_solution_is_on_the_site(site, page):
    html = (site / f"{page}.html").read_text(encoding="utf-8")
    if course.read(ROOT).withholds(f"{page}.qmd"):
        assert "fold-solution" not in html
        assert "✓ Right." not in re.sub(r"(?s)<p>.*?</p>", "", html)
    else:
        assert 'class="withheld"' not in html


def test_the_site_shows_the_versions_that_binder_installs(site):
    if not (reference := site / "regbook.html").exists():
        pytest.skip("The package's reference is not listed.")
    pins = (site / "binder/requirements.txt").read_text(encoding="utf-8").split()
    shown = re.findall(r"<code>([\w-]+==[\w.]+)</code>", reference.read_text(encoding="utf-8"))
    assert any(pin.startswith("numpy==") for pin in shown)
    assert set(shown) <= set(pins)
