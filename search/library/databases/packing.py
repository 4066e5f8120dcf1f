"""Long columns are compressed with Zstandard. PostgreSQL compresses its own, and must read texts to match patterns."""

import zlib
from typing import Any

import zstandard
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

_ZSTANDARD = b"\x28\xb5\x2f\xfd"


def pack(data: bytes) -> bytes:
    return zstandard.compress(data)


def unpack(packed: bytes | memoryview) -> bytes:
    """Originals that earlier releases stored are in zlib's format."""
    return zstandard.decompress(packed) if packed[:4] == _ZSTANDARD else zlib.decompress(packed)


class PackedText(models.TextField):
    """In SQLite's SQL, `unpacked(column)` is the text."""

    def get_db_prep_save(self, value: Any, connection: BaseDatabaseWrapper) -> Any:
        is_packed = connection.vendor == "sqlite" and isinstance(value, str)
        return pack(value.encode()) if is_packed else super().get_db_prep_save(value, connection)

    def from_db_value(self, value: bytes | str | None, *_: Any) -> str | None:
        return unpack(value).decode() if isinstance(value, bytes) else value


class PackedBytes(models.BinaryField):
    def get_db_prep_save(self, value: Any, connection: BaseDatabaseWrapper) -> Any:
        return super().get_db_prep_save(pack(value) if connection.vendor == "sqlite" else value, connection)

    def from_db_value(self, value: bytes | None, _: Any, connection: BaseDatabaseWrapper) -> bytes | None:
        return unpack(value) if value and connection.vendor == "sqlite" else value
