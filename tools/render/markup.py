"""Read the blocks of a page's source, so that they can be checked before anything is rendered."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tools.render import cells

# A fence may stand in a quotation, or open an item of a list.
_MARGIN = re.compile(r"(?:[\s>]|(?:[-+*]|\(?\w{1,3}[.)])\s+(?=:::|```|~~~))*")
_CODE_FENCE = re.compile(r"(`{3,}(?=[^`]*$)|~{3,})\s*(.*)")
_BLOCK_FENCE = re.compile(r":{3,}\s*(.*?)[\s:]*")
_INLINE_CODE = re.compile(r"(`+).+?\1")
_CODE_OR_COMMENT = re.compile(r"(`+).+?\1|<!--.*?(-->|$)")
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]*)|\S+""")


@dataclass(frozen=True)
class Attributes:
    """What stands in the braces of `::: {#label .class}`, or in an HTML tag."""

    label: str
    classes: tuple[str, ...]
    title: str = ""

    @classmethod
    def read(cls, text: str) -> Attributes:
        label = title = ""
        classes: list[str] = []
        for match in _ATTRIBUTE.finditer(text):
            word, key, value = match[0], match[1], (match[2] or "").strip("\"'")
            if key == "class":
                classes += value.split()
            elif key == "id" or word[0] == "#":
                label = value or word[1:]
            elif key == "title":
                title = value
            elif word[0] == ".":
                classes += word[1:].split(".")
            elif not key and word != "-":
                classes.append(f"{{{word}}}")  # As pandoc reads `::: {solution}`.
        return cls(label, tuple(classes), title)

    @property
    def is_solution(self) -> bool:
        return "solution" in self.classes or self.label.startswith("sol-")

    @property
    def is_private(self) -> bool:
        """Say whether `filters/assignments.lua` drops such a block from a withheld page."""
        return self.is_solution or "marking" in self.classes


@dataclass(frozen=True)
class Line:
    number: int
    kind: Literal["prose", "opening", "closing", "code fence", "code", "comment"]
    text: str
    # The blocks around it, the outermost first. A fence belongs to its own block.
    blocks: tuple[Attributes, ...]

    @property
    def is_private(self) -> bool:
        return any(block.is_private for block in self.blocks)


def sources(root: Path, page: Path) -> dict[str, str]:
    """Return the text of a page and of each file that it includes, by name."""
    return {
        path.relative_to(root).as_posix(): cells.text_of(path) for path in cells.files(root, page)
    }


def lines(source: str) -> Iterator[Line]:
    blocks: tuple[Attributes, ...] = ()
    code_fence, in_comment = "", False
    for number, typed in enumerate(source.split("\n"), start=1):
        text = _MARGIN.sub("", typed, count=1).rstrip()
        if code_fence:
            yield Line(number, "code", text, blocks)
            if text.startswith(code_fence) and not text.strip(code_fence):
                code_fence = ""
            continue
        if in_comment:
            comment, end, text = typed.partition("-->")
            yield Line(number, "comment", comment, blocks)
            if not end:
                continue
        found = [match for match in _CODE_OR_COMMENT.finditer(text) if not match[1]]
        in_comment = bool(found) and not found[-1][2]
        for match in found:
            yield Line(number, "comment", match[0].removeprefix("<!--"), blocks)
            text = text.replace(match[0], "").strip()

        if fence := _CODE_FENCE.match(text):
            code_fence = fence[1]
            yield Line(number, "code fence", fence[2], blocks)
        elif not (fence := _BLOCK_FENCE.fullmatch(text)):
            yield Line(number, "prose", text, blocks)
        elif name := fence[1]:
            braced = re.fullmatch(r"\{(.*)\}", name)
            blocks += (Attributes.read(braced[1]) if braced else Attributes("", (name,)),)
            yield Line(number, "opening", text, blocks)
        else:
            yield Line(number, "closing", text, blocks)
            blocks = blocks[:-1]


def without_code(prose: str) -> str:
    return _INLINE_CODE.sub("code", prose)
