"""`python run.py build`: update a copy of the book, and keep its site only if all went well."""

import shutil
import sys
from pathlib import Path

from filelock import FileLock, Timeout

from tools import ROOT, BuildError
from tools.commands import arguments
from tools.render import editions, results, stage
from tools.render.stage import SITE, Options

_INSTRUCTORS_SITE = "_instructor"


def build(root: Path, options: Options) -> Path:
    """Write the site and `_freeze`, and return the site's folder."""
    work = root / ".build"
    work.mkdir(exist_ok=True)
    site = root / (_INSTRUCTORS_SITE if options.instructor else SITE)
    copy = work / ("instructor" if options.instructor else "stage")
    try:
        with FileLock(work / "lock", timeout=0):
            _restore(root, work)
            editions.discard_if_withdrawn(root, root / SITE)
            try:
                shown = stage.update(root, copy, options)
            except BuildError as error:
                raise BuildError(f"{error}\nNo site was written, nor _freeze.") from None
            _swap_in(copy / SITE, site, work)
            for page, found in shown.items():
                results.save(root / results.FREEZER, page, found)
            results.tidy(root, of_deleted_pages=options.fresh and not options.page)
    except Timeout:
        raise BuildError("Another build is running in this folder. Wait for it to end.") from None
    return site


def _swap_in(staged: Path, site: Path, work: Path) -> None:
    """Copy the site next to its place, then swap it in by renaming."""
    shutil.copytree(staged, work / f"{site.name}.new")
    try:
        if site.exists():
            site.rename(work / f"{site.name}.old")
        (work / f"{site.name}.new").rename(site)
    finally:
        _restore(site.parent, work)


def _restore(root: Path, work: Path) -> None:
    """Put back a site that a swap which was cut short had moved away, and clear the rest."""
    for name in (SITE, _INSTRUCTORS_SITE):
        old = work / f"{name}.old"
        if old.exists() and not (root / name).exists():
            old.rename(root / name)
        for leftover in (old, work / f"{name}.new"):
            shutil.rmtree(leftover, ignore_errors=True)


if __name__ == "__main__":
    given = arguments.parse()
    try:
        made = build(ROOT, Options(given.page, given.fresh, not given.no_pdf, given.instructor))
    except BuildError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    print(f"The site is in {made.name}. Open {made.name}/index.html to read it.")
