"""What Quarto runs before it renders: check the sources, drop stale results, pass on settings."""

import json
import os
import sys
from pathlib import Path

from tools import FAULTS_HEADING, BuildError, book, course
from tools.render import editions, freeze, near_misses, unlisted


def write_settings(root: Path) -> None:
    settings = course.edition(root)
    listed = [page.as_posix() for page in book.pages(root)]
    content = {
        "seed": settings.seed,
        "shows_solutions": {page: not settings.withholds(page) for page in listed},
        "shows_marking": course.is_instructors_edition(),
        "unlisted_pages": {page.as_posix(): True for page in unlisted.pages(root)},
        "unlisted_labels": unlisted.labels(root),
    }
    (root / ".quarto").mkdir(exist_ok=True)
    (root / ".quarto/course.json").write_text(json.dumps(content), encoding="utf-8")


def prepare(root: Path, site: Path, pages: list[Path]) -> None:
    write_settings(root)
    faults = list(near_misses.faults(root, pages))
    instructor, preview = course.is_instructors_edition(), os.environ.get("BOOK_PREVIEW")
    if not (instructor or preview) and editions.holds_withdrawn(root, site):
        faults.append(
            f"{site.name} holds solutions that are now withheld. "
            "Render the whole book: `python run.py build`, or `quarto render`"
        )
    if faults:
        print(FAULTS_HEADING, *dict.fromkeys(faults), sep="\n  ", file=sys.stderr)
        if not preview:
            sys.exit(1)
    editions.record(root, site, instructor=instructor)
    freeze.drop_stale(root, pages)


if __name__ == "__main__":
    root = Path.cwd()
    names = os.environ.get("QUARTO_PROJECT_INPUT_FILES", "").splitlines()
    try:
        prepare(root, root / os.environ["QUARTO_PROJECT_OUTPUT_DIR"], list(map(Path, names)))
    except BuildError as error:
        sys.exit(str(error))
