"""Pack the site's notebooks into one archive."""

import re
import zipfile
from pathlib import Path

import nbformat

ARCHIVE = "notebooks.zip"

_LINK_TO_PAGE = re.compile(r"\[((?:[^][\n]|\[[^][\n]*\])*)\]\(([^():#\s]+)\.html[^)\s]*\)")


def write(site: Path) -> None:
    """Pack the notebooks, `binder/`, and the data and scripts that pages list as `resources`."""
    patterns = ("README.md", "binder/*", "**/*.ipynb", "**/data/**/*", "**/*.py")
    files = {file for pattern in patterns for file in site.glob(pattern) if file.is_file()}
    with zipfile.ZipFile(site / ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(files):
            content = _linked_to_notebooks(file) if file.suffix == ".ipynb" else file.read_bytes()
            archive.writestr(file.relative_to(site).as_posix(), content)


def _linked_to_notebooks(path: Path) -> bytes:
    """The archive has no pages, so a link to one leads to its notebook, or becomes words."""

    def relink(link: re.Match[str]) -> str:
        target = f"{link[2]}.ipynb"
        other = (path.parent / target).exists() and Path(target).name != path.name
        return f"[{link[1]}]({target})" if other else link[1]

    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK_TO_PAGE.sub(relink, cell.source)
    return str(nbformat.writes(notebook)).encode()
