"""Redraw matplotlib's SVG with fewer elements. A browser pays for each one when a slider moves."""

from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement

# Fewer marks than this cost less one by one than as a marker and its line.
_A_CLOUD = 4


def simplified(group: Element, definitions: dict[str, Element]) -> list[Element]:
    """Return the elements that draw `group`. The markers that they need join `definitions`."""
    result = []
    for symbol, run in groupby(_drawn(group, definitions), key=_symbol):
        marks = list(run)
        if symbol and len(marks) >= _A_CLOUD:
            marks = [_cloud(marks, definitions)]
        result += marks
    return result


def _drawn(group: Element, definitions: dict[str, Element]) -> Iterator[Element]:
    """Yield a group's children, without the wrappers and backgrounds that draw nothing."""
    for child in group:
        child.attrib.pop("id", None)
        if child.tag == "g" and not child.attrib:
            yield from _drawn(child, definitions)
        elif child.tag == "g":
            child[:] = simplified(child, definitions)
            yield child
        elif child.get("style") != "fill: none":
            yield child


def _symbol(mark: Element) -> tuple[str, str] | None:
    if mark.tag == "use" and mark.attrib.keys() == {"href", "x", "y", "style"}:
        return mark.attrib["href"], mark.attrib["style"]
    return None


def _cloud(marks: list[Element], definitions: dict[str, Element]) -> Element:
    """Return one unseen line with a marker at each point.

    Markers are painted one by one, so translucent points still darken where they overlap.
    """
    shape = definitions[marks[0].attrib["href"].removeprefix("#")]
    style = "; ".join(filter(None, [marks[0].get("style"), shape.get("style")]))
    name = f"marker-{len(definitions)}"
    definitions[name] = Element("marker", overflow="visible")
    SubElement(definitions[name], "path", shape.attrib, style=style).attrib.pop("id")
    points = " ".join(f"{mark.get('x')} {mark.get('y')}" for mark in marks)
    return Element("polyline", points=points, style=f"fill: none; marker: url(#{name})")
