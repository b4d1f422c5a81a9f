"""Give a slider's control an address that its notebook knows in advance.

A control dies with its kernel, and JupyterLab then shows an error in its place, unless the notebook
has stored something under its address. The book's notebooks store a line that says what to do.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import ipywidgets
from IPython import get_ipython

ASLEEP = "Run this cell again to bring its slider back."

_boxes: dict[str, ipywidgets.Box] = {}
_shown_by_run: Counter[str] = Counter()


def addressed(control: ipywidgets.Widget) -> ipywidgets.Widget:
    """Return the control in a box that is named for the running cell, if the viewer names cells."""
    request = getattr(get_ipython(), "parent_header", {})
    if not (cell := request.get("metadata", {}).get("cellId")):
        return control
    run = request["header"]["msg_id"]
    address = _address(cell, _shown_by_run[run])
    _shown_by_run[run] += 1
    if address not in _boxes:
        _boxes[address] = ipywidgets.Box(model_id=address)
    _boxes[address].children = [control]
    return _boxes[address]


def stand_ins(sliders_by_cell: Iterable[tuple[str, int]]) -> dict[str, Any]:
    """Return a notebook's `widgets` metadata, given its cells' ids and numbers of sliders."""
    line = {
        "model_module": "@jupyter-widgets/controls",
        "model_module_version": "2.0.0",
        "model_name": "LabelModel",
        "state": {"value": ASLEEP},
    }
    state = {_address(cell, i): line for cell, count in sliders_by_cell for i in range(count)}
    stored = {"state": state, "version_major": 2, "version_minor": 0}
    return {"application/vnd.jupyter.widget-state+json": stored}


def _address(cell: str, number: int) -> str:
    return f"slider-{number}-of-{cell}"
