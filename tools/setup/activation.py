"""The scripts that activate the book's environment, for a shell and for `run.py`."""

import shlex
from pathlib import Path, PureWindowsPath

# Where conda's packages put programs on Windows.
_WINDOWS_FOLDERS = ("", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "bin")


def for_bash(prefix: Path) -> str:
    # The packages' own hooks leave the prefix unquoted, which breaks on a path with a space.
    quoted = shlex.quote(str(prefix))
    hooks = sorted(prefix.glob("etc/conda/activate.d/*.sh"))
    lines = [
        f"export CONDA_PREFIX={quoted}",
        'export PATH="$CONDA_PREFIX/bin:$PATH"',
        *(hook.read_text(encoding="utf-8").replace(str(prefix), quoted) for hook in hooks),
        # Quarto's hook names a parser that is not there, and falls back on a slower one.
        'export QUARTO_DENO_DOM="$DENO_DOM_PLUGIN"',
        'export QUARTO_PYTHON="$CONDA_PREFIX/bin/python"',
    ]
    return "\n".join(lines) + "\n"


def for_cmd(prefix: Path) -> str:
    """Name paths from the script's own folder, so that it is ASCII whatever the user is called."""
    base = PureWindowsPath("%CONDA_PREFIX%")
    hooks = sorted(hook.relative_to(prefix) for hook in prefix.glob("etc/conda/activate.d/*.bat"))
    lines = [
        f'@set "CONDA_PREFIX=%~dp0{prefix.name}"',
        f'@set "PATH={";".join(str(base / folder) for folder in _WINDOWS_FOLDERS)};%PATH%"',
        *(f'@call "{base / hook}" >nul' for hook in hooks),
        f'@set "QUARTO_PYTHON={base / "python.exe"}"',
        '@set "PY_PYTHON="',
    ]
    return "\n".join(lines) + "\n"
