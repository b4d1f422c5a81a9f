"""One call for each kind of figure. Each shows it in the form that suits the site or a notebook."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from numbers import Integral, Real
from types import ModuleType
from typing import Any

from matplotlib import pyplot
from matplotlib.figure import Figure

from regbook.display import sci

MOST_FRAMES = 100


def still(figure: Figure, *, alt: str) -> None:
    """Show a matplotlib figure. `alt` says what is drawn, for a reader who cannot see it."""
    pyplot.close(figure)
    _medium(alt).still(figure, alt)


def slider[Value](
    draw: Callable[[Value], Figure],
    values: Iterable[Value],
    *,
    start: Value,
    label: str,
    alt: str,
    text: Callable[[Value], str] | None = None,
) -> None:
    """Show `draw(value)` over a slider that runs through `values`, beginning nearest to `start`.

    `label` names the slider, and `text(value)` is shown beside it. Every frame takes the layout
    of the starting one, so the axes hold still. At most 100 values. `draw` sees the page's
    variables as they are now, so a later cell may reuse their names.
    """
    medium = _medium(alt)
    stops = list(values)
    if not 2 <= len(stops) <= MOST_FRAMES:
        raise ValueError(f"A slider needs 2 to {MOST_FRAMES} values, but got {len(stops)}.")
    first = _nearest(stops, start)
    model = draw(stops[first])
    if not isinstance(model, Figure):
        raise TypeError(f"The slider's function must return its figure, but returned {model!r}.")
    pyplot.close(model)
    model.draw_without_rendering()
    model.set_layout_engine("none")
    names_now = dict(_page_names())

    def frame(index: int) -> Figure:
        with _rebound(names_now):
            figure = draw(stops[index])
        pyplot.close(figure)
        figure.set_size_inches(*model.get_size_inches())
        figure.set_layout_engine(None)
        figure.set_layout_engine("none")
        for ax, placed in zip(figure.axes, model.axes, strict=True):
            ax.set_position(placed.get_position(original=True))
        for panel, placed_panel in zip(figure.subfigs, model.subfigs, strict=True):
            panel.bbox_relative.set(placed_panel.bbox_relative)
        return figure

    medium.slider(frame, [(text or _text)(stop) for stop in stops], first, label, alt)


def interactive(*plots: Any, alt: str) -> None:
    """Show one plotly figure, or two abreast, over a still that is drawn from the same data."""
    from regbook.figures.plotly_still import draw_plots, styled  # Only this kind needs plotly.

    medium = _medium(alt)
    if len(plots) not in (1, 2):
        raise ValueError(f"Give one or two plotly figures, not {len(plots)}.")
    ready = [styled(plot) for plot in plots]
    medium.interactive(ready, draw_plots(ready), alt)


def _page_names() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


@contextmanager
def _rebound(earlier: dict[str, Any]) -> Iterator[None]:
    """Give the page's variables their earlier values for a moment."""
    names = _page_names()
    later = {name: names[name] for name in earlier.keys() & names.keys()}
    names.update(earlier)
    try:
        yield
    finally:
        for name in earlier.keys() - later.keys():
            del names[name]
        names.update(later)


def _medium(alt: str) -> ModuleType:
    if not alt.strip():
        raise ValueError("This figure has no alt text. Say in `alt` what is drawn.")
    # Only the one in use is loaded: the site needs no widgets, and a notebook no SVG.
    medium = "site" if "REGBOOK_SITE" in os.environ else "notebook"
    return import_module(f"regbook.figures.{medium}")


def _nearest(stops: list[Any], start: Any) -> int:
    if isinstance(start, Real):
        return min(range(len(stops)), key=lambda index: abs(stops[index] - start))
    return stops.index(start)


def _text(value: Any) -> str:
    return (
        sci(float(value))
        if isinstance(value, Real) and not isinstance(value, Integral)
        else str(value)
    )
