"""The links under a page's title: its notebook, places to run it, and its source."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote

from tools.course import SITE_BRANCH, Course
from tools.notebooks import archive
from tools.site.page import Page, parse
from tools.site.selectors import Quarto

PDF = "book.pdf"
PDF_LINK = f'<a href="{PDF}"><i class="bi bi-book"></i>PDF</a>'
_ARCHIVE = "All notebooks", "file-zip", archive.ARCHIVE


def add(page: Page, course: Course) -> None:
    if links := "".join(_link(*offer) for offer in _offers(page, course)):
        page.one(Quarto.HEADER).append(parse(f'<p class="offers">{links}</p>'))


def settle_pdf(site: Path) -> None:
    """Have the finished front page offer the PDF if there is one, and not otherwise."""
    front, before = site / "index.html", _link(*_ARCHIVE)
    html = front.read_text(encoding="utf-8").replace(before + PDF_LINK, before)
    if (site / PDF).exists():
        html = html.replace(before, before + PDF_LINK)
    front.write_text(html, encoding="utf-8", newline="\n")


def _link(name: str, icon: str, address: str) -> str:
    saved = " download" * (name == "Notebook")
    return f'<a href="{escape(address)}"{saved}><i class="bi bi-{icon}"></i>{name}</a>'


def _offers(page: Page, course: Course) -> Iterator[tuple[str, str, str]]:
    if page.has_notebook:
        notebook = quote(page.address.removesuffix(".html") + ".ipynb")
        yield "Notebook", "download", notebook.rpartition("/")[2]
        if course.published_to:
            yield "Binder", "play", f"{_binder(course)}?urlpath=lab/tree/{notebook}"
        if course.on_github:
            colab = f"https://colab.research.google.com/github/{course.on_github}"
            yield "Colab", "play", f"{colab}/blob/{SITE_BRANCH}/{notebook}"
    if course.repository and not course.withholds(page.source):
        source = quote(f"{course.branch}/{page.source}")
        yield "Source", "code-slash", f"{course.repository}/blob/{source}"
    if page.is_front:
        yield _ARCHIVE


def _binder(course: Course) -> str:
    if course.on_github:
        return f"https://mybinder.org/v2/gh/{course.on_github}/{SITE_BRANCH}"
    return f"https://mybinder.org/v2/git/{quote(course.published_to, safe='')}/{SITE_BRANCH}"
