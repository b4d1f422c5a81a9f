"""A rendered page, open for changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from tools.site.selectors import Quarto

# Stands for a typeset formula until the page is written: parsing KaTeX's markup would be slow.
FORMULA = "\ue000{}\ue001"
FORMULA_PATTERN = re.compile(FORMULA.format(r"(\d+)"))


@dataclass(frozen=True)
class Page:
    site: Path
    path: Path
    soup: BeautifulSoup

    @classmethod
    def read(cls, site: Path, path: Path) -> Page:
        return cls(site, path, parse(path.read_text(encoding="utf-8")))

    @property
    def address(self) -> str:
        return self.path.relative_to(self.site).as_posix()

    @property
    def source(self) -> str:
        return source_of(self.site, self.path)

    @property
    def to_root(self) -> str:
        return "../" * self.address.count("/")

    @property
    def main(self) -> Tag:
        return self.one("main")

    @property
    def is_front(self) -> bool:
        return self.address == "index.html"

    @property
    def has_notebook(self) -> bool:
        return self.main.select_one(Quarto.CELL) is not None

    def one(self, selector: str) -> Tag:
        return one(self.soup, selector)

    def write(self, formulas: Sequence[str]) -> None:
        self.one("html")["data-finished"] = ""
        html = FORMULA_PATTERN.sub(lambda match: formulas[int(match[1])], str(self.soup))
        self.path.write_text(html, encoding="utf-8", newline="\n")


def is_finished(path: Path) -> bool:
    return path.exists() and re.search(rb"<html[^>]* data-finished", path.read_bytes()) is not None


def source_of(site: Path, path: Path) -> str:
    return path.relative_to(site).with_suffix(".qmd").as_posix()


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def one(parent: Tag, selector: str) -> Tag:
    found = parent.select_one(selector)
    if found is None:
        raise LookupError(f"Quarto's output has no `{selector}`; has its markup changed?")
    return found
