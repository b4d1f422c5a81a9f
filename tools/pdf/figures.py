"""Write each figure's panels, and each ordinary image, to a file that Typst can read."""

import base64
import hashlib
import re
from pathlib import Path
from urllib.parse import unquote

from bs4 import Tag

from tools import BuildError
from tools.pdf import fonts
from tools.pdf.chapters import Chapter
from tools.pdf.typst import as_code, call, raw
from tools.site import drawings

_WIDTH = re.compile(r"(?<![-\w])width: *([\d.]+)(%|in|cm|mm|pt|px)")


def move_to_files(chapter: Chapter, folder: Path) -> None:
    for figure in chapter.body.select(".book-figure"):
        tiles = "".join(_tile(svg, folder) for svg in figure.select(".tile > svg"))
        setting = " ".join(span.get_text() for span in figure.select(".control > span:first-child"))
        value = " ".join(span.get_text() for span in figure.select(".control .value"))
        figure.replace_with(raw(f"#panels(({tiles}), {as_code(setting)}, {as_code(value)})", "div"))
    for svg in chapter.body.find_all("svg"):
        svg.replace_with(_picture(_save(_standalone(svg), ".svg", folder), svg))
    for image in chapter.body.find_all("img"):
        image.replace_with(_picture(_save(*_load(chapter, str(image["src"])), folder), image))


def _tile(svg: Tag, folder: Path) -> str:
    file, width = _save(_standalone(svg), ".svg", folder), str(svg["viewbox"]).split()[2]
    return f"({width}pt, image({as_code(file)}, width: 100%)), "


def _standalone(svg: Tag) -> bytes:
    """Return inline SVG as a file, in its light colors and the PDF's font."""
    svg.attrs.pop("xmlns", None)
    svg.attrs.setdefault("font-family", fonts.SANS)
    text = drawings.as_file(str(svg), "light")
    return text.replace("font-weight:700", "font-weight:600").encode()


def _load(chapter: Chapter, address: str) -> tuple[bytes, str]:
    """Return an image's bytes and its suffix."""
    if embedded := re.fullmatch(r"data:image/(\w+).*?;base64,(.*)", address, re.S):
        return base64.b64decode(embedded[2]), f".{embedded[1]}"
    start = chapter.page.site if address.startswith("/") else chapter.page.path.parent
    file = start / unquote(address).lstrip("/")
    if not file.is_file():
        raise BuildError(
            f"{chapter.page.source}: the PDF needs the image {address}, which is not a file of "
            "the book. Save it beside the page, and give its path from there."
        )
    return file.read_bytes(), file.suffix


def _save(content: bytes, suffix: str, folder: Path) -> str:
    name = hashlib.sha256(content).hexdigest()[:16] + suffix
    (folder / name).write_bytes(content)
    return name


def _picture(file: str, image: Tag) -> Tag:
    given = _WIDTH.search(f"{image.get('style', '')} width:{image.get('width', '')}px")
    width = f"{given[1]}{given[2].replace('px', 'pt * 0.75')}" if given else "auto"
    return raw(f"#picture({width}, {call('image', file)});")
