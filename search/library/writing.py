"""The library has one writer at a time on every database, since documents share originals and distinct formulas."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from search.operations.locks import lock


@contextmanager
def writing() -> Iterator[None]:
    with transaction.atomic():
        lock("library")
        yield
