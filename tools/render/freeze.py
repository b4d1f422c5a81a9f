"""Keep `_freeze` true to its inputs.

Quarto notices a change to a page's own source and to nothing else. So each page's results get a
stamp, the hash of all that went into them, and are dropped when it no longer matches.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from tools import book, course

RESULTS = "execute-results/html.json"
# Quarto keeps a second, hidden copy, and falls back on it.
FREEZERS = ("_freeze", ".quarto/_freeze")

_SHARED_INPUTS = (
    "src/**/*",
    "data/**/*",
    "requirements.txt",
    "environment.yml",
    ".python-version",
    "_environment",
    "_variables.yml",
)
_INCLUDE = re.compile(r"""\{\{<\s*include\s+["']?(.+?)["']?\s*>\}\}""")


def drop_stale(root: Path, pages: Iterable[Path]) -> None:
    """Drop the results of those pages that are stale, and stamp the ones about to be made."""
    for page, stamp in _stamps(root, pages):
        if not _is_current(root, page, stamp):
            _drop(root, page)
            _stamp_file(root, page).parent.mkdir(parents=True, exist_ok=True)
            _stamp_file(root, page).write_bytes(stamp)


def out_of_date(root: Path) -> list[Path]:
    """Return the pages whose results are missing or stale."""
    stamps = _stamps(root, book.pages(root))
    return [page for page, stamp in stamps if not _is_current(root, page, stamp)]


def adopt(root: Path, stage: Path) -> None:
    """Give a stage the book's results, except where only the stage's own are up to date."""
    shutil.rmtree(stage / ".quarto/_freeze", ignore_errors=True)
    better_in_stage = set(out_of_date(root)) - set(out_of_date(stage))
    for page in set(_stamped_pages(root)) - better_in_stage:
        _copy(root, stage, page)


def adopt_missing(other: Path, stage: Path) -> None:
    """Give a stage the results that it lacks, if another stage has them for the same inputs."""
    for page, stamp in _stamps(stage, out_of_date(stage)):
        if _is_current(other, page, stamp):
            _copy(other, stage, page)


def tidy(root: Path) -> None:
    """Remove the results of pages that are gone, and the random ids that Jupyter gives cells."""
    for page in _stamped_pages(root):
        if not ((root / page).exists() and is_executed(root, page)):
            _drop(root, page)
    for results in (root / "_freeze").rglob(RESULTS):
        text = results.read_text(encoding="utf-8")
        steady = re.sub(r"(?<=::: \{)#[0-9a-f]{8} (?=\.cell)", "", text)
        if steady != text:
            results.write_text(steady, encoding="utf-8", newline="\n")


def is_executed(root: Path, page: Path) -> bool:
    sources = with_includes(root, root / page)
    return any(re.search(rb"(?m)^\s*```+\s*\{python", _content(source)) for source in sources)


def with_includes(root: Path, page: Path) -> list[Path]:
    """Return the page and all that it includes. Quarto resolves nested paths from the page."""
    found = [page]
    for source in found:
        for name in _INCLUDE.findall(_content(source).decode(errors="replace")):
            included = root / name[1:] if name.startswith("/") else page.parent / name
            if included.is_file() and included not in found:
                found.append(included)
    return found


def _folder(root: Path, page: Path) -> Path:
    return root / "_freeze" / page.with_suffix("")


def _stamp_file(root: Path, page: Path) -> Path:
    return root / "_freeze" / page.with_suffix(".sha256")


def _stamped_pages(root: Path) -> list[Path]:
    freezer = root / "_freeze"
    return [stamp.relative_to(freezer).with_suffix(".qmd") for stamp in freezer.rglob("*.sha256")]


def _drop(root: Path, page: Path) -> None:
    for freezer in FREEZERS:
        shutil.rmtree(root / freezer / page.with_suffix(""), ignore_errors=True)
    _stamp_file(root, page).unlink(missing_ok=True)


def _copy(root: Path, stage: Path, page: Path) -> None:
    _drop(stage, page)
    if _folder(root, page).exists():
        shutil.copytree(_folder(root, page), _folder(stage, page))
        shutil.copy(_stamp_file(root, page), _stamp_file(stage, page))


def _is_current(root: Path, page: Path, stamp: bytes) -> bool:
    complete = (_folder(root, page) / RESULTS).exists() and _stamp_file(root, page).exists()
    return complete and _content(_stamp_file(root, page)) == stamp


def _stamps(root: Path, pages: Iterable[Path]) -> Iterator[tuple[Path, bytes]]:
    settings = book.read_yaml(root / "_quarto.yml")
    # Which pages there are, and where they go, changes no page's results.
    settings = {key: value for key, value in settings.items() if key not in ("book", "project")}
    shared = json.dumps(settings, sort_keys=True, default=str)
    shared += _hash(root, _glob(root, _SHARED_INPUTS))
    for page in pages:
        if is_executed(root, page):
            folder = (root / page).parent
            beside = _glob(folder, ["_metadata.yml", "data/**/*"] + ["*.py"] * (folder != root))
            sources = with_includes(root, root / page)
            own = _hash(root, [*sources, *beside])
            if any(source.name == "_seed.qmd" for source in sources):
                own += f"seed {course.read(root).seed}"
            yield page, hashlib.sha256((shared + own).encode()).hexdigest().encode() + b"\n"


def _glob(folder: Path, patterns: Iterable[str]) -> list[Path]:
    found = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    return [path for path in found if path.suffix != ".pyc" and not path.name.startswith(".")]


def _hash(root: Path, files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for name, path in sorted((path.relative_to(root).as_posix(), path) for path in files):
        digest.update(name.encode() + hashlib.sha256(_content(path)).digest())
    return digest.hexdigest()


def _content(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")
