"""Convert HTML with the pandoc that comes with Quarto."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import QUARTO


def convert(html: str, to: str, *options: str) -> str:
    """Convert through files, because `quarto pandoc` drops parts of long lines from a pipe."""
    with TemporaryDirectory() as folder:
        source, result = Path(folder, "source.html"), Path(folder, "result")
        source.write_text(html, encoding="utf-8")
        command = [QUARTO, "pandoc", source.name, f"--to={to}", "--wrap=none", *options]
        subprocess.run([*command, f"--output={result.name}"], cwd=folder, check=True)
        return result.read_text(encoding="utf-8")
