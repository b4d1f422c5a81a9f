"""Turn the links of a `.gallery` block into cards, each with a panel of the figure it names.

An item is a link and a line of text. `panel` counts from 1, and `alt` describes that panel:

    - [Title](examples/page.qmd#fig-label){panel=2 alt="What is drawn."}
      The question that the page answers.
"""

import base64
import io
import os
import re
import shutil
from collections.abc import Container
from html import escape, unescape
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode

from bs4 import Tag
from PIL import Image

from tools import BuildError
from tools.site import drawings, figure_data
from tools.site.page import Page, one, parse, source_of

# In points. A raster that is thinner than this is a color bar.
_COLOR_BAR = 20
# A file for each, since not every browser tells an image the page's theme.
_THEMES: tuple[drawings.Theme, ...] = ("light", "dark")
_SHOWS = re.compile(r'<div class="thumbnail" data-shows="([^"]*)"')


def fill(page: Page) -> None:
    """Lay out the cards. Each names its panel, which `draw` fetches once all pages are finished."""
    for number, card in enumerate(page.main.select(".gallery li"), start=1):
        link = card.select_one("a, .omitted")
        if link is None:
            raise BuildError(f"{page.source}: a gallery item has no link: {card.get_text():.60}")
        if link.name != "a":
            card.decompose()
            continue
        figure, alt = str(link["href"]), str(link.get("alt", "")).strip()
        if not alt:
            cure = 'Add {alt="What is drawn."} after it.'
            raise BuildError(f"{_blame(page.source, figure)} has no alt text. {cure}")
        panel = urlencode({"card": number, "figure": figure, "panel": link.get("data-panel", "1")})
        link.attrs = {"href": figure.partition("#")[0]}
        images = "".join(
            f'<img class="in-{theme}" loading="lazy" alt="{escape(alt)}" '
            f'src="{escape(_file(page.path, number, theme))}">'
            for theme in _THEMES
        )
        card.insert(0, parse(f'<div class="thumbnail" data-shows="{escape(panel)}">{images}</div>'))
    shutil.rmtree(page.path.with_name(f"{page.path.stem}-gallery"), ignore_errors=True)


def draw(site: Path, path: Path, changed: Container[Path]) -> None:
    """Write the thumbnails that a finished page lacks, and those whose figure may have changed."""
    for query in _SHOWS.findall(path.read_text(encoding="utf-8")):
        shows = dict(parse_qsl(unescape(query), keep_blank_values=True))
        address, _, label = shows["figure"].partition("#")
        target = Path(os.path.normpath(path.parent / unquote(address)))
        files = [path.parent / _file(path, int(shows["card"]), theme) for theme in _THEMES]
        if target in changed or not all(map(Path.exists, files)):
            fault = _blame(source_of(site, path), shows["figure"])
            drawing = _thumbnail(_panel(target, label, shows["panel"], fault))
            for theme, file in zip(_THEMES, files, strict=True):
                file.parent.mkdir(exist_ok=True)
                file.write_text(drawings.as_file(drawing, theme), encoding="utf-8")


def _file(page: Path, card: int, theme: str) -> str:
    return f"{page.stem}-gallery/{card}-{theme}.svg"


def _blame(source: str, figure: str) -> str:
    return f"{source}: the gallery's link to {figure}"


def _panel(path: Path, label: str, number: str, fault: str) -> Tag:
    if not path.is_file():
        raise BuildError(f"{fault} leads to no page. Correct it, or build the whole book.")
    # A finished page is slow to parse, and a figure ends before its section does.
    pattern = rf'(?s)<[^<>]*\sid="{re.escape(label)}".*?(?=</?section|\Z)'
    near = re.search(pattern, path.read_text(encoding="utf-8"))
    figure = parse(near[0]).find(id=label) if near else None
    if figure is None or not label.startswith("fig-"):
        raise BuildError(f"{fault} names no figure. End it with a #fig- label of that page.")
    panels = figure.select(".tile > svg")
    if not (number.isdecimal() and 1 <= int(number) <= len(panels)):
        raise BuildError(f"{fault} asks for panel {number}, but the figure has {len(panels)}.")
    panel = panels[int(number) - 1]
    figure_data.embed_pictures(panel, path)
    return panel


def _thumbnail(panel: Tag) -> str:
    """Return the marks inside a panel's axes as an SVG. Its labels would be too small."""
    frame = panel.select_one("clippath")
    marks = list(panel.select(f'[clip-path="url(#{frame["id"]})"]')) if frame else []
    # A picture fills its card, and a plot is shown whole.
    fit = "slice" if any(mark.select("image") for mark in marks) else "meet"
    # Rasterized marks, such as a surface, are unclipped, heavy, and lie within wide margins.
    unclipped = panel.select(":not([clip-path]) > image[y]")
    rasters = [image for image in unclipped if min(_box(image)[2:]) > _COLOR_BAR]
    for image in rasters:
        image["href"] = _lighter(str(image["href"]))
    view = " ".join(map(str, _box(rasters[0] if rasters else one(panel, "clippath rect"))))
    body = "".join(map(str, [one(panel, "defs"), *rasters, *marks]))
    return f'<svg viewBox="{view}" preserveAspectRatio="xMidYMid {fit}">{body}</svg>'


def _box(element: Tag) -> list[float]:
    # A raster is drawn upside down, at a negative y.
    return [abs(float(str(element[name]))) for name in ("x", "y", "width", "height")]


def _lighter(address: str) -> str:
    stream = io.BytesIO()
    with Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))) as image:
        image.save(stream, "webp", quality=70, alpha_quality=30)
    return "data:image/webp;base64," + base64.b64encode(stream.getvalue()).decode()
