"""Install programs from conda-forge without conda, and Python packages beside them."""

import asyncio
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

WINDOWS = sys.platform == "win32"
PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
_INSTALLER = ("py-rattler==0.30.2", "PyYAML==6.0.5")


@dataclass(frozen=True)
class Step:
    """An installation, which leaves a receipt and is repeated only when its inputs change."""

    what: str
    receipt: Path
    inputs: Sequence[Path]
    install: Callable[[], int]

    @property
    def digest(self) -> str:
        # With the receipt's place, since an environment that has been moved does not work.
        contents = b"".join(path.read_bytes() for path in self.inputs)
        return hashlib.sha256(bytes(self.receipt) + contents).hexdigest()

    @property
    def done(self) -> bool:
        return self.receipt.exists() and self.receipt.read_text(encoding="utf-8") == self.digest

    def ensure(self) -> None:
        if self.done:
            return
        print(f"Installing {self.what} ...", flush=True)
        if self.install():
            sys.exit(f"Could not install {self.what}. The cause is above; mend it and try again.")
        self.receipt.write_text(self.digest, encoding="utf-8")


def installer(home: Path) -> Path:
    """Return a folder from which this Python can import rattler and yaml."""
    folder = home / "installer" / f"python{sys.version_info.major}.{sys.version_info.minor}"
    command = [sys.executable, *PIP_INSTALL, "--upgrade", "--target", str(folder), *_INSTALLER]
    receipt = folder / ".installed"
    Step("the installer", receipt, [Path(__file__)], lambda: subprocess.call(command)).ensure()
    return folder


def create(prefix: Path, packages: Sequence[str], channels: Sequence[str]) -> int:
    """Make a new environment at `prefix`, and return the installer's exit code."""
    variables = clean_variables() | {"PYTHONPATH": str(installer(prefix.parent))}
    shutil.rmtree(prefix, ignore_errors=True)
    request = json.dumps([str(prefix), packages, channels])
    return subprocess.call([sys.executable, __file__, request], env=variables)


def python_in(prefix: Path) -> str:
    return str(prefix / ("python.exe" if WINDOWS else "bin/python"))


def call(command: Sequence[str], folder: Path | None = None, **variables: str) -> int:
    """Run a command to its end, and return its exit code."""
    with subprocess.Popen(command, cwd=folder, env=clean_variables() | variables) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:
            return process.wait()  # It had the Ctrl+C too; let it tidy up.


def clean_variables() -> dict[str, str]:
    """Return the user's variables, less those that would let their own Python into ours."""
    theirs = ("PYTHONPATH", "PYTHONHOME", "PY_PYTHON", "VIRTUAL_ENV")
    variables = {name: value for name, value in os.environ.items() if name not in theirs}
    return variables | {"PYTHONNOUSERSITE": "1", "PYTHONUTF8": "1", "JUPYTER_PREFER_ENV_PATH": "1"}


async def _install(prefix: str, packages: list[str], channels: list[str]) -> None:
    import rattler

    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(channels, packages, virtual_packages=system)
    await rattler.install(records, Path(prefix), show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(_install(*json.loads(sys.argv[1])))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # Skip the interpreter's shutdown, in which this process can crash with all its work done.
    os._exit(0)
