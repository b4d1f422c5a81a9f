"""Make whole fonts for Typst from the site's, which come as one web font for each script."""

import io
import logging
import shutil
import unicodedata
from importlib.resources import files
from pathlib import Path

from fontTools import subset
from fontTools.merge import Merger
from fontTools.ttLib import TTFont

from tools import NODE_PACKAGES

SANS = "Inter"

_SPARE = str(files("matplotlib") / "mpl-data/fonts/ttf/DejaVuSans.ttf")
_FACES = {
    "source-serif-4": ["400-normal", "400-italic", "600-normal", "600-italic"],
    "inter": ["400-normal", "400-italic", "600-normal"],
    "jetbrains-mono": ["400-normal"],
}
_SCRIPTS = ["latin", "latin-ext", "greek"]
# Sub- and superscripts, arrows and mathematical signs, which the web fonts lack.
_SIGNS = [*range(0x1D00, 0x1DC0), *range(0x2000, 0x2300), 0x2C7C]


def install(folder: Path) -> None:
    folder.mkdir()
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It remarks on each table it drops.
    shutil.copy(_SPARE, folder)
    # A figure's label is set in one font only, so that font must hold the signs itself.
    signs = {"inter": [_signs()]}

    packages = NODE_PACKAGES / "@fontsource"
    for family, faces in _FACES.items():
        for face in faces:
            latin, *rest = (packages / family / f"files/{family}-{s}-{face}.woff" for s in _SCRIPTS)
            others = [_bare(TTFont(part)) for part in rest]
            font = Merger().merge([latin, *map(io.BytesIO, others + signs.get(family, []))])
            font.recalcBBoxes = font.recalcTimestamp = False
            font["head"].created = font["head"].modified = 0  # The same sources, the same PDF.
            font.save(folder / f"{family}-{face}.ttf")


def missing(text: str) -> list[str]:
    """Return the emoji and the letters of other scripts in `text` that no font here has."""
    with TTFont(_SPARE) as spare:
        lacking = {
            character for character in set(text) if ord(character) not in spare.getBestCmap()
        }
    return sorted(c for c in lacking if unicodedata.category(c) in ("Lo", "So"))


def _signs() -> bytes:
    font = TTFont(io.BytesIO(_bare(TTFont(_SPARE))))
    subsetter = subset.Subsetter(subset.Options(hinting=False))
    subsetter.populate(unicodes=_SIGNS)
    subsetter.subset(font)
    return _bare(font)


def _bare(font: TTFont) -> bytes:
    """Return a font without its kerning and ligatures, which are slow to merge."""
    for table in {"GSUB", "GPOS", "GDEF", "MATH", "kern"}.intersection(font.keys()):
        del font[table]
    font.flavor, font.recalcBBoxes, result = None, False, io.BytesIO()
    font.save(result)
    return result.getvalue()
