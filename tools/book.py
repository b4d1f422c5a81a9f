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


def is_label(name: str) -> bool:
    """Say whether an id in a rendered page is an author's label. Quarto gives captions one too."""
    kind, dash, rest = name.partition("-")
    return bool(dash) and kind in LABEL_KINDS and "-caption-" not in rest


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except FileNotFoundError:
        raise BuildError(f"{path.name} is missing. Get it back from the book's source.") from None
    except yaml.YAMLError as error:
        raise BuildError(f"{path.name} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise BuildError(f"{path.name} should hold lines of the form `key: value`.")
    return content


def pages(root: Path) -> list[Path]:
    """Return the pages that `_quarto.yml` lists, in order, relative to `root`."""
    book = read_yaml(root / "_quarto.yml").get("book")
    book = book if isinstance(book, dict) else {}
    listed = list(_flatten(book.get("chapters"), "`chapters` under `book`"))
    if "appendices" in book:
        listed += _flatten(book["appendices"], "`appendices`")
    for page in listed:
        if not (root / page).is_file():
            raise BuildError(f"_quarto.yml lists {page.as_posix()}, but there is no such file.")
    return listed


def _flatten(entries: object, owner: str) -> Iterator[Path]:
    if not isinstance(entries, list):
        raise BuildError(
            f"_quarto.yml: {owner} has no list of pages. "
            "List each on a line such as `- notes/page.qmd`, or delete what is left of it."
        )
    for entry in entries:
        match entry:
            case str(name) | {"file": str(name)} | {"href": str(name)}:
                yield Path(name)
            case {"part": str(title)}:
                yield from _flatten(entry.get("chapters"), f"the part “{title}”")
            case {"part": _}:
                raise BuildError("_quarto.yml: a `part:` has no title. Give it one, in quotes.")
            case _:
                raise BuildError(
                    f"_quarto.yml: {owner} has an entry that is neither a page nor a part: "
                    f"`- {entry or ''}`. Mend it, or delete it."
                )
