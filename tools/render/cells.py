"""Split a page into prose, cells and inline values, by the rules that Quarto follows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tools import BuildError

_INCLUDE = re.compile(r"""(?m)^[ \t]*\{\{<\s*include\s+["']?(.+?)["']?\s*>\}\}[ \t]*$""")
_CELL = re.compile(r"(?ms)^([ \t]*)(```+)[ \t]*\{python(?: *[ ,][^\n]*)?\}[ \t]*\n.*?^\1\2[ \t]*$")
_VALUE = re.compile(r"(?<!`)`\{python\}[ \t][^`]+`")
_FRONT_MATTER = re.compile(r"(?s)\s*---[ \t]*\n(.*?)\n---[ \t]*\n")


@dataclass(frozen=True)
class Part:
    kind: Literal["prose", "cell", "value"]
    # As it was typed, so that a page is its parts, joined.
    text: str

    @property
    def code(self) -> str:
        """A cell's lines, with its options, or a value's expression."""
        if self.kind == "cell":
            return "\n".join(self.text.split("\n")[1:-1])
        return self.text.removeprefix("`{python}").removesuffix("`").strip()


def split(text: str) -> list[Part]:
    parts = []
    for piece, is_cell in _around(_CELL, text):
        if is_cell:
            parts.append(Part("cell", piece))
        else:
            parts += [Part("value" if found else "prose", x) for x, found in _around(_VALUE, piece)]
    return parts


def front_matter(text: str) -> str:
    return match[1] if (match := _FRONT_MATTER.match(text)) else ""


def read(root: Path, page: Path) -> str:
    """Return a page's text, with each file that it includes in its place."""

    def expand(file: Path, within: tuple[Path, ...]) -> str:
        def included(line: re.Match[str]) -> str:
            target = _target(root, page, line[1])
            if target.resolve() in within or not target.is_file():
                cause = "includes itself" if target.is_file() else "does not exist"
                raise BuildError(f"{page.as_posix()} includes {line[1]}, which {cause}.")
            return expand(target, (*within, target.resolve())) + "\n"

        return _INCLUDE.sub(included, text_of(file))

    return expand(root / page, ())


def files(root: Path, page: Path) -> list[Path]:
    """Return the page's file, and those that it includes."""
    found = [root / page]
    for source in found:
        for name in _INCLUDE.findall(text_of(source)):
            if (target := _target(root, page, name)).is_file() and target not in found:
                found.append(target)
    return found


def is_executed(root: Path, page: Path) -> bool:
    return _CELL.search(read(root, page)) is not None


def text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="replace")


def _target(root: Path, page: Path, name: str) -> Path:
    """Quarto resolves a nested include from the page too, not from the file that names it."""
    return root / name[1:] if name.startswith("/") else (root / page).parent / name


def _around(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, bool]]:
    """Yield the text's pieces in order, each with whether it is a match."""
    end = 0
    for match in pattern.finditer(text):
        yield text[end : match.start()], False
        yield match[0], True
        end = match.end()
    yield text[end:], False
