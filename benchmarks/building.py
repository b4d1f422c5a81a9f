"""The time to build the book after each kind of change, beside plain Quarto on the same pages."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import copies
from benchmarks.timing import print_header, print_row
from tools import NODE_PACKAGES, QUARTO, book
from tools.render import pre_render


def timed(root: Path, *command: str) -> tuple[float, int]:
    """Return a command's seconds by the clock, and how many pages it executed."""
    variables = os.environ | {"PYTHONPATH": str(root / "src"), "NODE_PATH": str(NODE_PACKAGES)}
    start = time.monotonic()
    result = subprocess.run(command, cwd=root, env=variables, capture_output=True, encoding="utf-8")
    seconds, said = time.monotonic() - start, result.stdout + result.stderr
    if result.returncode:
        sys.exit(said)
    return seconds, len(re.findall(r"\] Executed |Executing '", said))


def append(roots: tuple[Path, ...], name: Path | str, text: str) -> None:
    for root in roots:
        with (root / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{text}\n")


def compare(ours: Path, peer: Path, edited: list[Path]) -> None:
    def row(after: str, command: str, theirs: tuple[float, int], words: str, *more: str) -> None:
        name, *flags = command.split()
        python = [sys.executable, "-m", f"tools.commands.{name}"]
        seconds, executed = timed(ours, *python, name, *flags, *more)
        cells = [f"`{command}`", executed, f"{seconds:.1f}", words, theirs[1], f"{theirs[0]:.1f}"]
        print_row(after, *cells, f"**{theirs[0] / seconds:.1f}×**")

    print_header("After", "Command", "Executes", "s", "Peer renders", "Executes", "s", "Gain")
    row("no stored results", "build --fresh", timed(peer, QUARTO, "render"), "the book")
    whole = timed(peer, QUARTO, "render")
    for made in (".build", "_book"):
        shutil.rmtree(ours / made)
    row("a fresh clone", "build", whole, "the book")
    row("no change", "build", whole, "the book")

    for page in edited:
        append((ours, peer), page, "One more sentence, about $x^2$.")
        alone = timed(peer, QUARTO, "render", page.as_posix())
        row(f"a sentence in `{page.stem}`", "build --no-pdf", alone, "that page")

    remote = ours.with_name("remote")
    subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
    append((ours,), edited[0], "Another sentence.")
    row(f"a sentence in `{edited[0].stem}`", "publish", whole, "the book", f"--to={remote}")

    append((ours, peer), edited[0], "```{python}\nprint(1)\n```")
    alone = timed(peer, QUARTO, "render", edited[0].as_posix())
    row(f"a cell in `{edited[0].stem}`", "build --no-pdf", alone, "that page")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", help="such as lectures/ridge; all, if none is named")
    parser.add_argument("--edit", nargs="+", default=["lectures/ridge"], help="the pages to edit")
    given = parser.parse_args()
    pages, edited = copies.chosen_pages(given.pages), copies.chosen_pages(given.edit)
    with tempfile.TemporaryDirectory() as work:
        ours, peer = Path(work, "ours"), Path(work, "peer")
        for root in (ours, peer):
            copies.copy_book(root, pages, results=False)
        if unlisted := set(edited) - set(book.pages(ours)):
            parser.error(f"{unlisted.pop().as_posix()} is to be edited, so name it too.")
        copies.remove_hooks(peer)
        pre_render.write_settings(peer)
        compare(ours, peer, edited)


if __name__ == "__main__":
    main()
