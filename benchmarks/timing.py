"""CPU time, and the Markdown in which the benchmarks report."""

import time
from collections.abc import Callable


def best_time[Result](run: Callable[[], Result], budget: float = 0.2) -> tuple[float, Result]:
    """Repeat `run` for `budget` CPU seconds, at least once; return its least time and result."""
    times: list[float] = []
    while sum(times) < budget:
        start = time.process_time()
        result = run()
        times.append(time.process_time() - start)
    return min(times), result


def milliseconds(seconds: float) -> str:
    """Format a time with two or more significant digits."""
    return f"{1000 * seconds:,.0f}" if seconds >= 0.01 else f"{1000 * seconds:.2g}"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))
