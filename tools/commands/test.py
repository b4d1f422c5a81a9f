"""`python run.py test`: every check, the quickest first. It writes only to ignored folders."""

import os
import subprocess
import sys

from tools import ROOT, BuildError
from tools.commands import arguments
from tools.render import results, stage

STAGE = ROOT / ".build/test"


def run(*command: str) -> None:
    print(f"\n$ {' '.join(command)}", flush=True)
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    if subprocess.call([sys.executable, "-m", *command], cwd=ROOT, env=one_thread):
        raise BuildError(f"Failed: {' '.join(command)}")


def pytest(*targets: str) -> None:
    run("pytest", "--quiet", "--numprocesses=auto", "--maxprocesses=4", *targets)


def test(*, quick: bool, full: bool) -> None:
    run("ruff", "check")
    run("ruff", "format", "--check", "--exclude=*.md")
    run("tools.lint_pages")
    run("mypy")
    pytest("tests/unit", "tests/theorems", "--doctest-modules", "src")
    if quick:
        return
    if stale := results.out_of_date(ROOT):
        raise BuildError(
            f"_freeze is out of date for {', '.join(page.as_posix() for page in stale)}. "
            "Run `python run.py build`, and commit _freeze."
        )
    stage.update(ROOT, STAGE, stage.Options(fresh=True))
    pytest("tests/site", "tests/build", *["--full"] * full)


if __name__ == "__main__":
    options = arguments.parse()
    try:
        test(quick=options.quick, full=options.full)
    except BuildError as error:
        sys.exit(str(error))
