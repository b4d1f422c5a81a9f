"""Say why a machine cannot run the notebooks or build the book, before anything is installed."""

import platform
import sys
import sysconfig
from pathlib import Path

# What the wheels of NumPy and SciPy need, and conda-forge's Node.
_OLDEST_GLIBC = (2, 28)
_IN_A_BROWSER = "The notebooks also run in a browser, on Binder or Colab."


def obstacle(folder: Path, *, quarto: bool) -> str:
    """Return the cause and the cure, or nothing if the machine will do."""
    # This Python's own platform, which under emulation is not the processor's.
    system = sysconfig.get_platform()
    if not system.startswith("win") and (marks := sorted(set("'\"\\:") & set(str(folder)))):
        return (
            f"conda-forge's Python cannot start from a path that holds {' or '.join(marks)}. "
            f"Move or rename {folder}."
        )
    if system == "win-arm64":
        return (
            "conda-forge lacks programs that the book needs for Windows on Arm. Install the "
            '"Windows installer (64-bit)" from python.org, which Windows 11 runs by emulation, '
            "and use that Python for this command."
        )
    if sys.maxsize < 2**32:
        return f"This Python has 32 bits, and the libraries need 64. Install one. {_IN_A_BROWSER}"
    if system == "win-amd64" or system.startswith("macosx"):
        return ""
    if system not in ("linux-x86_64", "linux-aarch64"):
        return f"The libraries have no build for {system}. Use Windows, macOS or Linux. " + (
            _IN_A_BROWSER
        )
    library, version = platform.libc_ver()
    if library != "glibc" or tuple(map(int, version.split(".")[:2])) < _OLDEST_GLIBC:
        return (
            "The libraries need a Linux with glibc {}.{} or later, ".format(*_OLDEST_GLIBC)
            + f"such as a current Debian or Ubuntu. {_IN_A_BROWSER}"
        )
    if quarto and system == "linux-aarch64":
        return (
            "conda-forge has no Quarto for Linux on Arm. Let the GitHub workflow build the book, "
            'or install Quarto from quarto.org and follow "Without conda-forge" in '
            "docs/building.md."
        )
    return ""
