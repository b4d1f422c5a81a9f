"""Keeps a notebook from showing the results of an earlier run after a cell has failed."""

import re
from typing import TYPE_CHECKING

from IPython.core.getipython import get_ipython

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult

__all__ = ["Steps"]


class Steps:
    """Which of a notebook's steps are up to date.

    The first step, `"input"`, is any cell that assigns to one of the variables named in `inputs`.
    A step is out of date once its cell fails, or a step that it builds on runs again or fails.

    >>> from regbook.steps import Steps
    >>> steps = Steps("table", "target")
    >>> steps.begin("fit", after="input")
    >>> steps.need("fit")
    """

    def __init__(self, *inputs: str) -> None:
        names = "|".join(map(re.escape, inputs))
        self._sets_input = re.compile(rf"(?m)^\s*({names})\b[^=(\n]*(?<![<>!])=(?!=)")
        self._done = {"input": {"input"}}  # Each step, with all those that it builds on.
        if shell := get_ipython():
            shell.events.register("post_run_cell", self._after_cell)

    def begin(self, step: str, *, after: str) -> None:
        """Start a cell that computes `step` from the results of the step `after`."""
        self._forget(step)
        self.need(after)
        self._done[step] = self._done[after] | {step}

    def need(self, step: str) -> None:
        """Raise a `RuntimeError` unless the results of `step` are up to date."""
        if step not in self._done:
            raise RuntimeError(
                "This cell has no result to show, since a cell above it has failed or has not run "
                "since your last change. Go back to the cell that you changed, and run the cells "
                "in order from there. Mend the first error that you meet."
            )

    def _forget(self, step: str) -> None:
        self._done = {name: chain for name, chain in self._done.items() if step not in chain}

    def _after_cell(self, result: "ExecutionResult") -> None:
        # Read the cell's text, since none of a cell with a syntax error has run.
        source = getattr(result.info, "raw_cell", "")
        if self._sets_input.search(source):
            self._done = {"input": {"input"}} if result.success else {}
        elif not result.success:
            for step in re.findall(r"""\.begin\(["'](.*?)["']""", source):
                self._forget(step)
