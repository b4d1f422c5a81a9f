"""Make the site a repository that Binder can open, and that starts on a laptop."""

import re
import shutil
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tools import PYTHON
from tools.setup import conda, laptop, platforms

_README = """\
# The book's notebooks

Each notebook is a page of the book. To run them on Windows, macOS or Linux, unpack the archive,
open a terminal in its folder, and run:

```sh
python start.py
```

If `python` is not found, type `py` on Windows or `python3` elsewhere. Any Python from 3.10 will do;
if you have none, get it from <https://www.python.org/downloads/>.

The first run takes a few minutes. It puts Python {python}, JupyterLab and the very libraries that
made the book's numbers into `.conda/` here, and needs no administrator. Then JupyterLab opens on
`{start}`, which lists the course in order. Later runs start at once, and work offline.
Press Ctrl+C twice in the terminal to stop. Delete `.conda/` to remove what was installed.

To use an environment of your own instead, make one with Python {python}, and in it run
`python -m pip install -r {requirements}`.
"""
_START = """\
\"""Open the book's notebooks in JupyterLab. README.md says what this installs, and where.\"""

import sys

if sys.version_info < (3, 10):
    sys.exit("This needs Python 3.10 or later. Get it from https://www.python.org/downloads/.")

from pathlib import Path

from binder import laptop

sys.exit(laptop.start(Path(__file__).resolve().parent))
"""


def write(root: Path, site: Path) -> str:
    """Write `binder/`, `start.py` and a README, and return the wheel's address in the site."""
    folder = site / "binder"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    [built] = WheelBuilder(str(root)).build(directory=str(folder), versions=["standard"])
    wheel = Path(built).relative_to(site).as_posix()
    pins = re.findall(r"(?m)^[^#\s].*", (root / "requirements.txt").read_text(encoding="utf-8-sig"))
    for module in (conda, laptop, platforms):
        shutil.copy(str(module.__file__), folder)
    shutil.copy(root / "requirements-lab.txt", site / laptop.LAB_REQUIREMENTS)
    readme = _README.format(python=PYTHON, start=laptop.START, requirements=laptop.REQUIREMENTS)
    for name, text in {
        laptop.REQUIREMENTS: "\n".join([*pins, f"./{wheel}", ""]),
        laptop.RUNTIME: f"python-{PYTHON}\n",
        "binder/__init__.py": "",
        "start.py": _START,
        "README.md": readme,
        ".nojekyll": "",  # GitHub Pages then serves the files as they are.
    }.items():
        (site / name).write_text(text, encoding="utf-8", newline="\n")
    return wheel
