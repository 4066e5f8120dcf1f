"""What differs between the two databases: their connections, and the order of JSON."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, models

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


class OrderedJSONField(models.Field):
    """JSON kept as text. PostgreSQL's own type would sort the keys, and so shuffle the columns of a report."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value)

    def from_db_value(self, value: str, *_: Any) -> Any:
        return json.loads(value)
