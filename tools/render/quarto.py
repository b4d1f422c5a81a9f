"""Run Quarto, follow what it says, and leave no process of it behind."""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from tools import NODE_PACKAGES, QUARTO, BuildError

# The line with which Quarto begins each page.
PROGRESS = re.compile(r"\[ *\d+/\d+\] (.+\.qmd)")
_CHATTER = re.compile(r"(\x1b\[\d+m|\s|Running script 'python'|Output created: \S+)*")
# Given one page, Quarto lists its options under these headings.
_OPTIONS = re.compile(r"(\x1b\[1m)?(pandoc (--.*)?|metadata)(\x1b\[22m)?\s*")


def start(folder: Path, words: list[str], **variables: str) -> subprocess.Popen[str]:
    # Inside one of Quarto's hooks, these describe the outer render.
    outer = ("QUARTO_PROJECT_", "QUARTO_DOCUMENT_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(outer)}
    paths = {"PYTHONPATH": str(folder / "src"), "NODE_PATH": str(NODE_PACKAGES)}
    return subprocess.Popen(
        [QUARTO, *words],
        cwd=folder,
        env=inherited | paths | variables,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )


def follow(process: subprocess.Popen[str], listen: Callable[[str], None]) -> int:
    """Pass on each line of Quarto's until it ends, and return its exit code."""
    with process:
        try:
            for line in process.stderr or ():
                listen(line)
        except KeyboardInterrupt:
            end(process)
            raise
    return process.returncode


def run(folder: Path, words: list[str], **variables: str) -> None:
    """Run Quarto and show its progress. A failure names the page that it had in hand."""
    current = next((word for word in words if word.endswith(".qmd")), "")
    in_options = False

    def show(line: str) -> None:
        nonlocal current, in_options
        in_options = bool(_OPTIONS.fullmatch(line)) or (in_options and line.startswith("  "))
        if progress := PROGRESS.search(line):
            current = progress[1]
        if not (in_options or _CHATTER.fullmatch(line)):
            print(line, end="", file=sys.stderr, flush=True)

    if follow(start(folder, words, **variables), show):
        where = f" in {current}" if current else ""
        raise BuildError(f"Quarto failed{where}; the cause is above.")


def end(process: subprocess.Popen[str]) -> None:
    """End Quarto and all that it started: a kernel that hangs would outlive it."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
