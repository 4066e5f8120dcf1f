"""Copy a data folder's SQLite database into PostgreSQL: everything, or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Func, Model

from search.labels.models import Label
from search.library.databases import dialect
from search.library.models import DistinctFormula, Document
from search.library.segments import IndexEntry
from search.runtime.model_store.models import Training

_TERMS = Func("normal", function="terms_of")  # SQLite keeps them only in its index
_SOURCE = "folder"
_ROWS_IN_MEMORY = 20  # one may hold a whole book


class TransferError(Exception):
    """Nothing has been changed. The message says what to do."""


def transfer(folder: Path) -> dict[type[Model], int]:
    """The number of rows of each model. Rows keep their ids, so addresses of pages and tokens go on working."""
    if connection.vendor != "postgresql":
        raise TransferError("Set DATABASE_URL to the PostgreSQL database that is to take the data.")
    models = apps.get_models(include_auto_created=True)
    with _opened(folder) as source, transaction.atomic():
        if _migrations_of(source) != _migrations_of(connection):
            raise TransferError(f"{folder} is of another release. Run `termula migrate` on it, without DATABASE_URL.")
        own = (User.objects, Training.objects, Label.objects.filter(is_sample=False))
        if any(rows.exists() for rows in own) or Document.objects.exclude(origin=Document.Origin.SAMPLE).exists():
            raise TransferError("The PostgreSQL database has users, documents, labels or models. Use an empty one.")
        _execute(connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]))
        counts = {model: _copy(model) for model in models}
        _execute(connection.ops.sequence_reset_sql(no_style(), models))
        _index_text(source)
    _execute(["ANALYZE"])
    return counts


@contextmanager
def _opened(folder: Path) -> Iterator[DatabaseWrapper]:
    """As it stands at one moment, though a server may still be writing to it."""
    if not (file := folder / "termula.sqlite3").is_file():
        raise TransferError(f"{folder} is not a data folder: it has no {file.name}.")
    facts = connections.configure_settings({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": file}})
    source = connections[_SOURCE] = DatabaseWrapper(facts["default"], _SOURCE)
    try:
        with transaction.atomic(_SOURCE):
            yield source
    finally:
        source.close()
        del connections[_SOURCE]


def _migrations_of(database: BaseDatabaseWrapper) -> set[tuple[str, str]]:
    return set(MigrationRecorder(database).applied_migrations())


def _copy(model: type[Model]) -> int:
    columns, quoted = model._meta.local_concrete_fields, connection.ops.quote_name
    values = (_TERMS if column is DistinctFormula._meta.get_field("terms") else column.attname for column in columns)
    rows = model._base_manager.using(_SOURCE).order_by().values_list(*values)
    names = ", ".join(quoted(str(each.column)) for each in columns)
    statement = f"COPY {quoted(model._meta.db_table)} ({names}) FROM STDIN"
    database = connections["default"]
    with database.cursor() as cursor, database.wrap_database_errors:
        with cursor.copy(statement) as copy:
            for row in rows.iterator(_ROWS_IN_MEMORY):
                copy.write_row(
                    [column.get_db_prep_save(value, database) for column, value in zip(columns, row, strict=True)]
                )
        return int(cursor.rowcount)


def _index_text(source: DatabaseWrapper) -> None:
    """The index of formulas needs nothing: PostgreSQL builds it from the copied rows."""
    with source.cursor() as cursor:
        cursor.execute(f"SELECT rowid, {', '.join(field.name for field in fields(IndexEntry))} FROM library_index")
        for conversion_id, *columns in cursor:
            dialect().index_text(conversion_id, IndexEntry(*columns))


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
