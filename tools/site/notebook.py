"""Make a page's notebook from the rendered page, in which references and values are resolved."""

import copy
import re
from collections.abc import Iterator

import nbformat
from bs4 import Tag

from tools.site import binder, markdown
from tools.site.page import Page, one, parse

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_IF_MISSING = """\
# Look for regbook, the book's package.
import importlib.util

if importlib.util.find_spec("regbook") is None:
"""
# By its address, never by its name, which on a package index may be someone else's.
_INSTALL = """\
    # If an import fails after this, restart the kernel and run the notebook again.
    %pip install --quiet "regbook[notebooks] @ {address}"\
"""
_EXPLAIN = f"""\
    raise ModuleNotFoundError(
        "This notebook needs regbook. Download 'All notebooks' from the book's front "
        "page, unpack it, and in that folder run: "
        "python -m pip install -r {binder.REQUIREMENTS}"
    )\
"""


def write(page: Page, site: str, wheel: str) -> None:
    main = copy.copy(page.main)
    _gather_cells(main)
    _set_out_exercises(main)
    code_cells = [_take_code(cell) for cell in main.select(".cell")]
    texts = markdown.convert(main, page.address, site).split(markdown.CELL_BREAK)
    cells = list(_interleave(texts, code_cells))
    cells.insert(1, _installing_cell(site, wheel))
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})
    nbformat.write(notebook, page.path.with_suffix(".ipynb"))


def _installing_cell(site: str, wheel: str) -> nbformat.NotebookNode:
    remedy = _INSTALL.format(address=f"{site}/{wheel}") if site else _EXPLAIN
    return nbformat.v4.new_code_cell(_IF_MISSING + remedy, metadata=_metadata(["install"]))


def _metadata(tags: list[str]) -> dict[str, object]:
    """Tag a cell, and collapse it if a reader only runs it."""
    collapsed = {"jupyter": {"source_hidden": True}} if {"install", "check"} & set(tags) else {}
    return {"tags": tags, **collapsed}


def _gather_cells(main: Tag) -> None:
    """Undo Quarto's lifting of a figure's or a table's code out of its cell."""
    for cell in main.select(".cell"):
        if not cell.select_one(".cell-code") and (code := cell.find_previous(class_="cell-code")):
            cell.insert(0, code.find_parent(class_="code-fold") or code)


def _set_out_exercises(main: Tag) -> None:
    """Put each check right after its starter, and leave a solution's code as text to read."""
    for exercise in main.select(".exercise:has(.starter)"):
        for check in reversed(exercise.select(".check")):
            exercise.select(".starter")[-1].insert_after(check)
    for cell in main.select(".fold-solution .cell"):
        listing = parse('<pre class="python"><code></code></pre>')
        one(listing, "code").string = _source(cell)
        cell.replace_with(listing, *cell.select(".cell-output-stdout pre, .cell-output table"))


def _take_code(cell: Tag) -> nbformat.NotebookNode:
    """Return a cell of the page as a code cell, and leave a break in its place."""
    source = _source(cell)
    if summary := cell.select_one(".code-fold summary"):
        source = f"# {summary.get_text().strip()}\n{source}"
    tags = [name for name in ("starter", "check") if name in cell["class"]]
    code: nbformat.NotebookNode = nbformat.v4.new_code_cell(source, metadata=_metadata(tags))
    notes = parse("<ol></ol>")
    for note in cell.select("dl.code-annotation-container-grid dd"):
        note.name = "li"
        one(notes, "ol").append(note)
    remains = [notes] if notes.select("li") else []
    cell.replace_with(parse(f"<p>{markdown.CELL_BREAK}</p>"), *remains, *cell.select("figcaption"))
    return code


def _source(cell: Tag) -> str:
    lines = []
    for line in cell.select(".cell-code code > span[id]"):
        # An annotation's number stands before its line on the site, and after it here.
        anchor = line.find_previous_sibling()
        number = anchor.get("data-target-annotation") if anchor else None
        lines.append(line.get_text() + (f"  # ({number})" if number else ""))
    return "\n".join(lines)


def _interleave(
    texts: list[str], code_cells: list[nbformat.NotebookNode]
) -> Iterator[nbformat.NotebookNode]:
    for text, code in zip(texts, [*code_cells, None], strict=True):
        for section in re.split(r"\n(?=## |### Exercise |\*\*Question\.\*\*)", text):
            if section.strip():
                yield nbformat.v4.new_markdown_cell(section.strip())
        if code is not None:
            yield code
