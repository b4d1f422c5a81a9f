"""Make a page's notebook from the rendered page, in which references and values are resolved."""

import copy
import re
from collections.abc import Iterator

import nbformat
from bs4 import Tag

from regbook.figures import controls
from tools import book
from tools.notebooks import claims, markdown
from tools.site.page import Page, one, parse
from tools.site.selectors import Quarto

METADATA = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
_IF_MISSING = """\
import importlib.util

if importlib.util.find_spec("regbook") is None:
"""
# By its address, never by its name, which on a package index may be someone else's.
_INSTALL = """\
    %pip install --quiet --only-binary=scikit-image "regbook[notebooks] @ {address}"\
"""
_EXPLAIN = """\
    raise ModuleNotFoundError(
        "This notebook needs regbook. Download 'All notebooks' from the book's front "
        "page, unpack it, and in that folder run: python start.py"
    )\
"""
# Marks where a link can land, from the page until the cells are cut.
_LANDING = "NOTEBOOKLANDING"


def write(page: Page, site: str, wheel: str) -> None:
    main = copy.copy(page.main)
    _gather_cells(main)
    _set_out_exercises(main)
    landings = _mark_landings(main)
    sliders = [len(cell.select(".book-figure.slider")) for cell in main.select(Quarto.CELL)]
    code_cells = [_take_code(cell) for cell in main.select(Quarto.CELL)]
    claims.soften([cell for cell in code_cells if not cell.metadata.tags])
    texts = markdown.convert(main, page.address, site).split(markdown.CELL_BREAK)
    cells = list(_interleave(texts, code_cells, landings))
    cells.insert(1, installing_cell(site, wheel))
    for number, cell in enumerate(cells):
        # A label keeps its cell's address steady from one edition to the next.
        label = next(iter(cell.metadata.get("labels", [])), "")
        cell["id"] = label if re.fullmatch(r"[\w-]{1,64}", label, re.ASCII) else f"cell-{number}"
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=METADATA)
    if any(sliders):
        ids = (cell.id for cell in code_cells)
        notebook.metadata["widgets"] = controls.stand_ins(zip(ids, sliders, strict=True))
    nbformat.write(notebook, page.path.with_suffix(".ipynb"))


def installing_cell(site: str, wheel: str) -> nbformat.NotebookNode:
    remedy = _INSTALL.format(address=f"{site}/{wheel}") if site else _EXPLAIN
    return _code_cell("Look for regbook, the book's package", _IF_MISSING + remedy, ["install"])


def _code_cell(title: str, source: str, tags: list[str]) -> nbformat.NotebookNode:
    """Fold a cell that a reader only runs, in JupyterLab's way and in Colab's."""
    metadata: dict[str, object] = {"tags": tags}
    if {"install", "check"} & set(tags):
        metadata |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
        title = f"@title {title}"
    source = f"# {title}\n{source}" if title else source
    cell: nbformat.NotebookNode = nbformat.v4.new_code_cell(source, metadata=metadata)
    return cell


def _mark_landings(main: Tag) -> list[list[str]]:
    """Put a numbered mark before each block that has labels, and return the labels of each."""
    landings: list[list[str]] = []
    for block in main.select("section, section > *, :scope > *"):
        within = [] if block.name == "section" else block.select("[id]")
        labels = [str(block["id"])] if block.name == "section" and block.has_attr("id") else []
        names = (str(element.get("id", "")) for element in [block, *within])
        labels += [name for name in names if book.is_label(name) and name not in labels]
        if labels and not block.find_parent(["div", "details"]):
            block.insert_before(parse(f"<p>{_LANDING}{len(landings)}</p>"))
            landings.append(labels)
    return landings


def _gather_cells(main: Tag) -> None:
    """Undo Quarto's lifting of a figure's or a table's code out of its cell."""
    for cell in main.select(Quarto.CELL):
        if cell.select_one(Quarto.CODE):
            continue
        if code := cell.find_previous(class_=Quarto.CODE.class_name):
            cell.insert(0, code.css.closest(Quarto.CODE_FOLD) or code)


def _set_out_exercises(main: Tag) -> None:
    """Put each check right after its starter, and leave a solution's code as text to read."""
    for exercise in main.select(f"{Quarto.EXERCISE}:has(.starter)"):
        for check in reversed(exercise.select(".check")):
            exercise.select(".starter")[-1].insert_after(check)
    for cell in main.select(f".fold-solution {Quarto.CELL}"):
        listing = parse('<pre class="python"><code></code></pre>')
        one(listing, "code").string = _source(cell)
        cell.replace_with(listing, *cell.select(f"{Quarto.PRINTED} pre, {Quarto.OUTPUT} table"))


def _take_code(cell: Tag) -> nbformat.NotebookNode:
    """Return a cell of the page as a code cell, and leave a break in its place."""
    summary = cell.select_one(f"{Quarto.CODE_FOLD} summary")
    tags = [name for name in ("starter", "check") if name in cell["class"]]
    code = _code_cell(summary.get_text().strip() if summary else "", _source(cell), tags)
    notes = parse("<ol></ol>")
    for note in cell.select(f"{Quarto.ANNOTATIONS} dd"):
        note.name = "li"
        one(notes, "ol").append(note)
    remains = [notes] if notes.select("li") else []
    cell.replace_with(parse(f"<p>{markdown.CELL_BREAK}</p>"), *remains, *cell.select("figcaption"))
    return code


def _source(cell: Tag) -> str:
    lines = []
    for line in cell.select(f"{Quarto.CODE} {Quarto.CODE_LINE}"):
        # An annotation's number stands before its line on the site, and after it here.
        anchor = line.find_previous_sibling()
        number = anchor.get("data-target-annotation") if anchor else None
        lines.append(line.get_text() + (f"  # ({number})" if number else ""))
    return "\n".join(lines)


def _interleave(
    texts: list[str], code_cells: list[nbformat.NotebookNode], landings: list[list[str]]
) -> Iterator[nbformat.NotebookNode]:
    """Start a cell at each landing, and give it the landing's labels."""
    labels: list[str] = []
    for text, code in zip(texts, [*code_cells, None], strict=True):
        parts = re.split(rf"(?m)^({_LANDING}\d+)$|\n(?=\*\*Question\.\*\*)", text)
        for part in [*(part.strip() for part in parts if part), code]:
            if isinstance(part, str) and part.startswith(_LANDING):
                labels += landings[int(part.removeprefix(_LANDING))]
            elif part:
                cell = nbformat.v4.new_markdown_cell(part) if isinstance(part, str) else part
                if labels:
                    cell.metadata["labels"], labels = labels, []
                yield cell
