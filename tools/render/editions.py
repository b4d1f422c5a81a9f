"""Record in a site each edition that was rendered into it, since part of a render replaces part."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tools import course

RECORD = ".editions.json"


def record(root: Path, site: Path, *, instructor: bool) -> None:
    """Add the edition that is about to be rendered. A whole render begins with no record."""
    editions = _recorded(site)
    current = {"instructor": instructor, "released": list(course.read(root).released)}
    if current not in editions:
        site.mkdir(parents=True, exist_ok=True)
        (site / RECORD).write_text(json.dumps([*editions, current]), encoding="utf-8")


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
