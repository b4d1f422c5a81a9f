"""Turn a matplotlib figure into small inline SVGs, one for each panel, that follow the theme."""

import base64
import io
import re
from copy import deepcopy
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

from regbook.figures.colors import DARK_TWINS
from regbook.figures.simplify import simplified

_PIXELS_PER_POINT = 4 / 3
_REFERENCE = re.compile(r"(?<=^#)[\w-]+$|(?<=url\(#)[\w-]+")
_COORDINATES = ("d", "points", "x", "y", "width", "height")


@dataclass(frozen=True)
class Tile:
    """One panel: its box in points, and the markup of each thing drawn, from back to front."""

    box: tuple[float, ...]
    parts: list[str]

    def __str__(self) -> str:
        view = " ".join(f"{value:.1f}" for value in self.box)
        return (
            f'<div class="tile" style="--width:{self.box[2] * _PIXELS_PER_POINT:.0f}px">'
            f'<svg viewBox="{view}">{"".join(self.parts)}</svg></div>'
        )


def tiles(figure: Figure, prefix: str) -> list[Tile]:
    """Return a tile for each panel. Their ids start with `prefix`, to be unique in a page."""
    inside = {ax for panel in figure.subfigs for ax in panel.axes}
    if inside and (figure.texts or figure.legends or set(figure.axes) - inside):
        raise ValueError(
            "A title, legend or color bar belongs to no panel, and would be lost when the panels "
            "stack. Add it to an axes, or to its `ax.figure`."
        )
    for index, panel in enumerate(figure.subfigs):
        panel.set_gid(f"panel-{index}")
    root = _drawing(figure)
    definitions = {element.get("id", ""): element for d in root.iter("defs") for element in d}
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if child.tag not in ("defs", "metadata")]

    width, height = figure.get_size_inches() * 72
    if not figure.subfigs:
        return [_tile(root[0], (0, 0, width, height), definitions, prefix)]
    groups = {group.get("id"): group for group in root.iter("g")}
    result = []
    for index, panel in enumerate(figure.subfigs):
        share = panel.bbox_relative
        box = (
            share.x0 * width,
            (1 - share.y1) * height,
            share.width * width,
            share.height * height,
        )
        result.append(_tile(groups[f"panel-{index}"], box, definitions, f"{prefix}{index}"))
    return result


def _drawing(figure: Figure) -> Element:
    stream = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "regbook"}):
        figure.savefig(stream, format="svg", transparent=True, dpi=144)
    # Inline SVG needs no namespaces.
    text = re.sub(r' xmlns(:xlink)?="[^"]*"', "", stream.getvalue())
    return ElementTree.fromstring(text.replace("xlink:href=", "href="))


def _tile(
    group: Element, box: tuple[float, ...], definitions: dict[str, Element], prefix: str
) -> Tile:
    names: dict[str, str] = {}

    def rename(match: re.Match[str]) -> str:
        return names.setdefault(match[0], f"{prefix}-{len(names)}")

    drawn = simplified(group, definitions)
    for element in (element for part in drawn for element in part.iter()):
        for key in ("href", "clip-path", "style"):
            if key in element.attrib:
                element.set(key, _REFERENCE.sub(rename, element.attrib[key]))

    used = Element("defs")
    for old, new in names.items():
        used.append(deepcopy(definitions[old]))
        used[-1].set("id", new)
    parts = [used, *drawn]
    for element in (element for part in parts for element in part.iter()):
        _compact(element)
    return Tile(box, [ElementTree.tostring(part, encoding="unicode") for part in parts])


def _compact(element: Element) -> None:
    element.tail = None
    if len(element):
        element.text = None
    if re.fullmatch(r"rotate\(-?0 [^)]*\)", element.get("transform", "")):
        del element.attrib["transform"]
    for key, value in element.attrib.items():
        if key in _COORDINATES:
            element.set(key, " ".join(re.sub(r"(\.\d\d)\d+", r"\1", value).split()))
        elif key == "style":
            element.set(key, _themed(value))
        elif value.startswith("data:image/png"):
            element.set(key, _webp(value))


def _themed(style: str) -> str:
    """Let the page choose the font, and the light or dark twin of each color."""
    style = re.sub(r"font-family: [^;]*(; )?", "", style)
    for light, dark in DARK_TWINS.items():
        style = style.replace(f" {light}", f" light-dark({light},{dark})")
    return style.replace(": ", ":").replace("; ", ";")


def _webp(address: str) -> str:
    """Encode an embedded PNG again without loss, at about a third of the size."""
    stream = io.BytesIO()
    with Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))) as image:
        image.save(stream, "webp", lossless=True)
    return "data:image/webp;base64," + base64.b64encode(stream.getvalue()).decode()
