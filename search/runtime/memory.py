"""The caches that a server's processes share. They stay in the first one's memory, as Brave's lists must."""

import threading
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from django.core.cache import caches

_SHARED = ("transient", "counters")
_asking = threading.Lock()


def lend_caches(pipe: Connection) -> None:
    """Answer the process at the other end for as long as it lives."""
    with pipe, suppress(EOFError, OSError):
        while True:
            alias, method, arguments = pipe.recv()
            try:
                pipe.send(getattr(caches[alias], method)(*arguments))
            except ValueError as missing_key:
                pipe.send(missing_key)


def borrow_caches(pipe: Connection) -> None:
    """Call it before any cache is used. One that is on Redis is shared already."""
    for alias in _SHARED:
        if caches.settings[alias]["BACKEND"].endswith("LocMemCache"):
            caches.settings[alias] = {"BACKEND": f"{__name__}.BorrowedCache", "LOCATION": (pipe, alias)}


class BorrowedCache:
    """A backend with the methods of Django's caches, which take their arguments by position."""

    def __init__(self, location: tuple[Connection, str], _: object) -> None:
        self._pipe, self._alias = location

    def __getattr__(self, method: str) -> Any:
        return partial(self._ask, method)

    def close(self) -> None:
        """Django calls this after every request."""

    def _ask(self, method: str, *arguments: Any) -> Any:
        with _asking:
            self._pipe.send((self._alias, method, arguments))
            outcome = self._pipe.recv()
        if isinstance(outcome, ValueError):
            raise outcome
        return outcome
