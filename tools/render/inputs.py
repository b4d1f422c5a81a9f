"""What a page's results depend on: its code, the settings, and the files that it has read."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

import yaml

from tools import book, course
from tools.render import cells, sources

# From which `_seed.qmd` takes the seed.
COURSE_FILE = ".quarto/course.json"
_REACH_EVERY_CELL = ("requirements.txt", "environment.yml", ".python-version", "_environment")
# Quarto's settings that act after the cells have run.
_AFTER_EXECUTION = {
    *("book", "project", "filters", "bibliography", "csl", "language", "resources", "theme"),
    *("title", "subtitle", "description", "abstract", "author", "date", "aliases"),
}
_STRING = re.compile(r"""(["'])([^"'\n{}]{1,200})(?:\1|\{)""")
_FILE_NAME = re.compile(r"[\w./-]+\.[a-zA-Z]\w{1,7}")
_OTHER_PROCESSES = re.compile(r"(?m)subprocess|os\.system|multiprocessing|joblib|n_jobs|^\s*!")
_SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/usr", "/System", "/Library", "C:/Windows")


def digest(content: bytes | str) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:20]


def for_execution(settings: Any) -> Any:
    """Return Quarto's settings, less those that cannot change a result."""
    if not isinstance(settings, dict):
        return settings
    return {k: for_execution(v) for k, v in settings.items() if k not in _AFTER_EXECUTION}


def page_settings(text: str) -> Any:
    try:
        return for_execution(yaml.safe_load(cells.front_matter(text)) or {})
    except yaml.YAMLError:
        return {}  # Quarto names the mistake when it renders the page.


class Inputs:
    """The digests of a book's inputs. Each is computed once, so make a new one after a change."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._digests = {COURSE_FILE: f"seed {course.read(root).seed}"}
        self._settings = for_execution(book.read_yaml(root / "_quarto.yml"))

    def of_code(self, page: Path, text: str) -> str:
        shared = [*_REACH_EVERY_CELL, *(f"{f.as_posix()}/_metadata.yml" for f in page.parents)]
        code = [part.text for part in cells.split(text) if part.kind == "cell"]
        everything = [self._settings, page_settings(text), [*map(self.of_file, shared)], code]
        return digest(json.dumps(everything, sort_keys=True, default=str))

    def of_file(self, name: str) -> str:
        """Return the digest of a file, or of all in a folder but the pages. Empty if missing."""
        if name not in self._digests:
            self._digests[name] = self._compute(self.root / name)
        return self._digests[name]

    def _compute(self, path: Path) -> str:
        if path.is_file():
            return digest(path.read_bytes().replace(b"\r\n", b"\n"))
        if not path.is_dir():
            return ""
        within = sources.files(path, top=path == self.root)
        names = sorted(file.relative_to(path).as_posix() for file in within)
        return digest(repr([(n, self._compute(path / n)) for n in names if not n.endswith(".qmd")]))


def read_by(page: Path, text: str, copy: Path, log: Path) -> list[str]:
    """Name what a page read as it ran in `copy`: from the book's root, or in full if outside."""
    folder = (copy / page).parent
    code = "\n".join(part.code for part in cells.split(text) if part.kind != "prose")
    paths = {*_opened(log), *_named(code, folder)}
    if _OTHER_PROCESSES.search(code):  # The recorder does not see what they read.
        paths |= {copy / "src", copy / "data", folder}
    names = set()
    for path in paths:
        if path.is_relative_to(copy):
            names.add(path.relative_to(copy).as_posix())
        elif path.is_file() and not _is_the_machines(path):
            names.add(path.as_posix())
    return sorted(names)


def _opened(log: Path) -> Iterator[Path]:
    first_uses: dict[str, bool] = {}
    for line in log.read_bytes().splitlines():
        first_uses.setdefault(*json.loads(line))
    for name, replaced in first_uses.items():
        if name.endswith(".pyc") and "__pycache__" in name:
            yield Path(source_from_cache(name))
        elif not replaced and "__pycache__" not in name:
            yield Path(name)


def _named(code: str, folder: Path) -> Iterator[Path]:
    """Yield the paths that the code spells out, which a library may read without Python."""
    for _, string in _STRING.findall(code):
        path = Path(os.path.normpath(folder / string))
        # The last part of a bare "." or "/" is no name: such strings split and join text.
        if re.search(r"\w", Path(string).name) and os.path.exists(path):
            yield path
        elif _FILE_NAME.fullmatch(string):
            yield path  # The page may have asked whether it exists.
        elif "/" in string.strip("./") and os.path.isdir(path.parent) and "\\" not in string:
            yield path.parent  # The start of an f-string, or a pattern.


def _is_the_machines(path: Path) -> bool:
    """Say whether a file belongs to Python, to the system, or to some program's settings."""
    folders = (sys.prefix, sys.base_prefix, *_SYSTEM_FOLDERS)
    if any(path.is_relative_to(folder) for folder in folders):
        return True
    private = (part.startswith(".") or part in ("AppData", "Caches") for part in path.parts)
    return any(private)
