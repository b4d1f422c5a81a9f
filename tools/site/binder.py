"""Make the site a repository that Binder can open."""

import re
import shutil
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

REQUIREMENTS = "binder/requirements.txt"

_README = """\
# The book's notebooks

Each notebook is a page of the book. Start with `index.ipynb`.

To run them on your own computer, make a new environment with Python {python}, and in this folder:

```sh
python -m pip install -r {requirements} jupyterlab
python -m jupyterlab
```

That installs the book's package, `regbook`, and the very libraries that made the book's numbers.
"""


def write(root: Path, site: Path) -> str:
    """Write `binder/` and a README, and return the address of the wheel within the site."""
    folder = site / "binder"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    [built] = WheelBuilder(str(root)).build(directory=str(folder), versions=["standard"])
    wheel = Path(built).relative_to(site).as_posix()
    pins = re.findall(r"(?m)^[^#\s].*", (root / "requirements.txt").read_text(encoding="utf-8-sig"))
    runtime = (root / "binder/runtime.txt").read_text(encoding="utf-8").strip()
    readme = _README.format(python=runtime.removeprefix("python-"), requirements=REQUIREMENTS)
    for name, text in {
        REQUIREMENTS: "\n".join([*pins, f"./{wheel}", ""]),
        "binder/runtime.txt": runtime + "\n",
        "README.md": readme,
        ".nojekyll": "",  # GitHub Pages then serves the files as they are.
    }.items():
        (site / name).write_text(text, encoding="utf-8", newline="\n")
    return wheel
