"""Copies of the book to measure, whole or cut down to some pages."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from tools import ROOT, book
from tools.render import sources

FRONT, BACK = Path("index.qmd"), Path("references.qmd")


def chosen_pages(names: Sequence[str]) -> list[Path]:
    """Return the named pages, or with no names all of them."""
    listed = book.pages(ROOT)
    pages = [Path(name).with_suffix(".qmd") for name in names]
    if unknown := [page.as_posix() for page in pages if page not in listed]:
        raise SystemExit(f"_quarto.yml does not list {', '.join(unknown)}.")
    return pages or listed


def copy_book(target: Path, pages: Sequence[Path], *, results: bool) -> None:
    """Copy the book with only these pages listed, between its first page and its references."""
    sources.copy_sources(ROOT, target)
    if results:
        shutil.copytree(ROOT / "_freeze", target / "_freeze")
    if pages != book.pages(ROOT):
        settings = read_settings(target)
        chapters = [FRONT, *(page for page in pages if page not in (FRONT, BACK)), BACK]
        settings["book"]["chapters"] = [page.as_posix() for page in chapters]
        settings["book"].pop("appendices", None)
        write_settings(target, settings)


def remove_hooks(root: Path) -> None:
    settings = read_settings(root)
    del settings["project"]["pre-render"], settings["project"]["post-render"]
    write_settings(root, settings)


def read_settings(root: Path) -> dict[str, Any]:
    return book.read_yaml(root / "_quarto.yml")


def write_settings(root: Path, settings: dict[str, Any]) -> None:
    (root / "_quarto.yml").write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")
