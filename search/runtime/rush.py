"""A rush: searches are queueing on this host, so its imports give way.

Niceness cannot do this, as Linux shares the cores equally between terminals and between services.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep, time
from typing import TypeVar

from django.conf import settings

Step = TypeVar("Step")

_LASTS_SECONDS = 1.5
_WORK_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 10  # on a site that is never idle, the work must still get done
_POLL_SECONDS = 0.2


def note_rush() -> None:
    with suppress(OSError):
        _sign().touch()


def is_rush() -> bool:
    try:
        return abs(time() - _sign().stat().st_mtime) < _LASTS_SECONDS
    except OSError:
        return False


def giving_way(steps: Iterable[Step]) -> Iterator[Step]:
    """The same steps, with pauses between them during a rush."""
    resumed = monotonic()
    for step in steps:
        yield step
        if (now := monotonic()) - resumed >= _WORK_SECONDS and is_rush():
            while is_rush() and monotonic() - now < _LONGEST_PAUSE_SECONDS:
                sleep(_POLL_SECONDS)
            resumed = monotonic()


def _sign() -> Path:
    return Path(settings.TERMULA.home, "rush")
