"""`python run.py build`: render a copy of the book, and keep the results only if all went well."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Timer

import psutil  # type: ignore[import-untyped]
from filelock import FileLock, Timeout

from tools import FAULTS_HEADING, QUARTO, ROOT, BuildError, book, course
from tools.commands import arguments
from tools.render import editions, freeze
from tools.render.sources import copy_sources

PREVIEW_STAGE = ".build/preview"
_SITE, _INSTRUCTORS_SITE = "_book", "_instructor"
_RESULTS = ("_freeze", _SITE, _INSTRUCTORS_SITE)
# The line with which Quarto begins each page.
PROGRESS = re.compile(r"\[ *\d+/\d+\] (.+\.qmd)")
# The lines after which a cell starts. An empty line follows a page's last cell.
_EXECUTING = re.compile(r"Executing '(.+)\.quarto_ipynb|Cell (\d+)/\d+:")


@dataclass(frozen=True)
class Options:
    page: Path | None = None
    fresh: bool = False
    pdf: bool = True
    instructor: bool = False

    @property
    def site(self) -> str:
        return _INSTRUCTORS_SITE if self.instructor else _SITE


def build(root: Path, options: Options) -> None:
    work = root / ".build"
    work.mkdir(exist_ok=True)
    try:
        with FileLock(work / "lock", timeout=0):
            _restore(root, work)
            editions.discard_if_withdrawn(root, root / _SITE)
            stage = work / ("instructor" if options.instructor else "stage")
            render(root, stage, options)
            _swap_in({"_freeze": stage / "_freeze", options.site: stage / _SITE}, root, work)
    except Timeout:
        raise BuildError("Another build is running in this folder. Wait for it to end.") from None


def render(root: Path, stage: Path, options: Options) -> None:
    """Copy the book into `stage` and render it there. Nothing else in `root` changes."""
    page = _listed(root, options.page) if options.page else None
    if page and not editions.is_current(root, root / options.site, instructor=options.instructor):
        print("A page needs a site with the same settings and solutions, so this build is whole.")
        page = None
    copy_sources(root, stage)
    if options.fresh and not page:
        for freezer in freeze.FREEZERS:
            shutil.rmtree(stage / freezer, ignore_errors=True)
    else:
        freeze.adopt(root, stage)
        freeze.adopt_missing(root / PREVIEW_STAGE, stage)
    if page:
        shutil.copytree(root / options.site, stage / _SITE)

    switches = ["INSTRUCTOR"] * options.instructor + ["NO_PDF"] * (not options.pdf)
    run_quarto(stage, ["render", page.as_posix()] if page else ["render"], *switches)


def run_quarto(stage: Path, words: list[str], *switches: str) -> None:
    """Run Quarto, following its progress so as to name a page that fails, and end one that hangs.

    Each switch sets a variable for the steps of the render: `NO_PDF` sets `BOOK_NO_PDF`.
    """
    variables = {"PYTHONPATH": str(stage / "src"), "NODE_PATH": str(ROOT / "node_modules")}
    for switch in ("INSTRUCTOR", "NO_PDF", "PREVIEW"):
        variables[f"BOOK_{switch}"] = "1" * (switch in switches)
    limit = course.read(stage).seconds_per_cell
    current, cell = "".join(word for word in words if word.endswith(".qmd")), 0
    with subprocess.Popen(
        [QUARTO, *words],
        cwd=stage,
        env=os.environ | variables,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as quarto:
        overdue = Event()
        timer = Timer(limit, overdue.set)
        try:
            for line in quarto.stderr or ():
                print(line, end="", file=sys.stderr, flush=True)
                if progress := PROGRESS.search(line):
                    current = progress[1]
                elif line.startswith(FAULTS_HEADING) or "Watching files" in line:
                    current = ""
                executing = _EXECUTING.search(line)
                if executing or progress or "ERROR" in line or not line.strip():
                    timer.cancel()
                if executing and not overdue.is_set():
                    cell = int(executing[2] or 0) + 1
                    timer = Timer(limit, _end, [quarto.pid, overdue])
                    timer.start()
        except KeyboardInterrupt:
            _end(quarto.pid, Event())
            raise
        finally:
            timer.cancel()
    where = f" in {current}" if current else ""
    if overdue.is_set():
        raise BuildError(
            f"\nCell {cell}{where}, or a value in the prose before it, ran for over {limit} "
            "seconds. If it needs longer, raise `seconds_per_cell` in course.yml."
        )
    if quarto.returncode:
        raise BuildError(
            f"The build failed{where}; the cause is above. No site was written, nor _freeze."
        )


def _end(pid: int, ended: Event) -> None:
    """End a process and all that it started: a kernel that hangs would outlive Quarto."""
    ended.set()
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _listed(root: Path, page: Path) -> Path:
    for listed in book.pages(root):
        if (root / listed).resolve() == (root / page).with_suffix(".qmd").resolve():
            return listed
    raise BuildError(f"{page.as_posix()} is not a page of the book. List it in _quarto.yml first.")


def _swap_in(results: dict[str, Path], root: Path, work: Path) -> None:
    """Copy the results next to their place, then swap them in by renaming."""
    for name, staged in results.items():
        staged.mkdir(exist_ok=True)
        libraries = shutil.ignore_patterns("site_libs") if name == "_freeze" else None
        shutil.copytree(staged, work / f"{name}.new", ignore=libraries)
    try:
        for name in results:
            if (root / name).exists():
                (root / name).rename(work / f"{name}.old")
            (work / f"{name}.new").rename(root / name)
    finally:
        _restore(root, work)


def _restore(root: Path, work: Path) -> None:
    """Put back whatever a swap that was cut short had moved away, and clear the rest."""
    for name in _RESULTS:
        old = work / f"{name}.old"
        if old.exists() and not (root / name).exists():
            old.rename(root / name)
        for leftover in (old, work / f"{name}.new"):
            shutil.rmtree(leftover, ignore_errors=True)


if __name__ == "__main__":
    given = arguments.parse()
    options = Options(given.page, given.fresh, not given.no_pdf, given.instructor)
    try:
        build(ROOT, options)
    except BuildError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    print(f"The site is in {options.site}. Open {options.site}/index.html to read it.")
