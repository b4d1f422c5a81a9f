"""Make a page's inline SVG fit to be a file of its own, for the gallery and for the PDF."""

import re
from typing import Literal

Theme = Literal["light", "dark"]

# On a page, the HTML parser and the theme's styles supply these.
_ROOT = '<svg xmlns="http://www.w3.org/2000/svg" stroke-linejoin="round"'
_TWINS = re.compile(r"light-dark\((?P<light>[^,]+),(?P<dark>[^)]+)\)")


def as_file(svg: str, theme: Theme) -> str:
    """Return the drawing in one theme's colors, and with the capitals that HTML drops."""
    text = _TWINS.sub(rf"\g<{theme}>", svg).replace("<svg", _ROOT, 1)
    return re.sub(r"(?<=[</])clippath\b", "clipPath", text.replace(" viewbox=", " viewBox="))
