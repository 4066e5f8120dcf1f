"""Sparing PostgreSQL's connections, of which it allows a hundred by default."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

_FEW = threading.BoundedSemaphore(6)


@contextmanager
def briefly_connected() -> Iterator[None]:
    """For the threads that mostly wait on the network: there may be hundreds, so none may keep a connection."""
    if connection.vendor != "postgresql" or connection.connection is not None:
        yield
        return
    with _FEW:
        try:
            yield
        finally:
            connection.close()
