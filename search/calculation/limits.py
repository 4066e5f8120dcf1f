"""Runs a calculation in a child process, under a time and a memory limit."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from search.calculation.terms import CalculationError
from search.runtime.processes import run_limited

SECONDS = 20
MEMORY_BYTES = 1024**3
MOST_AT_ONCE = 4
_places = threading.BoundedSemaphore(MOST_AT_ONCE)

Result = TypeVar("Result")


def limited(work: Callable[..., Result], *arguments: Any, seconds: float = SECONDS) -> Result:
    if not _places.acquire(timeout=seconds):
        raise CalculationError("Too many calculations are running. Try again in a moment.")
    try:
        return run_limited(work, *arguments, seconds=seconds, memory_bytes=MEMORY_BYTES)
    except TimeoutError:
        raise CalculationError(f"The calculation took more than {seconds:g} seconds, and was stopped.") from None
    except (MemoryError, ChildProcessError, InterruptedError):
        raise CalculationError("The calculation needed too much memory, and was stopped.") from None
    finally:
        _places.release()
