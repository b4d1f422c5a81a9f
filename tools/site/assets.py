"""Give the site its own scripts, fonts and styles, with no more in them than its pages use."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from tools.render.inputs import digest
from tools.site import fonts, node, offers

FOLDER = "assets"
# Each of Quarto's themes gets a lighter twin. The whole one stays, for the next page that is built.
WHOLE_THEME, USED_THEME = ".min.css", ".used.css"

_RECEIPT = ".cut-for"
_MARKUP = re.compile(r"<script.*?</script>|<(?!path |use )[^>]+>", re.S)


def install(root: Path, site: Path) -> None:
    target = site / FOLDER
    target.mkdir(exist_ok=True)
    shutil.copy(root / "theme/book.js", target)
    shutil.copy(str(files("plotly") / "package_data/plotly.min.js"), target)

    pages = [path.read_text(encoding="utf-8") for path in site.rglob("*.html")]
    words, characters = _words(site, pages), _characters(site, pages)
    themes = [
        (theme, theme.with_name(theme.name.replace(WHOLE_THEME, USED_THEME)))
        for theme in site.glob(f"site_libs/bootstrap/*{WHOLE_THEME}")
    ]
    # Cutting takes seconds, and most edits bring no new word or character.
    used = digest(repr([sorted(words), sorted(characters), sorted(t.name for t, _ in themes)]))
    receipt = target / _RECEIPT
    if not receipt.exists() or receipt.read_text(encoding="utf-8") != used:
        receipt.unlink(missing_ok=True)
        with ThreadPoolExecutor() as pool:
            purging = pool.submit(node.run, "purge.js", {"words": sorted(words), "styles": themes})
            fonts.install(site, target, characters, words)
        purging.result()
        receipt.write_text(used, encoding="utf-8")


def _words(site: Path, pages: list[str]) -> set[str]:
    """Return the words that a style could select by: those in tags and in scripts."""
    scripts = [*site.glob("site_libs/**/*.js"), site / FOLDER / "book.js"]
    texts = {markup for page in pages for markup in _MARKUP.findall(page)}
    texts.add(offers.PDF_LINK)  # It comes and goes with the PDF.
    texts.update(script.read_text(encoding="utf-8") for script in scripts)
    return set(re.findall(r"[\w-]+", " ".join(texts)))


def _characters(site: Path, pages: list[str]) -> set[str]:
    """Return the characters beyond ASCII in the pages, and in their figures' JSON."""
    found = {character for page in pages for character in re.findall(r"[^\0-~]", page)}
    for data in site.rglob("*-figures/*.js"):
        codes = set(re.findall(rb"\\u([0-9a-f]{4})", data.read_bytes()))
        found.update(chr(int(code, 16)) for code in codes)
    return found
