"""Make the site's PDF. `job.py` runs this, and reads a fault from its output."""

import sys
from pathlib import Path

from tools import BuildError, book, course
from tools.pdf import document
from tools.site import titles, withheld
from tools.site.page import Page, parse
from tools.site.selectors import Quarto


def main(root: Path, site: Path, originals: Path, folder: Path, *, instructor: bool) -> None:
    settings, pages = course.edition(root, instructor=instructor), []
    for name in (page.with_suffix(".html") for page in book.pages(root)):
        pages.append(Page(site, site / name, parse((originals / name).read_text("utf-8"))))
        withheld.remove_traces(root, pages[-1], settings)
    title, subtitle = titles.of_book(pages[0]), pages[0].main.select_one(Quarto.SUBTITLE)
    document.write(
        pages,
        folder,
        title=settings.title or title,
        subtitle=subtitle.get_text() if subtitle else "",
        details=titles.details(settings, title),
    )


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:5]), instructor=sys.argv[5] == "1")
    except BuildError as error:
        print(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
