"""A page's results, stored without its prose, so that an edit to the prose executes nothing.

A store is a folder with a file for each page, and in it a line of JSON for each version of the
results. `_freeze/` has one version, or after a merge both sides' (see `.gitattributes`).
"""

import base64
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tools import book
from tools.render import cells
from tools.render.inputs import Inputs

FREEZER = "_freeze"
# Results that no finished build has stored yet, and a few earlier ones.
RECENT = ".build/results"
QUARTOS_RESULTS = "execute-results/html.json"
_SUFFIX = ".jsonl"


@dataclass(frozen=True)
class Results:
    code: str
    read: dict[str, str]
    # In Markdown: each cell with its outputs, and each inline value under its `value_name`.
    cells: list[str]
    values: dict[str, str]
    # The figures that Quarto writes to files, in base64, and the rest of its own record.
    figures: dict[str, str]
    quarto: dict[str, Any]

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    def fill(self, text: str) -> str:
        """Return a page as Quarto has it after executing it."""
        outputs = iter(self.cells)
        pieces = []
        for name, part in named_parts(text):
            if part.kind == "cell":
                pieces.append(f"\n{next(outputs)}\n")
            else:
                pieces.append(self.values[name] if part.kind == "value" else part.text)
        return "".join(pieces)

    def write_figures(self, folder: Path) -> None:
        for name, content in self.figures.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(base64.b64decode(content))


def named_parts(text: str) -> Iterator[tuple[str, cells.Part]]:
    """Yield a page's parts. A value is named by the cell that it follows, and its expression."""
    count = 0
    for part in cells.split(text):
        count += part.kind == "cell"
        yield f"{count} {part.code}" * (part.kind == "value"), part


def find(inputs: Inputs, page: Path, stores: Sequence[Path]) -> Results | None:
    """Return stored results that were made from today's inputs, if there are any."""
    text = cells.read(inputs.root, page)
    code, values = inputs.of_code(page, text), {name for name, _ in named_parts(text) if name}
    for line in (line for store in stores for line in _lines(store, page)):
        with suppress(ValueError, TypeError):  # What cannot be read is executed again.
            found = Results(**json.loads(line))
            same_files = (inputs.of_file(name) == digest for name, digest in found.read.items())
            if found.code == code and values <= found.values.keys() and all(same_files):
                return found
    return None


def out_of_date(root: Path) -> list[Path]:
    """Return the pages for which `_freeze` has no results, or stale ones."""
    inputs, executed = Inputs(root), [p for p in book.pages(root) if cells.is_executed(root, p)]
    return [page for page in executed if not find(inputs, page, [root / FREEZER])]


def save(store: Path, page: Path, results: Results, *, earlier: int = 0) -> None:
    """Put the results first in the page's file, and keep as many `earlier` versions."""
    line, old = results.to_json().encode(), _lines(store, page)
    if (lines := [line, *[other for other in old if other != line][:earlier]]) != old:
        file = store / page.with_suffix(_SUFFIX)
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(f".{os.getpid()}.partial")
        partial.write_bytes(b"\n".join([*lines, b""]))
        partial.replace(file)


def tidy(root: Path, *, of_deleted_pages: bool) -> None:
    """Leave nothing in `_freeze` but results of pages with cells.

    Those of a deleted page usually stay: git would see a conflict when the book's own change.
    """
    without_cells = [page for page in book.pages(root) if not cells.is_executed(root, page)]
    for path in sorted((root / FREEZER).rglob("*"), reverse=True):
        page = path.relative_to(root / FREEZER).with_suffix(".qmd")
        if path.is_dir():
            with suppress(OSError):
                path.rmdir()
        elif (
            path.suffix != _SUFFIX
            or page in without_cells
            or (of_deleted_pages and not (root / page).exists())
        ):
            path.unlink()


def hand_to_quarto(root: Path, page: Path, results: Results | None) -> None:
    """Write the record from which Quarto renders a page without executing it, or remove it."""
    # Quarto keeps a second, hidden copy, and falls back on it.
    for freezer in (FREEZER, f".quarto/{FREEZER}"):
        shutil.rmtree(root / freezer / page.with_suffix(""), ignore_errors=True)
    if results:
        folder = root / FREEZER / page.with_suffix("")
        source = (root / page).read_text("utf-8", errors="replace").encode()
        record = {
            "hash": hashlib.md5(source, usedforsecurity=False).hexdigest(),
            "result": results.quarto | {"markdown": results.fill(cells.read(root, page))},
        }
        (folder / QUARTOS_RESULTS).parent.mkdir(parents=True)
        (folder / QUARTOS_RESULTS).write_text(json.dumps(record), encoding="utf-8")
        results.write_figures(folder)


def _lines(store: Path, page: Path) -> list[bytes]:
    file = store / page.with_suffix(_SUFFIX)
    return file.read_bytes().splitlines() if file.exists() else []
