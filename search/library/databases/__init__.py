"""The two full-text indexes, in the terms of each database. Both give the same documents in the same order."""

from collections.abc import Sequence
from typing import Protocol

from django.db import connection

from search.library.databases import postgresql, sqlite
from search.library.databases.queries import Ids, TextQuery, Within
from search.library.segments import IndexEntry


class Dialect(Protocol):
    CREATE_TEXT_INDEX: tuple[str, ...]
    DROP_TEXT_INDEX: tuple[str, ...]
    CREATE_POSTINGS: tuple[str, ...]
    DROP_POSTINGS: tuple[str, ...]

    def index_text(self, conversion_id: int, entry: IndexEntry) -> None:
        """The entry goes when its conversion does."""

    def find_documents(self, query: TextQuery, within: Within, limit: int) -> list[int]:
        """Best first by BM25, and then by address."""

    def find_formulas(self, term_sets: Sequence[Sequence[str]], limit: int) -> list[Ids]:
        """For each set, the lowest ids of the distinct formulas that have all its terms."""


def dialect() -> Dialect:
    return postgresql if connection.vendor == "postgresql" else sqlite
