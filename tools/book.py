"""The pages that the book consists of, and the kinds of label that they use."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from tools import BuildError

LABEL_KINDS = {
    "sec": "a section",
    "fig": "a figure",
    "tbl": "a table",
    "eq": "an equation",
    "def": "a definition",
    "thm": "a theorem",
    "lem": "a lemma",
    "prp": "a proposition",
    "cor": "a corollary",
    "alg": "an algorithm",
    "exm": "an example",
    "exr": "an exercise",
}


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise BuildError(f"{path.name} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise BuildError(f"{path.name} should hold lines of the form `key: value`.")
    return content


def pages(root: Path) -> list[Path]:
    """Return the pages that `_quarto.yml` lists, in order, relative to `root`."""
    book = read_yaml(root / "_quarto.yml")["book"]
    listed = list(_flatten(book["chapters"] + book.get("appendices", [])))
    for page in listed:
        if not (root / page).is_file():
            raise BuildError(f"_quarto.yml lists {page.as_posix()}, but there is no such file.")
    return listed


def _flatten(entries: list[Any]) -> Iterator[Path]:
    for entry in entries:
        if isinstance(entry, str):
            yield Path(entry)
        elif "chapters" in entry:
            yield from _flatten(entry["chapters"])
        else:
            yield Path(entry.get("file") or entry["href"])
