"""The checks of the keyboard exercises."""

import ast
import inspect
import linecache
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["Check", "checking"]

RIGHT = "✓ Right."
NOT_YET = "✗ Not yet:"


class _Differs(Exception):
    """An answer is wrong; the message says how."""


class _NoValue(_Differs):
    """An answer is None, or the starter's three dots."""


class Check:
    """Comparisons of an answer with what it should be. The first that fails ends the check."""

    def __init__(self) -> None:
        self.passed = 0

    def close(
        self,
        what: str,
        answer: object,
        expected: ArrayLike,
        *,
        rtol: float = 1e-6,
        atol: float = 1e-9,
    ) -> None:
        """Require `answer` to have the shape of `expected`, and its values within tolerance."""
        if answer is None or answer is ...:
            raise _NoValue(f"{what} has no value yet.")
        try:
            given = np.real_if_close(np.asarray(answer, dtype=complex), tol=1e-9)
        except (TypeError, ValueError):
            raise _Differs(f"{what} should be numeric, but it is {answer!r:.80}.") from None
        wanted = np.asarray(expected, dtype=float)
        if given.shape != wanted.shape:
            raise _Differs(f"{what} is {_shape(given)}, but should be {_shape(wanted)}.")
        wrong = ~np.isclose(given, wanted, rtol=rtol, atol=atol)
        if wrong.any():
            first = tuple(int(i) for i in np.argwhere(wrong)[0])
            if wanted.ndim:
                what += f" differs in {wrong.sum()} of {wrong.size} entries. Entry {list(first)}"
            raise _Differs(f"{what} is {given[first]:.8g}, but should be {wanted[first]:.8g}.")
        self.passed += 1

    def that(self, holds: object, otherwise: str) -> None:
        """Require a condition; `otherwise` tells the student what is wrong."""
        if not holds:
            raise _Differs(otherwise)
        self.passed += 1


@contextmanager
def checking() -> Iterator[Check]:
    """Print whether an answer is right and, if not, what differs. The notebook runs on.

    >>> from regbook.exercises import checking
    >>> with checking() as check:
    ...     check.close("abs(-2)", abs(-2), 2)
    ...     check.close("the mean", 2.5, 3)
    ✗ Not yet: the mean is 2.5, but should be 3.
    """
    check = Check()
    try:
        yield check
    except Exception as error:
        print(NOT_YET, _explain(error))
    else:
        if not check.passed:
            raise ValueError("This check compares nothing. Call check.close or check.that in it.")
        print(RIGHT, "Your answer passes every comparison.")


def _explain(error: Exception) -> str:
    """Say what went wrong, and where in the reader's own cells."""
    if type(error) is _Differs:
        return str(error)
    _, (check, _), *deeper = traceback.walk_tb(error.__traceback__)
    raised = f"{type(error).__name__}: {error}"
    for frame, line in reversed(deeper):
        if _is_readers(frame.f_globals, frame.f_code, check):
            text = linecache.getline(frame.f_code.co_filename, line).strip()
            place = f"on line {line} of its cell, in {frame.f_code.co_name}"
            return f"your code raised {raised}\n{place}: {text}"
    for name in check.f_code.co_names:
        answer = check.f_globals.get(name)
        own = inspect.isfunction(answer) and _is_readers(answer.__globals__, answer.__code__, check)
        if own and (returned := _placeholder(answer)):
            return f"{name} {returned}"
    if isinstance(error, _NoValue):
        return str(error)
    return f"the check could not use your answer. Has it the form that was asked for? {raised}"


def _is_readers(names: dict[str, object], code: CodeType, check: FrameType) -> bool:
    """Say whether some code is in the check's notebook, but in another cell."""
    return names is check.f_globals and code.co_filename != check.f_code.co_filename


def _placeholder(function: Any) -> str:
    """Say so if a function has only ever None or `...` to return."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    results = [node.value for node in ast.walk(tree) if isinstance(node, ast.Return | ast.Yield)]
    texts = {ast.unparse(result) for result in results if result}
    if not texts and function.__name__ != "<lambda>":
        return "returns nothing. Did you forget `return`?"
    return "still returns `...`. Put your answer in its place." * (texts == {"..."})


def _shape(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "a single number"
