"""Remove what private text leaves behind. `filters/assignments.lua` drops the text itself."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from bs4 import Comment

from tools.course import Course
from tools.render import markup
from tools.site.page import Page
from tools.site.selectors import Quarto, any_of

_SOURCE_VIEW = any_of(Quarto.SOURCE_VIEW, Quarto.SOURCE_BUTTON, Quarto.SOURCE_MENU)
_MARKING = re.compile(r"""(\.|:::+ *|class(es:|=)[^\n>}]*)marking\b""")
_UNSEEN = ":is(div, span):is(.hidden, .d-none)"


def remove_traces(root: Path, page: Page, settings: Course) -> None:
    # On every page, since a comment in a title is repeated in the others' lists of contents.
    for comment in page.soup.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    if settings.withholds(page.source):
        # A check judged the solution, not the starter that it now follows.
        for element in page.main.select(f".check {Quarto.OUTPUT}, {_UNSEEN}"):
            element.extract()
    elif not _has_marking(root, page):
        return
    for source in page.soup.select(_SOURCE_VIEW):
        source.decompose()
    html = str(page.soup)
    for file in page.path.with_name(f"{page.path.stem}_files").rglob("*"):
        if file.is_file() and file.name not in html and quote(file.name) not in html:
            file.unlink()


def faults(page: Page, settings: Course) -> Iterator[str]:
    """Find what is private and has reached the page all the same."""
    words = "solution|marking" if settings.withholds(page.source) else "marking"
    fence = re.compile(rf"(?m)^\s*:::+\s*(\{{.*\.)?({words})\b")
    for code in page.main.select("code:not(.markdown, .md)"):
        if found := fence.search(code.get_text()):
            yield (
                f"`{found[0].strip()}` is shown as code, with all that it holds. "
                "Remove its indent, or close the code before it"
            )


def copied_sources(site: Path, settings: Course) -> Iterator[str]:
    """Find the sources that a page's `resources` hand out, solutions and all."""
    for path in site.rglob("*.qmd"):
        name = path.relative_to(site).as_posix()
        if settings.withholds(name) or _MARKING.search(path.read_text("utf-8", errors="replace")):
            path.unlink()
            yield f"{name}: this source would be published. Remove it from `resources`, or its link"


def _has_marking(root: Path, page: Page) -> bool:
    source = Path(page.source)
    texts = markup.sources(root, source).values() if (root / source).exists() else ()
    return any(map(_MARKING.search, texts))
