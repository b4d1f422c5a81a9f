"""The whole book as a PDF, made from the rendered pages: HTML, then pandoc, then Typst."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import QUARTO, ROOT, BuildError, pandoc
from tools.pdf import answers, blocks, chapters, figures, fonts, links, math
from tools.pdf.typst import as_code
from tools.site.page import Page


def write(
    pages: list[Page], target: Path, *, title: str, subtitle: str, details: list[str]
) -> None:
    """Set `pages`, which stay as they are, as a book. `details` are lines for its title page."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        book = [chapters.read(page) for page in pages]
        for chapter in book:
            figures.move_to_files(chapter, folder)
        links.resolve(book)
        math.typeset(book)
        back = answers.move_to_back(book)
        body = chapters.bind(book, back)
        blocks.set_out(body)

        terms = (ROOT / "LICENSE").read_text(encoding="utf-8")
        front = as_code({"title": title, "subtitle": subtitle, "details": details, "terms": terms})
        source = f'#import "print.typ": *\n#show: book.with(..{front})\n'
        calls = Path(__file__).with_name("calls.lua")
        source += pandoc.convert(str(body), "typst-smart", f"--lua-filter={calls}")
        if missing := " ".join(fonts.missing(source)):
            print(f"The PDF shows a box for what its fonts lack: {missing}", file=sys.stderr)
        _compile(source, folder)
        shutil.copyfile(folder / "book.pdf", target)


def _compile(source: str, folder: Path) -> None:
    (folder / "book.typ").write_text(source, encoding="utf-8")
    for file in ROOT.glob("theme/print*"):
        shutil.copy(file, folder)
    fonts.install(folder / "fonts")
    # Tags would more than double the file. The site is the edition for screen readers.
    options = ["--ignore-system-fonts", "--font-path=fonts", "--no-pdf-tags"]
    command = [QUARTO, "typst", "compile", *options, "book.typ"]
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
