"""The notebook on which JupyterLab opens: the course in order, and how to use its notebooks."""

from pathlib import Path
from urllib.parse import quote, unquote

import nbformat

from regbook.display import literal
from tools.notebooks.notebook import METADATA
from tools.site import titles
from tools.site.page import Page
from tools.site.selectors import Quarto

_HOW_TO = """\
Each page of the book is a notebook. Open one from the list, and run its cells from the top with
Shift+Enter, or all at once with *Run ▸ Run All Cells*.

- **Change the numbers**, and run again. The figures follow you, and the text does not: a note
  appears where one of its claims no longer holds.
- **In an exercise**, replace the `...` with your answer. The folded cell after it checks it.
- **When you come back** to a saved notebook, its figures are still there. Run it again to get its
  sliders and your variables back.\
"""


def notebook(site: Path) -> str:
    """List the notebooks as the site's sidebar lists their pages."""
    front = Page.read(site, site / "index.html")
    blocks = []
    for entry in front.soup.select(Quarto.SIDEBAR_ENTRY):
        title = literal(entry.get_text())
        address = Path(unquote(str(entry.get("href", ""))))
        if address.suffix != ".html":
            blocks.append(f"\n## {title}\n")
        elif (site / (target := address.with_suffix(".ipynb"))).exists():
            blocks.append(f"- [{title}]({quote(target.as_posix())})")
    texts = [f"# {literal(titles.of_book(front))}\n\n{_HOW_TO}", "\n".join(blocks)]
    cells = [nbformat.v4.new_markdown_cell(text, id=f"cell-{i}") for i, text in enumerate(texts)]
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=METADATA)))
