"""Run ruff on the cells of the pages: `python -m tools.lint_pages [PAGE ...]`."""

import re
import subprocess
import sys
import textwrap
from pathlib import Path

from tools import ROOT, book
from tools.render import cells

# What fits the site's column without scrolling.
LINE_LENGTH = 88
# A notebook imports where it needs to, ends cells in a bare value, and redefines its starters.
_USUAL_IN_NOTEBOOKS = "E402,B018,F811"
_LONG = "  # noqa: E501, RUF100"


def as_script(page: str) -> str:
    """Return a page's cells and inline values as Python, each on the line where it stands."""
    lines, number = [""] * (page.count("\n") + 1), 0
    for part in cells.split(page):
        if part.kind == "cell":
            code = textwrap.dedent(part.code).split("\n")
            first = number + 1
            lines[first : first + len(code)] = [x * (not x.startswith("#|")) for x in code]
        elif part.kind == "value":
            values = lines[number].removeprefix("_ = ").removesuffix(_LONG)
            added = " ".join(part.code.splitlines())
            lines[number] = f"_ = {values}{', ' * bool(values)}{added}{_LONG}"
        elif seeded := re.search(r"\{\{< *include .*_seed\.qmd", part.text):
            lines[number + part.text.count("\n", 0, seeded.start())] = "seed = 0"
        number += part.text.count("\n")
    return "\n".join(lines).rstrip("\n") + "\n"


def lint(page: Path) -> int:
    command = [sys.executable, "-m", "ruff", "check", "--quiet", "--output-format=concise"]
    command += [f"--line-length={LINE_LENGTH}", f"--extend-ignore={_USUAL_IN_NOTEBOOKS},I001"]
    command += ["--extension=qmd:python", f"--stdin-filename={page}"]
    script = as_script(page.read_text(encoding="utf-8"))
    return subprocess.run(command, input=script.encode(), cwd=ROOT).returncode


if __name__ == "__main__":
    pages = [Path(name) for name in sys.argv[1:]] or book.pages(ROOT)
    sys.exit(max(lint(page) for page in pages))
