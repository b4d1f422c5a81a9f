"""A tiny book with the real tools and theme, under a path with a space and an accent."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from tools import QUARTO, ROOT, book

COPIED = (
    ".python-version",
    "LICENSE",
    "README.md",
    "_environment",
    "pyproject.toml",
    "references.bib",
    "references.qmd",
    "requirements.txt",
    "requirements-lab.txt",
)

EXECUTED = """# Computed {#sec-computed}

{{< include _part.qmd >}}

```{python}
import plotly.graph_objects as go

from regbook.figures import interactive, panels, slider
from regbook.page import setup

setup()
answer = 6 * 7
```

The answer is `{python} answer`, and $x^2 \\ge 0$ [@hoerl1970ridge].

::: {#fig-line}
```{python}
def draw(slope):
    fig, ax = panels()
    ax.plot([0, 1], [0, slope], "o-")
    ax.imshow([[0, slope]])
    return fig


slider(draw, [1, 2], start=1, label="slope", alt="A line.")
interactive(go.Figure(go.Scatter(x=[0, 1], y=[0, 1], mode="lines")), alt="Another line.")
```

A line.
:::
"""

BUILD = """
import json, sys
from pathlib import Path
from tools import BuildError
from tools.commands import build
from tools.render.stage import Options
try:
    page = Path(sys.argv[3]) if sys.argv[3:] else None
    build.build(Path(sys.argv[1]), Options(page, **json.loads(sys.argv[2])))
except BuildError as error:
    sys.exit(str(error))
"""


@dataclass
class TinyBook:
    root: Path

    def write(self, name, text):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8", newline="\r\n")

    def append(self, name, text):
        self.write(name, self.read(name) + "\n" + text + "\n")

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def start_build(self, *page, flags=None, **options):
        strict = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
        flags = json.dumps({"pdf": False} | (flags or {}))
        command = [sys.executable, *strict, "-c", BUILD, self.root, flags, *page]
        return self._start(command, ROOT, os.environ, **options)

    def build(self, *page, **flags):
        return self._finish(self.start_build(*page, flags=flags))

    def start_preview(self, port, **popen):
        (self.root / "node_modules").symlink_to(ROOT / "node_modules")
        options = ["preview", "--no-browser", "--port", str(port)]
        return self._start_inside(
            [sys.executable, "-m", "tools.commands.preview", *options], **popen
        )

    def quarto_render(self, *page):
        return self._finish(self._start_inside([QUARTO, "render", *page]))

    def _start_inside(self, command, **popen):
        paths = {"NODE_PATH": str(ROOT / "node_modules"), "PYTHONPATH": str(self.root / "src")}
        return self._start(command, self.root, os.environ | paths, **popen)

    def results(self, folders=("_book", "_freeze")):
        files = (path for folder in folders for path in (self.root / folder).rglob("*"))
        return {path.relative_to(self.root): path.read_bytes() for path in files if path.is_file()}

    @staticmethod
    def _start(command, folder, variables, **options):
        # The workflow's own address must not reach the tiny book.
        variables = {key: value for key, value in variables.items() if key != "BOOK_REPOSITORY"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=folder, env=variables, **pipes, **options)

    @staticmethod
    def _finish(process):
        output, _ = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, output)


def build_tiny_book(folder):
    tiny = TinyBook(folder / "book")
    for name in ("binder", "src", "theme", "tools"):
        shutil.copytree(ROOT / name, tiny.root / name)
    for name in COPIED:
        shutil.copy(ROOT / name, tiny.root)
    settings = book.read_yaml(ROOT / "_quarto.yml")
    settings["book"]["chapters"] = [
        "index.qmd",
        "pages/computed.qmd",
        "pages/prose.qmd",
        "references.qmd",
    ]
    html = settings["format"]["html"]
    html["theme"] = html["theme"]["light"]  # Each render would spend two seconds on the dark one.
    tiny.write("_quarto.yml", yaml.safe_dump(settings))
    tiny.write("course.yml", "repository:\n")
    tiny.write("index.qmd", "# Welcome {.unnumbered}\n")
    tiny.write("pages/_part.qmd", "An included sentence.\n")
    tiny.write("pages/computed.qmd", EXECUTED)
    tiny.write("pages/prose.qmd", "# Prose\n\nSee @fig-line.\n")
    result = tiny.build()
    assert result.returncode == 0, result.stdout


@pytest.fixture
def tiny(made_once, tmp_path):
    """A built book, which has been moved since, with its stage."""
    root = tmp_path / "my bóok"
    shutil.copytree(made_once("tiny", build_tiny_book) / "book", root)
    return TinyBook(root)
