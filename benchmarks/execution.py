"""The time to execute the book's pages, beside as many pages whose one cell does nothing."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from benchmarks import copies
from benchmarks.timing import print_header, print_row
from tools import QUARTO, ROOT
from tools.commands import build
from tools.render import freeze

_EMPTY = "# Empty\n\n```{python}\npass\n```\n"


def seconds_by_page(root: Path) -> dict[Path, float]:
    """Render to HTML with no finishing steps, and time each page by Quarto's lines of progress."""
    settings = copies.read_settings(root)
    del settings["project"]["post-render"]
    copies.write_settings(root, settings)
    starts = []
    with subprocess.Popen(
        [QUARTO, "render", "--to", "html"],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(root / "src")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as quarto:
        for line in quarto.stdout or ():
            print(line, end="", file=sys.stderr)
            if progress := build.PROGRESS.search(line):
                starts.append((Path(progress[1]), time.monotonic()))
    if quarto.returncode:
        sys.exit("Quarto failed; the cause is above.")
    starts.append((Path(), time.monotonic()))
    return {page: end - start for (page, start), (_, end) in pairwise(starts)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", help="such as lectures/ridge; all, if none is named")
    pages = copies.chosen_pages(parser.parse_args().pages)
    executed = [page for page in pages if freeze.is_executed(ROOT, page)]
    if not executed:
        sys.exit("None of these pages has code to execute.")

    with tempfile.TemporaryDirectory() as work:
        real, empty = Path(work, "real"), Path(work, "empty")
        for root in (real, empty):
            copies.copy_book(root, pages, results=False)
        for page in executed:
            (empty / page).write_text(_EMPTY, encoding="utf-8")
        full, bare = seconds_by_page(real), seconds_by_page(empty)

    rows = [(page.with_suffix("").as_posix(), full[page], bare[page]) for page in executed]
    rows.sort(key=lambda row: -row[1])
    rows.append(("**All**", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    print_header("Page", "Seconds", "Empty", "Ratio")
    for name, seconds, baseline in rows:
        print_row(name, f"{seconds:.1f}", f"{baseline:.1f}", f"{seconds / baseline:.1f}×")


if __name__ == "__main__":
    main()
