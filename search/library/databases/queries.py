"""A full-text query, before a database's syntax is put on it. Tokens hold only letters and digits."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

COLUMN_WEIGHTS = {"title": 8, "headings": 4, "body": 1, "compounds": 1}

Ids = NDArray[np.signedinteger]
# SQL that selects ids of documents, and its parameters.
Within = tuple[str, tuple[Any, ...]]


@dataclass(frozen=True, slots=True)
class Phrase:
    """If it `is_open`, its last token may be the beginning of a longer one."""

    tokens: tuple[str, ...]
    is_open: bool = False


@dataclass(frozen=True, slots=True)
class TextQuery:
    phrases: tuple[Phrase, ...]
    needs_all: bool = False


@lru_cache(maxsize=16)
def as_sql(documents: QuerySet[Any]) -> Within:
    """A search asks several times within the same documents."""
    return documents.order_by().values("pk").query.sql_with_params()
