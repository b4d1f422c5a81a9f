"""The links under a page's title: its notebook, places to run it, and its source."""

from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from tools.course import SITE_BRANCH, Course
from tools.notebooks import archive
from tools.site.page import Page, parse
from tools.site.selectors import Quarto

PDF = "book.pdf"


def add(page: Page, course: Course) -> None:
    links = []
    for name, icon, address in _offers(page, course):
        saved = " download" * (name == "Notebook")
        links.append(f'<a href="{escape(address)}"{saved}><i class="bi bi-{icon}"></i>{name}</a>')
    if links:
        page.one(Quarto.HEADER).append(parse(f'<p class="offers">{"".join(links)}</p>'))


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
        yield "All notebooks", "file-zip", archive.ARCHIVE
        if (page.site / PDF).exists():
            yield "PDF", "book", PDF


def _binder(course: Course) -> str:
    if course.on_github:
        return f"https://mybinder.org/v2/gh/{course.on_github}/{SITE_BRANCH}"
    return f"https://mybinder.org/v2/git/{quote(course.published_to, safe='')}/{SITE_BRANCH}"
