"""Convert HTML with the pandoc that comes with Quarto."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import QUARTO

# conda-forge's Quarto names its pandoc, which then starts half a second sooner.
_PANDOC = [own] if (own := os.environ.get("QUARTO_PANDOC")) else [QUARTO, "pandoc"]


def convert(html: str, to: str, *options: str) -> str:
    """Convert through files, because `quarto pandoc` drops parts of long lines from a pipe."""
    with TemporaryDirectory() as folder:
        source, result = Path(folder, "source.html"), Path(folder, "result")
        source.write_text(html, encoding="utf-8")
        command = [*_PANDOC, source.name, f"--to={to}", "--wrap=none", *options]
        subprocess.run([*command, f"--output={result.name}"], cwd=folder, check=True)
        return result.read_text(encoding="utf-8")
