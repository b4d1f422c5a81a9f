"""Checks for arguments that are single values: a degree, a width, a level, a label."""

from decimal import Decimal
from math import isfinite
from numbers import Integral, Real

import numpy as np

__all__ = [
    "Seed",
    "check_count",
    "check_flag",
    "check_level",
    "check_nonnegative",
    "check_positive",
    "is_missing",
]

Seed = int | np.random.Generator


def check_count(value: int, name: str, least: int = 1) -> int:
    """Return `value` if it is a whole number of at least `least`; `name` is for the message.

    >>> from regbook._checks.scalars import check_count
    >>> check_count(0, "degree", least=0)
    0
    """
    if not isinstance(value, Integral) or isinstance(value, bool) or value < least:
        raise ValueError(f"{name} is {value!r}. Give a whole number, {least} or more.")
    return int(value)


def check_flag(value: bool, name: str) -> bool:
    """Return `value` if it is True or False, and not some text or number that Python takes as one.

    >>> from regbook._checks.scalars import check_flag
    >>> check_flag(False, "intercept")
    False
    """
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} is {value!r}. Give True or False, without quotation marks.")
    return bool(value)


def check_nonnegative(value: float, name: str) -> float:
    """Return `value` if it is one finite number, 0 or more; `name` is for the message.

    >>> from regbook._checks.scalars import check_nonnegative
    >>> check_nonnegative(0, "lam")
    0.0
    """
    number = _one_number(value, name)
    if number < 0:
        raise ValueError(f"{name} has the negative value {number:g}. It must be 0 or more.")
    return number


def check_positive(value: float, name: str) -> float:
    """Return `value` if it is one finite number above 0; `name` is for the message.

    >>> from regbook._checks.scalars import check_positive
    >>> check_positive(2, "width")
    2.0
    """
    number = _one_number(value, name)
    if number <= 0:
        raise ValueError(f"{name} is {number:g}. It must be above 0.")
    return number


def check_level(level: float) -> float:
    """Return the `level` of an interval if it lies strictly between 0 and 1.

    >>> from regbook._checks.scalars import check_level
    >>> check_level(0.95)
    0.95
    """
    number = _one_number(level, "level")
    if not 0 < number < 1:
        raise ValueError(f"level is {level}. Give a probability between 0 and 1, such as 0.95.")
    return number


def is_missing(value: object) -> bool:
    """Say whether a value marks a gap: None, or what is not equal to itself, as NaN and `pd.NA`.

    >>> from regbook._checks.scalars import is_missing
    >>> [is_missing(value) for value in (None, float("nan"), 0, "")]
    [True, True, False, False]
    """
    # `pd.NA == pd.NA` is NA again, which has no truth value.
    equals_itself: object = value == value
    return value is None or not (equals_itself is True or equals_itself is np.True_)


def _one_number(value: object, name: str) -> float:
    number = value.item() if isinstance(value, np.ndarray) and value.ndim == 0 else value
    if isinstance(number, bool) or not (isinstance(number, Real | Decimal) and isfinite(number)):
        raise ValueError(f"{name} is {value!r}. Give one finite number.")
    return float(number)
