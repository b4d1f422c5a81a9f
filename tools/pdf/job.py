"""Make the PDF in a process of its own, while the pages are finished."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from tools import ROOT
from tools.render import quarto

RESULT = "book.pdf"


class PdfJob:
    def __init__(self, root: Path, site: Path, originals: Path, *, instructor: bool) -> None:
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)
        self._words = [*map(str, (root, site, originals, self._folder.name, int(instructor)))]
        self._process: subprocess.Popen[str] | None = None

    def start(self) -> None:
        print("Making the PDF ...", file=sys.stderr, flush=True)
        command = [sys.executable, "-X", "utf8", "-m", "tools.pdf", *self._words]
        self._process = subprocess.Popen(
            command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def collect(self, target: Path) -> list[str]:
        """Wait for the PDF if one was begun, and put it in its place. Return the faults."""
        if self._process is None:
            return []
        fault = self._process.communicate()[0].strip()
        if self._process.returncode:
            return [fault or "The PDF could not be made; the cause is above."]
        Path(self._folder.name, RESULT).move(target)
        return []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process and self._process.returncode is None:
            quarto.end(self._process)
            self._process.communicate()
        self._folder.cleanup()
