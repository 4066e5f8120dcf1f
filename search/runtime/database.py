"""What the ORM leaves to us: brief connections, quick look-ups, and the order of JSON."""

import json
import threading
from collections.abc import Collection, Iterator, Sequence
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


def select(model: type[models.Model], columns: Sequence[str], **among: Collection[Any]) -> list[dict[str, Any]]:
    """The rows in which each named column has one of the given values, in no order. It bypasses the ORM."""
    if not all(among.values()):
        return []
    tests = " AND ".join(f'"{column}" IN ({", ".join(["%s"] * len(values))})' for column, values in among.items())
    names = ", ".join(f'"{column}"' for column in columns)
    with connection.cursor() as cursor:
        values = [value for some in among.values() for value in some]
        cursor.execute(f'SELECT {names} FROM "{model._meta.db_table}" WHERE {tests}', values)
        rows = [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]
    for column in columns if rows else ():
        if convert := getattr(model._meta.get_field(column), "from_db_value", None):
            for row in rows:
                row[column] = convert(row[column], None, cursor.db)
    return rows


class OrderedJSONField(models.Field):
    """JSON kept as text. PostgreSQL's own type would sort the keys, and so shuffle the columns of a report."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value)

    def from_db_value(self, value: str, *_: Any) -> Any:
        return json.loads(value)
