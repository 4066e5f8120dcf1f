"""Mutual exclusion among all processes and hosts that share the database."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection
from django.db.transaction import TransactionManagementError
from filelock import FileLock


def lock(name: str) -> None:
    """Wait until no other transaction holds `name`, and hold it until this one ends.

    SQLite needs nothing more: its immediate transactions already exclude each other.
    """
    if not connection.in_atomic_block:
        raise TransactionManagementError(f"The lock {name!r} must be taken inside a transaction.")
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_number(name)])


@contextmanager
def exclusively(name: str) -> Iterator[None]:
    """For work of many transactions. A process that dies lets go at once."""
    if connection.vendor == "postgresql":
        with closing(connection.copy()) as holder, holder.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_number(name)])
            yield
    else:
        with FileLock(settings.TERMULA.home / f"{name}.lock"):
            yield


def _number(name: str) -> int:
    digest = hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
