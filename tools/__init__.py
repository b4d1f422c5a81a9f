"""The steps that turn the pages into the site. `docs/building.md` has the map."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
# In full, because on Windows it is a script, which a bare name would not find.
QUARTO = shutil.which("quarto") or "quarto"
# NODE_PATH leads a staged copy of the book back to the packages of the original.
NODE_PACKAGES = Path(os.environ.get("NODE_PATH", ROOT / "node_modules"))
OWN_NOTEBOOKS = "my-notebooks"


class BuildError(Exception):
    """A fault in the book's sources, worded for its author."""


class Faults(BuildError):
    """All the faults that a round of checks has found."""

    def __init__(self, faults: list[str]) -> None:
        super().__init__("\n  ".join(["The book has faults:", *dict.fromkeys(faults)]))
