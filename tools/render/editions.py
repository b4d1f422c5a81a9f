"""Record in a site each edition that was rendered into it, since part of a render replaces part."""

import hashlib
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tools import book, course
from tools.render import markup

RECORD = ".editions.json"


def record(root: Path, site: Path, *, instructor: bool) -> None:
    """Add the edition that is about to be rendered. A whole render begins with no record."""
    editions, current = _recorded(site), _current(root, instructor)
    if current not in editions:
        site.mkdir(parents=True, exist_ok=True)
        (site / RECORD).write_text(json.dumps([*editions, current]), encoding="utf-8")


def is_current(root: Path, site: Path, *, instructor: bool) -> bool:
    """Say whether a site is whole, and all made under today's rules for what is public."""
    whole = all((site / page.with_suffix(".html")).exists() for page in book.pages(root))
    return whole and _recorded(site) == [_current(root, instructor)]


def holds_withdrawn(root: Path, site: Path) -> bool:
    """Say whether a site may show what the students' edition now keeps back."""
    released = set(course.read(root).released)
    return any(old["instructor"] or set(old["released"]) - released for old in _recorded(site))


def discard_if_withdrawn(root: Path, site: Path) -> None:
    """Remove such a site at once, as the command in hand may fail, or write elsewhere."""
    if holds_withdrawn(root, site):
        with TemporaryDirectory(dir=root / ".build") as folder:
            site.rename(Path(folder, site.name))
        print(f"Removed {site.name}, which held solutions that are now withheld.", flush=True)


def _recorded(site: Path) -> list[dict[str, Any]]:
    return json.loads((site / RECORD).read_bytes()) if (site / RECORD).exists() else []


def _current(root: Path, instructor: bool) -> dict[str, Any]:
    settings = course.read(root)
    # Text that moves into a solution is withdrawn too, and may be in the PDF or another file.
    private = [
        line.text
        for page in book.pages(root)
        if not instructor
        for source in markup.sources(root, page).values()
        for line in markup.lines(source)
        if any("marking" in block.classes for block in line.blocks)
        or (line.is_private and settings.withholds(page.as_posix()))
    ]
    inputs = repr([settings, book.read_yaml(root / "_quarto.yml"), private])
    return {
        "instructor": instructor,
        "released": list(settings.released),
        "inputs": hashlib.sha256(inputs.encode()).hexdigest(),
    }
