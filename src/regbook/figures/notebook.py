"""The figures as a notebook shows them: on white paper, which suits any theme."""

import base64
import io
import json
import sys
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure

from regbook.figures.colors import PAPER
from regbook.figures.controls import addressed

_SCREEN_DPI = 110
_PLOT_HEIGHT = 400


class _Picture:
    """A figure as an output, with twice the pixels of its size on the screen."""

    def __init__(self, figure: Figure, alt: str, kind: str = "png") -> None:
        self.data: dict[str, Any] = {f"image/{kind}": _encoded(figure, kind), "text/plain": alt}
        self.metadata = {f"image/{kind}": {"width": _width(figure), "alt": alt}}

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.data, self.metadata


def still(figure: Figure, alt: str) -> None:
    display(_Picture(figure, alt))


def slider(
    frame: Callable[[int], Figure], texts: Sequence[str], start: int, label: str, alt: str
) -> None:
    control = ipywidgets.SelectionSlider(
        options=[(text, index) for index, text in enumerate(texts)],
        value=start,
        description=label,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "32em", "max_width": "95%"},
    )
    if _on_colab():
        # Colab saves a widget with the notebook, so there the picture can be part of it.
        view = ipywidgets.HTML(_img(frame(start), alt))
        control.observe(lambda to: setattr(view, "value", _img(frame(to.new), alt)), "value")
        display(ipywidgets.VBox([view, control]))
    else:
        # As an output of its own, the picture outlives the kernel, which the control does not.
        handle = DisplayHandle()
        handle.display(_Picture(frame(start), alt))
        control.observe(lambda to: handle.update(_Picture(frame(to.new), alt)), "value")
        display(addressed(control))


def interactive(plots: Sequence[Any], figure: Figure, alt: str) -> None:
    from regbook.figures.plotly_still import draw_plots  # Only this kind needs plotly.

    for plot in plots:
        plot.update_layout(height=plot.layout.height or _PLOT_HEIGHT)
        if _on_colab():
            plot.show(renderer="colab")
            continue
        # For viewers without plotly. JupyterLab would show a PNG instead of the plot, at 200%.
        picture = _Picture(figure if len(plots) == 1 else draw_plots([plot]), alt, "jpeg")
        picture.data["application/vnd.plotly.v1+json"] = json.loads(plot.to_json())
        display(picture)


def _on_colab() -> bool:
    return "google.colab" in sys.modules


def _img(figure: Figure, alt: str) -> str:
    return (
        f'<img src="data:image/png;base64,{_encoded(figure, "png")}" alt="{escape(alt)}" '
        f'width="{_width(figure)}" style="max-width:100%">'
    )


def _width(figure: Figure) -> int:
    return round(figure.get_figwidth() * _SCREEN_DPI)


def _encoded(figure: Figure, kind: str) -> str:
    stream = io.BytesIO()
    figure.savefig(stream, format=kind, dpi=2 * _SCREEN_DPI, facecolor=PAPER)
    return base64.b64encode(stream.getvalue()).decode()
