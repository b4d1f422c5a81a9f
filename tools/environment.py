"""Make the book's environment in `.conda/`, and run commands in it. Standard library only."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from tools import ROOT

HOME = ROOT / ".conda"
INSTALLER = HOME / "installer"
BOOK = HOME / "book"
TEST_PROGRAMS = HOME / "test"
WINDOWS = sys.platform == "win32"
ACTIVATE = HOME / ("activate.bat" if WINDOWS else "activate.sh")

PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")


def prepare(*, test_tools: bool, browser: bool, lab: bool) -> None:
    """Install whatever is missing or out of date."""
    programs = ["environment.yml", ".python-version"]
    _step("Python, Quarto and Node", BOOK, programs, _install_book_programs)
    _step("Python packages", BOOK, ["requirements.txt", "pyproject.toml"], _install_packages)
    _step("KaTeX and fonts", ROOT / "node_modules", ["package-lock.json"], _install_node_packages)
    if test_tools:
        _add_packages("test tools", "requirements-test.txt")
    if lab:
        _add_packages("JupyterLab", "requirements-lab.txt")
    if browser:
        _step("a browser", TEST_PROGRAMS, ["environment-test.yml"], _install_test_programs)


def run(*command: str) -> int:
    """Run a command in the activated environment, and return its exit code."""
    if WINDOWS:
        wrapper = ["cmd", "/d", "/c", "call", str(ACTIVATE), "&&"]
    else:
        wrapper = ["bash", "-c", 'source "$0" && exec "$@"', str(ACTIVATE)]
    # The user's own Python must not leak into the pinned one.
    variables = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "PYTHONHOME")}
    variables |= {"PYTHONNOUSERSITE": "1", "PYTHONUTF8": "1", "JUPYTER_PREFER_ENV_PATH": "1"}
    with subprocess.Popen([*wrapper, *command], cwd=ROOT, env=variables) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:
            return process.wait()  # It had the Ctrl+C too; let it tidy up.


def test_program(name: str) -> Path:
    """Return the path of a program from `environment-test.yml`."""
    # Firefox itself comes before the launcher script that geckodriver would refuse.
    folders = (
        "bin/FirefoxApp",
        "bin/FirefoxApp/Contents/MacOS",
        "bin",
        "Library/bin/FirefoxApp",
        "Library/bin",
    )
    found = shutil.which(name, path=os.pathsep.join(str(TEST_PROGRAMS / f) for f in folders))
    if found is None:
        raise FileNotFoundError(f"{name} is not installed. Run `python run.py test`.")
    return Path(found)


def _step(what: str, folder: Path, inputs: list[str], install: Callable[[], int]) -> None:
    """Call `install` unless `folder` was made here from these very inputs."""
    contents = b"".join((ROOT / name).read_bytes() for name in inputs)
    digest = hashlib.sha256(bytes(ROOT) + contents).hexdigest()
    receipt = folder / f".{inputs[0]}.installed"
    if receipt.exists() and receipt.read_text(encoding="utf-8") == digest:
        return
    print(f"Installing {what} ...", flush=True)
    if install():
        sys.exit(f"Could not install {what}. The cause is above; mend it and run this again.")
    receipt.write_text(digest, encoding="utf-8")


def _conda_create(specification: str, prefix: Path, *activation_script: Path) -> int:
    shutil.rmtree(prefix, ignore_errors=True)
    installer = ["--upgrade", "--target", str(INSTALLER), "py-rattler==0.30.2", "PyYAML==6.0.5"]
    create = ["-m", "tools.conda_create", specification, prefix, *activation_script]
    return subprocess.call([sys.executable, *PIP_INSTALL, *installer]) or subprocess.call(
        [sys.executable, *map(str, create)],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(INSTALLER)},
    )


def _install_book_programs() -> int:
    return _conda_create("environment.yml", BOOK, ACTIVATE)


def _install_test_programs() -> int:
    return _conda_create("environment-test.yml", TEST_PROGRAMS)


def _install_packages() -> int:
    return run("python", *PIP_INSTALL, "-r", "requirements.txt", "-e", ".")


def _add_packages(what: str, listed: str) -> None:
    lists = ("-r", "requirements.txt", "-r", listed)
    _step(what, BOOK, [listed], lambda: run("python", *PIP_INSTALL, *lists))


def _install_node_packages() -> int:
    return run("npm", "ci", "--ignore-scripts", "--loglevel=error")
