"""The figures as the website shows them. `theme/book.js` brings this markup to life."""

import base64
import gzip
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from IPython.display import display_markdown
from matplotlib.figure import Figure

from regbook.figures.colors import DARK_TWINS
from regbook.figures.svg import Tile, tiles


def still(figure: Figure, alt: str) -> None:
    _show("still", _image(tiles(figure, _prefix(alt)), alt))


def slider(
    frame: Callable[[int], Figure], texts: Sequence[str], start: int, label: str, alt: str
) -> None:
    frames = [tiles(frame(index), _prefix(alt)) for index in range(len(texts))]
    data = {"panels": [_shared(panel) for panel in zip(*frames, strict=True)], "texts": list(texts)}
    control = (
        f'<label class="control"><span>{escape(label)}</span>'
        f'<input type="range" min="0" max="{len(texts) - 1}" value="{start}" autocomplete="off" '
        f'aria-label="{escape(label)}" aria-valuetext="{escape(texts[start])}" disabled>'
        f'<span class="value" style="min-width:{max(map(len, texts))}ch">{escape(texts[start])}'
        "</span></label>"
    )
    _show("slider", _image(frames[start], alt) + control, data)


def interactive(plots: Sequence[Any], figure: Figure, alt: str) -> None:
    data = {"plots": [json.loads(plot.to_json()) for plot in plots], "dark": DARK_TWINS}
    in_space = any(ax.name == "3d" for ax in figure.axes)
    _show("interactive" + " in-space" * in_space, _image(tiles(figure, _prefix(alt)), alt), data)


def _shared(frames: Sequence[Tile]) -> dict[str, list[Any]]:
    """Store each part of a panel once, and each frame as the numbers of its parts."""
    numbers: dict[tuple[str, int], int] = {}
    numbered = []
    for frame in frames:
        # What a frame draws twice needs two elements in the browser.
        copies: Counter[str] = Counter()
        row = []
        for part in frame.parts:
            copies[part] += 1
            row.append(numbers.setdefault((part, copies[part]), len(numbers)))
        numbered.append(row)
    return {"parts": [part for part, _ in numbers], "frames": numbered}


def _prefix(alt: str) -> str:
    return "f" + hashlib.sha256(alt.encode()).hexdigest()[:5]


def _image(panels: Sequence[Tile], alt: str) -> str:
    markup = "".join(map(str, panels))
    return f'<div class="tiles" role="img" aria-label="{escape(alt)}">{markup}</div>'


def _show(kind: str, markup: str, data: object = None) -> None:
    attribute = ""
    if data is not None:
        # Compressed, to keep _freeze small. The build moves it into a file of its own.
        packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), mtime=0)
        attribute = f' data-packed="{base64.b64encode(packed).decode()}"'
    # As Markdown, because Quarto answers HTML output by loading jQuery from another host.
    html = f'<div class="book-figure {kind}"{attribute}>{markup}</div>'.replace("\n", " ")
    display_markdown(f"```{{=html}}\n{html}\n```", raw=True)
