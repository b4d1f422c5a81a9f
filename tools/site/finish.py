"""After Quarto has rendered: finish each page, write its notebook, and check the site."""

import sys
from pathlib import Path

from tools import BuildError, Faults, book, course
from tools.notebooks import archive, binder, notebook
from tools.pdf import write as write_pdf
from tools.site import (
    assets,
    checks,
    figure_data,
    gallery,
    links,
    math,
    offers,
    polish,
    search,
    titles,
    withheld,
)
from tools.site.page import Page


def finish(
    root: Path, site: Path, rendered: list[Path], memory: Path, *, instructor: bool, pdf: bool
) -> None:
    """Finish the rendered pages in place, and bring the rest of the site into line with them."""
    settings = course.edition(root, instructor=instructor)
    pages = [Page.read(site, path) for path in rendered]
    pages = [page for page in pages if not page.finished]
    faults = [f"{page.source}: {fault}" for page in pages for fault in checks.faults(page)]
    for page in pages:
        withheld.remove_traces(root, page, settings)
        faults += [f"{page.source}: {fault}" for fault in withheld.faults(page, settings)]
    faults += withheld.copied_sources(site, settings)
    _list_omitted(pages)
    if pdf and not faults and len(pages) == len(book.pages(root)):
        faults += _write_pdf(root, site, pages, settings)
    wheel = binder.write(root, site)
    for page in pages:
        titles.apply(page, settings)
        if page.has_notebook:
            notebook.write(page, settings.site_address, wheel)
        figure_data.move_to_files(page)
        gallery.fill(page)
        offers.add(page, settings)
        polish.polish(page)
    formulas, tex_faults = math.typeset(pages)
    search.update(site, pages, formulas)
    for page in pages:
        page.write(formulas)
    assets.install(root, site)
    archive.write(site)
    if faults := faults + tex_faults + links.faults(site, pages):
        raise Faults(faults)


def _write_pdf(root: Path, site: Path, pages: list[Page], settings: course.Course) -> list[str]:
    """Return a failure as a fault, so that the later checks still get to name its cause."""
    by_source = {page.source: page for page in pages}
    in_order = [by_source[page.as_posix()] for page in book.pages(root)]
    title, subtitle = titles.of_book(in_order[0]), in_order[0].main.select_one(".subtitle")
    try:
        write_pdf(
            in_order,
            site / offers.PDF,
            title=settings.title or title,
            subtitle=subtitle.get_text() if subtitle else "",
            details=titles.details(settings, title),
        )
    except BuildError as error:
        return [str(error)]
    return []


def _list_omitted(pages: list[Page]) -> None:
    for page in pages:
        if targets := sorted({str(span["data-target"]) for span in page.main.select(".omitted")}):
            listed = ", ".join(targets)
            print(f"{page.source}: plain words for what is not listed: {listed}", file=sys.stderr)
