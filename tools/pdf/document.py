"""Turn the pages into one Typst document, and compile it."""

import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools import QUARTO, ROOT, BuildError, pandoc
from tools.pdf import answers, blocks, chapters, figures, fonts, links, math
from tools.pdf.job import RESULT
from tools.pdf.typst import as_code
from tools.site.page import Page


def write(
    pages: list[Page], folder: Path, *, title: str, subtitle: str, details: list[str]
) -> None:
    """Take `pages` apart, and set them as a book in `folder`. `details` go on its title page."""
    terms = (ROOT / "LICENSE").read_text(encoding="utf-8")
    front = as_code({"title": title, "subtitle": subtitle, "details": details, "terms": terms})
    source = f'#import "print.typ": *\n#show: book.with(..{front})\n'
    body, calls = _body(pages, folder), Path(__file__).with_name("calls.lua")
    with ThreadPoolExecutor() as pool:
        converting = pool.submit(pandoc.convert, body, "typst-smart", f"--lua-filter={calls}")
        fonts.install(folder / "fonts")
    source += converting.result()
    if missing := " ".join(fonts.missing(source)):
        print(f"The PDF shows a box for what its fonts lack: {missing}", file=sys.stderr)
    _compile(source, folder)


def _body(pages: list[Page], folder: Path) -> str:
    whole = [chapters.read(page) for page in pages]
    for chapter in whole:
        figures.move_to_files(chapter, folder)
    links.resolve(whole)
    math.typeset(whole)
    body = chapters.bind(whole, back=answers.move_to_back(whole))
    blocks.set_out(body)
    return str(body)


def _compile(source: str, folder: Path) -> None:
    (folder / "book.typ").write_text(source, encoding="utf-8")
    for file in ROOT.glob("theme/print*"):
        shutil.copy(file, folder)
    # Tags would more than double the file. The site is the edition for screen readers.
    options = ["--ignore-system-fonts", "--font-path=fonts", "--no-pdf-tags"]
    command = [QUARTO, "typst", "compile", *options, "book.typ", RESULT]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise BuildError(_explain(result.stderr, source))


def _explain(report: str, source: str) -> str:
    """Word Typst's first error, with the page that its line came from."""
    cause = re.search(r"^error: (.*)", report, re.M)
    line = re.search(r"book\.typ:(\d+)", report[cause.start() :] if cause else "")
    before = source.split("\n")[: int(line[1])] if line else []
    pages = [text.removeprefix(chapters.MARK) for text in before if text.startswith(chapters.MARK)]
    where = f"{pages[-1]}: " if pages else ""
    return f"{where}Typst could not set the PDF: {cause[1] if cause else report.strip()}"
