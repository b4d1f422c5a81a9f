"""Make the book's environment in `.conda/`, and run commands in it."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools import PYTHON, ROOT
from tools.setup import activation, conda, platforms
from tools.setup.conda import PIP_INSTALL, WINDOWS, Step


def _without_spaces(folder: Path) -> Path:
    """Return a folder's short name on Windows, where Quarto cannot start from a spaced path."""
    if sys.platform == "win32" and " " in str(folder):
        short = ctypes.create_unicode_buffer(32768)
        ctypes.windll.kernel32.GetShortPathNameW(str(folder), short, len(short))
        return Path(short.value or folder)
    return folder


HOME = _without_spaces(ROOT) / ".conda"
BOOK = HOME / "book"
TEST_PROGRAMS = HOME / "test"
ACTIVATE = HOME / ("activate.bat" if WINDOWS else "activate.sh")


def steps(*, test_tools: bool, browser: bool, lab: bool) -> list[Step]:
    """Return the installations that a command needs, in order."""
    pins, modules = ROOT / "requirements.txt", ROOT / "node_modules"
    found = [
        Step(
            "Python, Quarto and Node",
            BOOK / ".programs.installed",
            [ROOT / "environment.yml", ROOT / ".python-version"],
            lambda: _create("environment.yml", BOOK, f"python={PYTHON}"),
        ),
        Step(
            "Python packages",
            BOOK / ".packages.installed",
            [pins, ROOT / "pyproject.toml"],
            lambda: run("python", *PIP_INSTALL, "-r", pins.name, "-e", "."),
        ),
        Step(
            "KaTeX and fonts",
            modules / ".installed",
            [ROOT / "package-lock.json"],
            lambda: run("npm", "ci", "--ignore-scripts", "--loglevel=error"),
        ),
    ]
    if test_tools:
        found.append(_more_packages("test tools", "requirements-test.txt"))
    if lab:
        found.append(_more_packages("JupyterLab", "requirements-lab.txt"))
    if browser:
        listed = ROOT / "environment-test.yml"
        receipt = TEST_PROGRAMS / ".installed"
        found.append(
            Step("a browser", receipt, [listed], lambda: _create(listed.name, TEST_PROGRAMS))
        )
    return found


def obstacle() -> str:
    """Return why the book cannot be built here and what to do about it, or nothing."""
    if WINDOWS and " " in str(HOME):
        return (
            f"Quarto cannot start from a path with a space in it, and {ROOT} has no short name. "
            "Move the book to a folder such as C:\\course."
        )
    return platforms.obstacle(ROOT, quarto=True)


def use_installers_libraries() -> None:
    """Let this process import yaml, so that it can read settings before the long installation."""
    if (folder := str(conda.installer(HOME))) not in sys.path:
        sys.path.insert(0, folder)


def run(program: str, *arguments: str) -> int:
    """Run a command in the activated environment, and return its exit code."""
    script = activation.for_cmd(BOOK) if WINDOWS else activation.for_bash(BOOK)
    if not ACTIVATE.exists() or ACTIVATE.read_text(encoding="utf-8") != script:
        ACTIVATE.write_text(script, encoding="utf-8")
    if not WINDOWS:
        wrapper = ["bash", "-c", 'source "$0" && exec "$@"', str(ACTIVATE)]
        return conda.call([*wrapper, program, *arguments], ROOT)
    # cmd only reports the variables: it would read a & or a % in the arguments as its own.
    report = ["cmd", "/d", "/u", "/c", "call", str(ACTIVATE), "&&", "set"]
    lines = subprocess.check_output(report, env=conda.clean_variables(), encoding="utf-16-le")
    pairs = (line.partition("=") for line in lines.splitlines())
    variables = {name.upper(): value for name, _, value in pairs if name}
    found = shutil.which(program, path=variables["PATH"]) or program
    return conda.call([found, *arguments], ROOT, **variables)


def test_program(name: str) -> Path:
    """Return the path of a program from `environment-test.yml`."""
    # Firefox itself comes before the launcher script that geckodriver would refuse.
    folders = (
        "bin/FirefoxApp",
        "bin/FirefoxApp/Contents/MacOS",
        "bin",
        "Library/bin/FirefoxApp",
        "Library/bin",
        "Scripts",
    )
    found = shutil.which(name, path=os.pathsep.join(str(TEST_PROGRAMS / f) for f in folders))
    if found is None:
        raise FileNotFoundError(f"{name} is not installed. Run `python run.py test`.")
    return Path(found)


def _create(listed: str, prefix: Path, *more: str) -> int:
    use_installers_libraries()
    from tools.book import read_yaml

    wanted = read_yaml(ROOT / listed)
    packages = [*wanted["dependencies"], *wanted.get(f"{sys.platform}-dependencies", []), *more]
    return conda.create(prefix, packages, wanted["channels"])


def _more_packages(what: str, listed: str) -> Step:
    pip = ("python", *PIP_INSTALL, "-r", "requirements.txt", "-r", listed)
    return Step(what, BOOK / f".{listed}.installed", [ROOT / listed], lambda: run(*pip))
