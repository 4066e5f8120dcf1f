"""Picks, by their terms, the few stored formulas that are worth comparing with a query."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from search.formulas.terms import Posting, Probe
from search.library.databases import dialect
from search.library.models import DistinctFormula, Document, Formula

# A term of more formulas than this says little, and reading all of them would make searches grow with the library.
COMMON = 2000
_DECISIVE_WEIGHT = 0.5  # as a share of all other terms together
_REQUIRED_WEIGHT = 0.25
_COMMON_WEIGHT = 0.01
_SIZE_PENALTY = 0.3
_SIZED = 4  # times as many formulas as are wanted have their size looked up
_BATCH = 900
_MOST_BATCHES = 12
_KEYS_A_QUERY = 2000


def is_stated(within: QuerySet[Document]) -> Exists:
    """Nested, so that the database starts from the key: from the documents, it would read every formula."""
    stating = within.filter(original__conversion=OuterRef("conversion"))
    return Exists(Formula.objects.filter(Exists(stating), key=OuterRef("key")))


def shortlist(probe: Probe, within: QuerySet[Document], count: int) -> list[tuple[str, str]]:
    """The key and normal form of at most `count` formulas, the most promising first."""
    ids, overlaps = _overlaps(probe)
    stated = is_stated(within)
    batch_size = min(_SIZED * count, _BATCH)
    rated: list[tuple[float, str, str]] = []
    for start in range(0, min(len(ids), _MOST_BATCHES * batch_size), batch_size):
        overlap = dict(zip(ids[start : start + batch_size], overlaps[start : start + batch_size], strict=True))
        rows = DistinctFormula.objects.filter(stated, pk__in=overlap).values_list("pk", "size", "key", "normal")
        rated += [(-overlap[pk] * _fit(size, probe.size), key, normal) for pk, size, key, normal in rows]
        if len(rated) >= _SIZED * count // 2:
            break
    return [(key, normal) for _, key, normal in sorted(rated)[:count]]


def _fit(size: int, wanted: int) -> float:
    """A long formula shares terms with everything."""
    return 1 / (1 + _SIZE_PENALTY * abs(math.log(size / wanted)))


def _overlaps(probe: Probe) -> tuple[list[int], list[float]]:
    """Formulas by the weight of the terms that they share with the query, a rare term weighing more."""
    lists = with_each(probe.others, COMMON)
    weights = [_COMMON_WEIGHT if len(ids) == COMMON else math.log(4 * COMMON / (len(ids) + 4)) for ids in lists]
    total = 1 + sum(weight for weight, ids in zip(weights, lists, strict=True) if ids)
    lists += [*with_each(probe.decisive, COMMON), with_all(probe.required, COMMON)]
    weights += [_DECISIVE_WEIGHT * total] * len(probe.decisive) + [_REQUIRED_WEIGHT * total]
    ids, places = np.unique(np.concatenate([np.array(ids, dtype=np.int64) for ids in lists]), return_inverse=True)
    overlaps = np.bincount(places, np.repeat(weights, [len(ids) for ids in lists]))
    order = np.argsort(-overlaps, kind="stable")[: _MOST_BATCHES * _BATCH]
    return ids[order].tolist(), overlaps[order].tolist()


def insert(postings: Mapping[str, Posting]) -> None:
    """By key. One that is stored already is passed over."""
    rows = [(key, filing.normal, filing.size, filing.terms) for key, filing in postings.items()]
    # FTS5 writes a segment for each statement that fires its trigger, so one statement takes many rows.
    with connection.cursor() as cursor:
        for start in range(0, len(rows), _KEYS_A_QUERY):
            batch = rows[start : start + _KEYS_A_QUERY]
            cursor.execute(
                "INSERT INTO library_distinctformula (key, normal, size, terms) "
                f"VALUES {', '.join(['(%s, %s, %s, %s)'] * len(batch))} ON CONFLICT (key) DO NOTHING",
                [value for row in batch for value in row],
            )


def with_each(terms: Sequence[str], limit: int) -> list[list[int]]:
    return dialect().find_formulas([[term] for term in terms], limit) if terms else []


def with_all(terms: Sequence[str], limit: int) -> list[int]:
    return dialect().find_formulas([terms], limit)[0] if terms else []
