"""`python run.py lab`: JupyterLab, on a copy of the notebooks that is the reader's own."""

import subprocess
import sys
import zipfile
from pathlib import Path

from tools import OWN_NOTEBOOKS, ROOT, BuildError
from tools.commands import arguments, build
from tools.notebooks.archive import ARCHIVE
from tools.render.stage import Options
from tools.setup import laptop


def hand_out(archive: Path, folder: Path) -> list[str]:
    """Unpack what `folder` lacks. Return the notebooks that it has in another version."""
    kept = []
    with zipfile.ZipFile(archive) as packed:
        for name in packed.namelist():
            if not (folder / name).exists():
                packed.extract(name, folder)
            elif name.endswith(".ipynb") and (folder / name).read_bytes() != packed.read(name):
                kept.append(name)
    return kept


if __name__ == "__main__":
    options = arguments.parse()
    archive, folder = ROOT / "_book" / ARCHIVE, ROOT / OWN_NOTEBOOKS
    try:
        if not archive.exists():
            build.build(ROOT, Options(pdf=False))
        if kept := hand_out(archive, folder):
            print(f"Kept your version of {', '.join(kept)}. Rename one to get the book's again.")
        flags = [f"--port={options.port}", *["--no-browser"] * options.no_browser]
        sys.exit(subprocess.call(laptop.lab_command(sys.executable, flags), cwd=folder))
    except BuildError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(0)
