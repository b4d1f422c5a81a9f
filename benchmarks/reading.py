"""What the site costs a reader, beside the same pages rendered with Quarto's defaults."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import copies, visit
from benchmarks.timing import print_header, print_row
from tools import QUARTO, ROOT
from tools.render import stage

TARGET_MS = 50
# Without the book's script these could do nothing, so the peer does not pay for them.
_LIVE_PARTS = re.compile(r' data-packed="[^"]*"|<label class="control">.*?</label>')


def render_both(work: Path, pages: list[Path]) -> tuple[Path, Path]:
    """Return the book's site and the peer's, which is made from the same executed results."""
    source, ours, peer = work / "source", work / "ours", work / "peer"
    copies.copy_book(source, pages, results=True)
    stage.update(source, ours, stage.Options(pdf=False))

    shutil.copytree(ours, peer, ignore=shutil.ignore_patterns("_book", "site_libs"))
    settings = copies.read_settings(peer)
    settings["format"] = {"html": "default"}
    copies.write_settings(peer, settings)
    copies.remove_hooks(peer)
    variables = os.environ | {"PYTHONPATH": str(peer / "src")}
    subprocess.run([QUARTO, "render"], cwd=peer, env=variables, stdout=sys.stderr, check=True)
    for path in (peer / "_book").rglob("*.html"):
        path.write_text(_LIVE_PARTS.sub("", path.read_text(encoding="utf-8")), encoding="utf-8")
    return ours / "_book", peer / "_book"


def cells(measures: list[visit.Measures], *, axe: bool) -> list[str]:
    """Describe the worst of some pages."""
    times = [time for page in measures for time in page.frame_times]
    return [
        f"{max(page.first_view for page in measures) / 1000:.0f}",
        str(len({host for page in measures for host in page.hosts})),
        f"{max(page.opening_shift for page in measures):.3f}",
        f"{max(page.figure_shift for page in measures):.3f}",
        str(len({rule for page in measures for rule in page.violations})) if axe else "",
        *(time_cells(times) if times else ["", ""]),
    ]


def time_cells(times: list[float]) -> list[str]:
    late = sum(time > TARGET_MS for time in times)
    return [f"{statistics.median(times):.0f}, {max(times):.0f}", f"{late} of {len(times)}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", help="such as lectures/ridge; all, if none is named")
    parser.add_argument("--chromium", type=Path, help="a browser to use in place of Playwright's")
    parser.add_argument("--built", action="store_true", help="_book/ as it is: no peer, no axe")
    options = parser.parse_args()
    pages = copies.chosen_pages(options.pages)

    results: dict[str, list[visit.Measures]] = {"This book": []}
    if not options.built:
        results["Defaults"] = []
    axe = not options.built
    with tempfile.TemporaryDirectory() as work, visit.chromium(options.chromium) as browser:
        sites = [ROOT / "_book"] if options.built else render_both(Path(work), pages)
        print_header(
            *("Page", "Site", "First view, KB", "Other hosts", "Shift on opening"),
            *("Shift as figures load", "Kinds of axe violation", "Next frame, ms: median, worst"),
            f"Frames over {TARGET_MS} ms",
        )
        for page in pages:
            for (name, measures), site in zip(results.items(), sites, strict=True):
                address = page.with_suffix(".html").as_posix()
                measures.append(visit.measure(browser, site, address, axe=axe))
                print_row(page.with_suffix("").as_posix(), name, *cells(measures[-1:], axe=axe))
        bare, slowdown = visit.baseline(browser)
    print_row("A slider alone", *[""] * 6, *time_cells(bare))
    for name, measures in results.items():
        print_row("**All**", name, *cells(measures, axe=axe))
    for name, measures in results.items():
        found = {item for page in measures for item in page.hosts | page.violations}
        print(f"\n{name}, hosts and violations: {', '.join(sorted(found)) or 'none'}")
    print(f"\nAsked to slow the CPU {visit.SLOWDOWN}×, Chromium slowed a loop {slowdown:.1f}×.")


if __name__ == "__main__":
    main()
