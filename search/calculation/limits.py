"""Runs a calculation in a child process, under a time and a memory limit."""

import resource
import threading
from collections.abc import Callable
from multiprocessing import get_context
from typing import Any, TypeVar

from pebble import ProcessExpired, concurrent

from search.calculation.terms import CalculationError

SECONDS = 20
MEMORY_BYTES = 1024**3
MOST_AT_ONCE = 4
_places = threading.BoundedSemaphore(MOST_AT_ONCE)

Result = TypeVar("Result")


def limited(work: Callable[..., Result], *arguments: Any, seconds: float = SECONDS) -> Result:
    if not _places.acquire(timeout=seconds):
        raise CalculationError("Too many calculations are running. Try again in a moment.")
    try:
        result: Result = concurrent.process(timeout=seconds, mp_context=get_context("spawn"))(_run)(
            work, *arguments
        ).result()
    except TimeoutError:
        raise CalculationError(f"The calculation took more than {seconds:g} seconds, and was stopped.") from None
    except (MemoryError, ProcessExpired):
        raise CalculationError("The calculation needed too much memory, and was stopped.") from None
    finally:
        _places.release()
    return result


def _run(work: Callable[..., Result], *arguments: Any) -> Result:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    return work(*arguments)
