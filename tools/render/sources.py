"""Copy the book's sources into a stage, where Quarto can write what it likes."""

import shutil
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path

from tools import OWN_NOTEBOOKS

_NOT_SOURCES = {
    *("_book", "_freeze", "_instructor", OWN_NOTEBOOKS),
    *("benchmarks", "node_modules", "site_libs", "tests"),
}
# A stage keeps these, so that the next build does only what is new.
_KEPT = {"_book", ".quarto"}

# Each file's time and size, by its path from the root.
type States = dict[Path, tuple[int, int]]


def files(folder: Path, *, top: bool = True) -> Iterator[Path]:
    """Yield the sources in the book's root or, with `top=False`, in another folder."""
    if top:
        yield folder / ".python-version"
    yield from (path for path in _walk(folder, (), top) if path.is_file())


def states(root: Path) -> States:
    found = {}
    for path in files(root):
        with suppress(FileNotFoundError):  # An editor in the act of saving.
            status = path.stat()
            found[path.relative_to(root)] = status.st_mtime_ns, status.st_size
    return found


def copy_sources(root: Path, stage: Path) -> None:
    stage.mkdir(parents=True, exist_ok=True)
    for old in stage.iterdir():
        if old.name not in _KEPT:
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    for folder in filter(Path.is_dir, _walk(root, (), True)):
        (stage / folder.relative_to(root)).mkdir()  # A page may write into an empty one.
    copy_changes(root, stage, {}, states(root))


def copy_changes(
    root: Path, stage: Path, before: States, now: States, skipped: Container[Path] = ()
) -> None:
    for name in (name for name, state in now.items() if state != before.get(name)):
        (stage / name).parent.mkdir(parents=True, exist_ok=True)
        if name not in skipped:
            with suppress(FileNotFoundError):
                shutil.copy2(root / name, stage / name)
    for name in before.keys() - now.keys():
        (stage / name).unlink(missing_ok=True)


def _walk(folder: Path, above: tuple[Path, ...], top: bool) -> Iterator[Path]:
    """Yield what a folder holds, following links unless they lead back up."""
    way = (*above, folder.resolve())
    for path in folder.glob("[!.]*"):
        if path.name == "__pycache__" or (top and path.name in _NOT_SOURCES):
            continue
        if not path.is_dir():
            yield path
        elif not any(passed.is_relative_to(path.resolve()) for passed in way):
            yield path
            yield from _walk(path, way, False)
