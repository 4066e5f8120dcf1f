"""Phrases into their table, and out of it by the start or the end of a word."""

from django.db import connection
from django.db.models import Exists, OuterRef

from search.library.access import Audience, visible_documents
from search.library.models import Conversion
from search.library.suggestions.models import Entry
from search.library.suggestions.phrases import plain, tails

_INSERT = "INSERT INTO suggestions_entry (conversion_id, phrase, onward, backward) VALUES (%s, %s, %s, %s)"
MOST_ROWS = 1500
_PAST_ALL_UTF8 = b"\xff"


def file_phrases(conversion: Conversion, phrases: list[str]) -> None:
    rows = [
        (conversion.pk, phrase, tail.encode(), tail.split()[0][::-1].encode())
        for phrase in phrases
        for tail in tails(plain(phrase))
    ]
    with connection.cursor() as cursor:
        cursor.executemany(_INSERT, rows)


def starting_with(folded: str, audience: Audience) -> list[str]:
    """The phrases that go on like this from one of their words, once for each document."""
    return _with_prefix("onward", folded, audience)


def ending_with(folded: str, audience: Audience) -> list[str]:
    """The phrases with a word that ends like this, once for each document."""
    return _with_prefix("backward", folded[::-1], audience)


def _with_prefix(column: str, prefix: str, audience: Audience) -> list[str]:
    start = prefix.encode()
    entries = Entry.objects.filter(**{f"{column}__range": (start, start + _PAST_ALL_UTF8)})
    entries = entries.filter(Exists(visible_documents(audience).filter(original__conversion=OuterRef("conversion"))))
    rows = entries.order_by(column).values_list("conversion", "phrase")[:MOST_ROWS]
    return [phrase for _, phrase in dict.fromkeys(rows)]
