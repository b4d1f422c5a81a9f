"""What the first cell of every page calls, and what a notebook puts around its assertions."""

import os
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the limit reaches it)
from IPython import get_ipython
from threadpoolctl import threadpool_limits

from regbook.figures.style import MATPLOTLIB_STYLE

__all__ = ["book_claims", "setup"]

NO_LONGER_HOLDS = "Note: your results differ from the book's, so the text here may not fit them."

_noted: set[tuple[int, str, int | None]] = set()


def setup() -> None:
    """Give figures the book's look, and run BLAS on one thread so that results repeat exactly."""
    matplotlib.rcParams.update(MATPLOTLIB_STYLE)
    threadpool_limits(1)
    if "REGBOOK_SITE" in os.environ:
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", PendingDeprecationWarning)  # The kernel's own, at exit.


@contextmanager
def book_claims() -> Iterator[None]:
    """Report a failed assertion in a note, and go on.

    A page asserts what its text says, and a failure stops the build. The page's notebook puts those
    assertions inside this block, so that they do not stop a reader who changes the numbers.
    """
    try:
        yield
    except Exception as error:  # With other sizes, a claim may not even have a value.
        line = traceback.extract_tb(error.__traceback__)[1]
        # Once in a cell's run, though the claim be in a loop.
        occasion = (getattr(get_ipython(), "execution_count", 0), line.filename, line.lineno)
        if occasion not in _noted:
            _noted.add(occasion)
            print(NO_LONGER_HOLDS, f"This no longer holds:\n    {line.line}")
