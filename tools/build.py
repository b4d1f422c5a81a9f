"""`python run.py build`: render a copy of the book, and keep the results only if all went well."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from tools import FAULTS_HEADING, OWN_NOTEBOOKS, QUARTO, ROOT, BuildError, arguments, book, freeze

_SITE, _INSTRUCTORS_SITE = "_book", "_instructor"
_RESULTS = ("_freeze", _SITE, _INSTRUCTORS_SITE)
_NOT_SOURCES = {*_RESULTS, OWN_NOTEBOOKS, "benchmarks", "node_modules", "site_libs", "tests"}
# A stage keeps these between builds, so that mending one page does not execute the others again.
_KEPT = {"_freeze", ".quarto"}
# A change to these reaches every page: it may withdraw a solution, or a whole page.
_SETTINGS = ("course.yml", "_quarto.yml")
# The line with which Quarto begins each page.
PROGRESS = re.compile(r"\[ *\d+/\d+\] (.+\.qmd)")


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
            stage = work / ("instructor" if options.instructor else "stage")
            render(root, stage, options)
            _swap_in({"_freeze": stage / "_freeze", options.site: stage / _SITE}, root, work)
    except Timeout:
        raise BuildError("Another build is running in this folder. Wait for it to end.") from None


def render(root: Path, stage: Path, options: Options) -> None:
    """Copy the book into `stage` and render it there. Nothing else in `root` changes."""
    page = _listed(root, options.page) if options.page else None
    settings = b"\n".join((root / name).read_bytes() for name in _SETTINGS)
    built_with = stage / ".quarto/built-with"
    same_settings = built_with.exists() and built_with.read_bytes() == settings
    if page and not (same_settings and (root / options.site).exists()):
        print("A page needs a site that was built with the same settings, so this build is whole.")
        page = None
    copy_sources(root, stage)
    if options.fresh and not page:
        for freezer in freeze.FREEZERS:
            shutil.rmtree(stage / freezer, ignore_errors=True)
    else:
        freeze.adopt(root, stage)
    if page:
        shutil.copytree(root / options.site, stage / _SITE)

    _quarto_render(stage, [page.as_posix()] if page else [], options)
    built_with.write_bytes(settings)


def _quarto_render(stage: Path, pages: list[str], options: Options) -> None:
    """Run Quarto, following its progress so that a failure can name the page."""
    variables = {
        "PYTHONPATH": str(stage / "src"),
        "NODE_PATH": str(ROOT / "node_modules"),
        "BOOK_INSTRUCTOR": "1" * options.instructor,
        "BOOK_NO_PDF": "1" * (not options.pdf),
    }
    current = "".join(pages)
    with subprocess.Popen(
        [QUARTO, "render", *pages],
        cwd=stage,
        env=os.environ | variables,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as quarto:
        for line in quarto.stderr or ():
            print(line, end="", file=sys.stderr, flush=True)
            if progress := PROGRESS.search(line):
                current = progress[1]
            elif line.startswith(FAULTS_HEADING):
                current = ""
    if quarto.returncode:
        where = f" in {current}" if current else ""
        raise BuildError(
            f"The build failed{where}; the cause is above. "
            f"{options.site} and _freeze are unchanged."
        )


def copy_sources(root: Path, stage: Path) -> None:
    stage.mkdir(parents=True, exist_ok=True)
    for old in stage.iterdir():
        if old.name not in _KEPT:
            shutil.rmtree(old) if old.is_dir() else old.unlink()

    def skipped(folder: str, names: list[str]) -> list[str]:
        unwanted = _NOT_SOURCES if Path(folder) == root else ()
        return [name for name in names if name.startswith(".") or name in unwanted]

    shutil.copytree(root, stage, ignore=skipped, dirs_exist_ok=True)
    shutil.copy(root / ".python-version", stage)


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
