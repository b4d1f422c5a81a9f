"""Rewrite a page's assertions for its notebook, where they must not stop a reader's experiment."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from nbformat import NotebookNode

_IMPORT = "from regbook.page import book_claims"


def soften(cells: list[NotebookNode]) -> None:
    """Put the cells' assertions inside `with book_claims():`, and import that in the first."""
    sources = [cell.source for cell in cells]
    for cell in cells:
        cell.source = wrapped(cell.source)
    if sources != [cell.source for cell in cells]:
        cells[0].source = _with_import(cells[0].source)


def wrapped(source: str) -> str:
    lines = source.split("\n")
    runs: list[list[int]] = []
    for first, last, depth in sorted(_assertions(source, lines)):
        if runs and runs[-1][1:] == [first, depth]:
            runs[-1][1] = last
        else:
            runs.append([first, last, depth])
    for first, last, depth in reversed(runs):
        block = ["    " + line for line in lines[first:last]]
        lines[first:last] = [" " * depth + "with book_claims():", *block]
    return "\n".join(lines)


def _assertions(source: str, lines: list[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the range of lines, and the indent, of each assertion that begins its line."""
    for node in ast.walk(_parse(source)):
        if isinstance(node, ast.stmt) and _is_assertion(node):
            first = node.lineno - 1
            if not lines[first][: node.col_offset].strip(" "):
                yield first, node.end_lineno or node.lineno, node.col_offset


def _is_assertion(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))):
            return name.startswith("assert_")
    return isinstance(node, ast.Assert)


def _parse(source: str) -> ast.Module:
    """Read a cell as Python, passing over IPython's magics. One that is not Python is empty."""
    for python in (source, re.sub(r"(?m)^( *)[%!].*", r"\1pass", source)):
        with suppress(SyntaxError):
            return ast.parse(python)
    return ast.Module([], [])


def _with_import(source: str) -> str:
    """Add the import after the cell's opening imports or, if it has none, after its title."""
    lines = source.split("\n")
    place = int(source.startswith("#"))
    for node in _parse(source).body:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            break
        place = node.end_lineno or place
    return "\n".join([*lines[:place], _IMPORT, *lines[place:]])
