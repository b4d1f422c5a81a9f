"""Limits of size. A request is measured before any work starts, so that a refusal is quick."""

__all__ = ["MAX_ENTRIES", "MAX_FOLDS", "MAX_LAMS", "check_size"]

# The numbers in one array that is built on request: 800 MB.
MAX_ENTRIES = 100_000_000
MAX_FOLDS = 10_000
MAX_LAMS = 10_000


def check_size(size: int, what: str, cure: str, limit: int = MAX_ENTRIES) -> None:
    """Refuse a `size` above `limit`. The message says `what` was counted, and ends with the `cure`.

    >>> from regbook._checks.limits import check_size
    >>> check_size(10**9, "replicas", "Use fewer.", limit=10**6)
    Traceback (most recent call last):
    ValueError: Too many replicas: 1,000,000,000, where the limit is 1,000,000. Use fewer.
    """
    if size > limit:
        count = f"{size:,}" if size < 10**18 else "over 10¹⁸"
        raise ValueError(f"Too many {what}: {count}, where the limit is {limit:,}. {cure}")
