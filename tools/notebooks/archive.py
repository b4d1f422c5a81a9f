"""Pack the site's notebooks into one archive."""

import re
import zipfile
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import nbformat

from tools.notebooks import contents
from tools.setup.laptop import START

ARCHIVE = "notebooks.zip"

_LINK_TO_PAGE = re.compile(
    r"\[((?:[^][\n]|\[[^][\n]*\])*)\]\(([^():#\s]+)\.html(?:#([^)\s]*))?[^)\s]*\)"
)


def write(site: Path) -> None:
    """Pack the notebooks, `binder/`, and the data and scripts that pages list as `resources`."""
    (site / START).write_text(contents.notebook(site), encoding="utf-8", newline="\n")
    patterns = ("README.md", "binder/*", "**/*.ipynb", "**/data/**/*", "**/*.py")
    files = {file for pattern in patterns for file in site.glob(pattern) if file.is_file()}
    notebooks = {f.resolve(): nbformat.read(f, as_version=4) for f in files if f.suffix == ".ipynb"}
    with zipfile.ZipFile(site / ARCHIVE, "w") as archive:
        for file in sorted(files):
            path = file.resolve()
            content = _relinked(path, notebooks) if path in notebooks else file.read_bytes()
            entry = zipfile.ZipInfo(file.relative_to(site).as_posix())  # With no date of its own.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _relinked(path: Path, notebooks: dict[Path, nbformat.NotebookNode]) -> bytes:
    """The archive has no pages, so a link leads to a cell of a notebook, or becomes words."""

    @cache
    def at(address: str) -> nbformat.NotebookNode | None:
        return notebooks.get((path.parent / unquote(address)).resolve())

    def relink(link: re.Match[str]) -> str:
        words, address, label = link[1], f"{link[2]}.ipynb", unquote(link[3] or "")
        if not (target := at(address)):
            return words
        for cell in target.cells:
            if label in cell.metadata.get("labels", []):
                return f"[{words}]({address}#cell-id={cell.id})"
        return words if target is notebooks[path] else f"[{words}]({address})"

    for cell in notebooks[path].cells:
        if cell.cell_type == "markdown":
            cell.source = _LINK_TO_PAGE.sub(relink, cell.source)
    return str(nbformat.writes(notebooks[path])).encode()
