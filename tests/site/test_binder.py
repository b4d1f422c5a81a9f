"""Each notebook runs in an environment that is made from the archive alone, as Binder's is."""

import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from regbook.exercises import NOT_YET
from regbook.page import NO_LONGER_HOLDS
from tests.site.kernels import complaints, execute, laptop_python
from tools import ROOT
from tools.render import cells, markup

NO_NETWORK = """
def _refuse_the_network():
    import sys
    def hook(event, arguments):
        if event in ("socket.getaddrinfo", "urllib.Request"):
            raise OSError(f"The notebook asked for {arguments[0]}.")
    sys.addaudithook(hook)
_refuse_the_network()
"""
# Binder stops a session at 1 GB. Linux counts the peak in kilobytes.
UNDER_ONE_GB = """
def _check_memory():
    with open("/proc/self/status", encoding="utf-8") as status:
        [peak] = [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
    assert peak < 1e6, f"The notebook took {peak} KB."
_check_memory()
"""
# After the last cell, a slider must still draw what it first drew: no later cell may have
# changed an array that its function reads.
MOVE_EACH_SLIDER = """
def _move_each_slider():
    import gc, ipywidgets
    for control in [x for x in gc.get_objects() if type(x) is ipywidgets.SelectionSlider]:
        start = control.value
        control.value = (start + 1) % len(control.options)
        control.value = start
_move_each_slider()
"""
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def inline_values(page):
    """Return the inline expressions after each cell that the notebook runs, but for checks."""
    text, after, number = cells.read(ROOT, Path(f"{page}.qmd")), [], 1
    private = {line.number for line in markup.lines(text) if line.is_private}
    for part in cells.split(text):
        if number not in private:
            if part.kind == "cell" and "#| classes: check" not in part.code:
                after.append([])
            elif part.kind == "value" and after:
                after[-1].append(part.code)
        number += part.text.count("\n")
    return after


def with_inline_values(notebook, page, *, twice):
    """Yield each code cell, and then a cell that prints the values that the prose quotes."""
    inline = iter(inline_values(page))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            yield cell
            if not {"check", "install"} & set(cell.metadata.tags):
                again = new_code_cell(cell.source, metadata={"tags": []})
                prints = [f"print(getattr(_value := ({x}), 'tex', _value))" for x in next(inline)]
                yield from [again] * twice
                yield (new_code_cell("\n".join(prints), metadata={"tags": []}))
    assert next(inline, None) is None


@pytest.mark.on_each_push(
    "index",
    "lectures/least-squares",
    "lectures/svd",
    "examples/deblurring",
    "assignments/inverse",
    "notes/numpy",
)
def test_the_notebook_gives_the_sites_numbers_and_rejects_its_starters(
    site, unpacked, executed_page, tmp_path, full
):
    """That each check accepts its solution is required by the build, which executes both."""
    notebook = nbformat.read(unpacked / f"{executed_page}.ipynb", as_version=4)
    run = list(with_inline_values(notebook, executed_page, twice=full))
    last = MOVE_EACH_SLIDER + UNDER_ONE_GB * (sys.platform == "linux")
    notebook.cells = [new_code_cell(NO_NETWORK), *run, new_code_cell(last)]
    folder = (unpacked / executed_page).parent
    redrawn = execute(notebook, laptop_python(unpacked), folder, tmp_path)

    assert complaints(notebook) == []
    assert all(frames[0] == frames[-1] for frames in redrawn), "A slider has changed."
    outputs = [output for cell in run for output in cell.outputs]
    html = (site / f"{executed_page}.html").read_text(encoding="utf-8")
    pictures = [output for output in outputs if "image/" in " ".join(output.get("data", {}))]
    assert pictures or "book-figure" not in html

    on_site = set(NUMBER.findall(re.sub(r"(?s)<(svg|script|style)\b.*?</\1>|<[^>]*>", " ", html)))
    checks = [cell for cell in run if "check" in cell.metadata.tags]
    for cell in run:
        for output in cell.outputs * (cell not in checks):
            text = output.get("text") or output.get("data", {}).get("text/markdown", "")
            assert set(NUMBER.findall(re.sub(r"&#\d+;", " ", text))) <= on_site, cell.source

    assert len(checks) == len(re.findall(r'class="[^"]*\bcheck\b', html))
    for check in checks:
        verdict = "".join(output.get("text", "") for output in check.outputs)
        assert verdict.startswith(NOT_YET), check.source
        # A name that only the solution defines would fail a student's right answer too.
        assert "NameError" not in verdict, check.source


def test_a_reader_who_changes_n_gets_the_new_figures_and_a_note(unpacked, listed, tmp_path):
    path = unpacked / f"{listed('lectures/ridge')}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    [first] = [cell for cell in notebook.cells if "n, p, sigma = 15," in cell.source]
    first.source = first.source.replace("n, p, sigma = 15,", "n, p, sigma = 200,")
    execute(notebook, laptop_python(unpacked), path.parent, tmp_path)

    assert NO_LONGER_HOLDS in first.outputs[0].text
    figures = [cell for cell in notebook.cells if cell.id.startswith("fig-")]
    assert figures
    for cell in figures:
        assert any("image/" in " ".join(output.get("data", {})) for output in cell.outputs)
