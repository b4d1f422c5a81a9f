"""Mark elements as calls to the functions of `theme/print.typ`, which `calls.lua` writes out."""

import re

from bs4.element import PageElement, Tag


def as_code(value: object) -> str:
    """Return a value as Typst code. A string stays a string, whatever it holds."""
    match value:
        case str():
            return '"' + re.sub(r'[\\"\x00-\x1f\x85\u2028\u2029]', _escape, value) + '"'
        case list():
            return "(" + "".join(f"{as_code(item)}, " for item in value) + ")"
        case dict():
            return "(:" + ", ".join(f"{as_code(k)}: {as_code(v)}" for k, v in value.items()) + ")"
        case _:
            return str(value).lower()


def _escape(character: re.Match[str]) -> str:
    return f"\\u{{{ord(character[0]):x}}}"


def call(function: str, *arguments: object) -> str:
    return f"{function}({', '.join(map(as_code, arguments))})"


def element(name: str, *children: PageElement | str) -> Tag:
    tag = Tag(name=name)
    tag.extend(children)
    return tag


def raw(code: str, name: str = "span") -> Tag:
    """Return an element that stands for Typst markup: a `span` in a line, or a `div` on its own."""
    return Tag(name=name, attrs={"data-raw": code})


def inline(tag: Tag, function: str, *arguments: object) -> Tag:
    """Make the words in `tag` the last argument of a function."""
    tag.name, tag.attrs = "span", {"data-call": call(function, *arguments)}
    return tag


def block(tag: Tag, function: str, *arguments: object, title: Tag | None = None) -> Tag:
    """Make the words in `title`, and then the blocks in `tag`, the last arguments of a function."""
    tag.name, tag.attrs = "div", {"data-call": call(function, *arguments)}
    if title is not None:
        title.name, title.attrs = "div", {"class": "call-title"}
        tag.insert(0, title)
    return tag
