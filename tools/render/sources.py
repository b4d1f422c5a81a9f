"""Copy the book's sources into a stage, where Quarto can write what it likes."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tools import OWN_NOTEBOOKS

_NOT_SOURCES = {
    *("_book", "_freeze", "_instructor", OWN_NOTEBOOKS),
    *("benchmarks", "node_modules", "site_libs", "tests"),
}
# A stage keeps these, so that mending one page does not execute the others again.
_KEPT = {"_freeze", ".quarto"}

# The time and size that each file had when it was copied.
type Copied = dict[Path, tuple[int, int]]


def copy_sources(root: Path, stage: Path) -> Copied:
    stage.mkdir(parents=True, exist_ok=True)
    for old in stage.iterdir():
        if old.name not in _KEPT:
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    return copy_changes(root, stage, {})


def copy_changes(root: Path, stage: Path, before: Copied) -> Copied:
    now: Copied = {}
    for path in [root / ".python-version", *_walk(root, ())]:
        name = path.relative_to(root)
        with suppress(FileNotFoundError):  # A dangling link, or an editor in the act of saving.
            if path.is_dir():
                (stage / name).mkdir(exist_ok=True)
            elif path.is_file():
                status = path.stat()
                state = status.st_mtime_ns, status.st_size
                if state != before.get(name):
                    shutil.copy(path, stage / name)
                now[name] = state
    for name in before.keys() - now.keys():
        (stage / name).unlink(missing_ok=True)
    return now


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Yield what a folder holds, following links unless they lead back up."""
    way = (*above, folder.resolve())
    for path in folder.glob("[!.]*"):
        if path.name == "__pycache__" or (not above and path.name in _NOT_SOURCES):
            continue
        if not path.is_dir():
            yield path
        elif not any(passed.is_relative_to(path.resolve()) for passed in way):
            yield path
            yield from _walk(path, way)
