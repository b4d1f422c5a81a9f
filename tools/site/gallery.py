"""Turn the links of a `.gallery` block into cards, each with a panel of the figure it names.

An item is a link and a line of text. `panel` counts from 1, and `alt` describes that panel:

    - [Title](examples/page.qmd#fig-label){panel=2 alt="What is drawn."}
      The question that the page answers.
"""

import base64
import io
import shutil
from html import escape
from pathlib import Path
from urllib.parse import unquote

from bs4 import Tag
from PIL import Image

from tools import BuildError
from tools.site import drawings, figure_data
from tools.site.page import Page, one, parse

# In points. A raster that is thinner than this is a color bar.
_COLOR_BAR = 20


def fill(page: Page) -> None:
    folder = page.path.with_name(f"{page.path.stem}-gallery")
    shutil.rmtree(folder, ignore_errors=True)
    for number, card in enumerate(page.main.select(".gallery li"), start=1):
        link = card.select_one("a, .omitted")
        if link is None:
            raise BuildError(f"{page.source}: a gallery item has no link: {card.get_text():.60}")
        if link.name != "a":
            card.decompose()
            continue
        address, _, label = str(link["href"]).partition("#")
        fault = f"{page.source}: the gallery's link to {link['href']}"
        alt = str(link.get("alt", "")).strip()
        if not alt:
            raise BuildError(f'{fault} has no alt text. Add {{alt="What is drawn."}} after it.')
        target = page.path.parent / unquote(address)
        drawing = _thumbnail(_panel(target, label, str(link.get("data-panel", "1")), fault))
        link.attrs = {"href": address}
        card.insert(0, _images(drawing, folder / str(number), alt))


def _panel(path: Path, label: str, number: str, fault: str) -> Tag:
    if not path.is_file():
        raise BuildError(f"{fault} leads to no page. Correct it, or build the whole book.")
    figure = parse(path.read_text(encoding="utf-8")).find(id=label)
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


def _images(drawing: str, stem: Path, alt: str) -> Tag:
    """Write a file for each theme, since not every browser tells an image the page's theme."""
    stem.parent.mkdir(exist_ok=True)
    images = ""
    for theme in ("light", "dark"):
        path = stem.with_name(f"{stem.name}-{theme}.svg")
        path.write_text(drawings.as_file(drawing, theme), encoding="utf-8")
        source = escape(f"{path.parent.name}/{path.name}")
        images += f'<img class="in-{theme}" loading="lazy" src="{source}" alt="{escape(alt)}">'
    return parse(f'<div class="thumbnail">{images}</div>')
