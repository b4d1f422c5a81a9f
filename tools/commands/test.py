"""`python run.py test`: every check, the quickest first. It writes only to ignored folders."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tools import ROOT, BuildError
from tools.commands import arguments
from tools.render import results, stage

STAGE = ROOT / ".build/test"


def run(*command: str, quietly: bool = False) -> None:
    """Run a module. `quietly` holds its output back to the end, since another is printing."""
    line = f"\n$ {' '.join(command)}"
    if not quietly:
        print(line, flush=True)
    done = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=ROOT,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE if quietly else None,
        stderr=subprocess.STDOUT,
    )
    if quietly:
        print(line, done.stdout.decode(errors="replace"), sep="\n", flush=True)
    if done.returncode:
        raise BuildError(f"Failed: {' '.join(command)}")


def pytest(*targets: str) -> None:
    workers = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal")
    run("pytest", "--quiet", *workers, *targets)


def test(*, quick: bool, full: bool, ignore_freeze: bool) -> None:
    run("ruff", "check")
    run("ruff", "format", "--check", "--exclude=*.md")
    run("tools.lint_pages")
    run("mypy")
    pytest("tests/unit", "tests/theorems", "--doctest-modules", "src")
    if quick:
        return
    if not ignore_freeze and (stale := results.out_of_date(ROOT)):
        raise BuildError(
            f"_freeze is out of date for {', '.join(page.as_posix() for page in stale)}. "
            "Run `python run.py build`, and commit _freeze."
        )
    depth = ["--full"] * full
    # Quarto renders on one core, and a browser often waits. So one more process runs throughout.
    with ThreadPoolExecutor() as pool:
        tiny_book = pool.submit(run, "pytest", "--quiet", "tests/build", *depth, quietly=True)
        stage.update(ROOT, STAGE, stage.Options(fresh=True))
        pytest("tests/site", *depth)
    tiny_book.result()


if __name__ == "__main__":
    options = arguments.parse()
    try:
        test(quick=options.quick, full=options.full, ignore_freeze=options.ignore_freeze)
    except BuildError as error:
        sys.exit(str(error))
