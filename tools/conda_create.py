"""Install an environment file's conda packages: `conda_create FILE PREFIX [ACTIVATION_SCRIPT]`."""

import asyncio
import os
import shlex
import sys
from pathlib import Path

import rattler
import yaml
from rattler.shell import ActivationVariables, Shell, activate

from tools import PYTHON


async def create(specification: Path, prefix: Path) -> None:
    wanted = yaml.safe_load(specification.read_text(encoding="utf-8"))
    packages = wanted["dependencies"] + wanted.get(f"{sys.platform}-dependencies", [])
    if "pip" in packages:
        packages.append(f"python={PYTHON}")
    records = await rattler.solve(
        wanted["channels"], packages, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


def activation_script(prefix: Path) -> str:
    if sys.platform == "win32":
        return str(activate(prefix, ActivationVariables(), Shell.cmd_exe).script)
    # The packages' own hooks leave the prefix unquoted, which breaks on a path with a space.
    quoted = shlex.quote(str(prefix))
    hooks = sorted(prefix.glob("etc/conda/activate.d/*.sh"))
    lines = [
        f"export CONDA_PREFIX={quoted}",
        'export PATH="$CONDA_PREFIX/bin:$PATH"',
        *(hook.read_text(encoding="utf-8").replace(str(prefix), quoted) for hook in hooks),
        # Quarto's hook names a parser that is not there, and falls back on a slower one.
        'export QUARTO_DENO_DOM="$DENO_DOM_PLUGIN"',
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    specification, prefix, *scripts = map(Path, sys.argv[1:])
    asyncio.run(create(specification, prefix))
    for script in scripts:
        script.write_text(activation_script(prefix), encoding="utf-8")
    # Skip the interpreter's shutdown, in which this process can crash with all its work done.
    os._exit(0)
