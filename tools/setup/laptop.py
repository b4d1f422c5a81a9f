"""What `start.py` does in the archive of notebooks, whose `binder/` has a copy of this package."""

import sys
from pathlib import Path

from . import conda, platforms

START = "start-here.ipynb"
REQUIREMENTS = "binder/requirements.txt"
LAB_REQUIREMENTS = "binder/requirements-lab.txt"
RUNTIME = "binder/runtime.txt"


def start(folder: Path) -> int:
    """Install what is missing into `.conda/`, and open JupyterLab with the command's options."""
    if obstacle := platforms.obstacle(folder, quarto=False):
        sys.exit(obstacle)
    prefix = folder / ".conda/notebooks"
    python = conda.python_in(prefix)
    wanted = (folder / RUNTIME).read_text(encoding="utf-8").strip().replace("-", "=")
    pip = [python, *conda.PIP_INSTALL, "-r", REQUIREMENTS, "-r", LAB_REQUIREMENTS]
    lists = [folder / name for name in (RUNTIME, REQUIREMENTS, LAB_REQUIREMENTS)]
    # A new edition of regbook may keep its version number, so pip alone would not replace it.
    wheels = sorted(folder.glob("binder/*.whl"))

    def install() -> int:
        return conda.create(prefix, [wanted, "pip"], ["conda-forge"]) or conda.call(pip, folder)

    what = "Python, JupyterLab and the book's libraries, which takes a few minutes"
    conda.Step(what, prefix / ".installed", lists + wheels, install).ensure()
    return conda.call(lab_command(python, sys.argv[1:]), folder)


def lab_command(python: str, options: list[str]) -> list[str]:
    return [python, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{START}", *options]
