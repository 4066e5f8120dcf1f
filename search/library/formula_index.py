"""Picks, by their terms, the few stored formulas that are worth comparing with a query."""

import math
import threading
from collections.abc import Mapping, Sequence

import numpy as np
from cachetools import TTLCache
from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet
from numpy.typing import NDArray

from search.formulas.patterns import Pattern
from search.formulas.resemblance import Spelling
from search.formulas.terms import Posting, Probe, probe
from search.library.databases import dialect
from search.library.models import DistinctFormula, Document, Formula

Ids = NDArray[np.int64]

# A term of more formulas than this says little, and reading all of them would make searches grow with the library.
COMMON = 2000
_COMMON_WEIGHT = 0.7
# As multiples of all other terms together. The first two are proof, which no length or spelling should outweigh.
_VERBATIM_WEIGHT, _RENAMED_WEIGHT, _REQUIRED_WEIGHT = 1000, 1500, 0.25
_SIZE_PENALTY, _SPELLING_WEIGHT = 0.5, 4
_ROWS_A_FORMULA = 4  # read, for each that is wanted
_MOST_ROWS_A_BATCH = 900
_MOST_ROWS = 4000
_KEYS_A_QUERY = 2000

# Most of the ids that a query reads are those of common terms, and no added formula changes these.
_common_terms: TTLCache[str, Ids] = TTLCache(maxsize=1000, ttl=600)
_common_terms_lock = threading.Lock()


def is_stated(within: QuerySet[Document]) -> Exists:
    """Nested, so that the database starts from the key: from the documents, it would read every formula."""
    stating = within.filter(original__conversion=OuterRef("conversion"))
    return Exists(Formula.objects.filter(Exists(stating), key=OuterRef("key")))


def shortlist(pattern: Pattern, within: QuerySet[Document], count: int) -> list[tuple[str, str]]:
    """The key and normal form of at most `count` formulas, the most promising first."""
    ids, weights = _weighed(probe(pattern.tree), max(_MOST_ROWS, _ROWS_A_FORMULA * count))
    stated = DistinctFormula.objects.filter(is_stated(within)).values_list("pk", "size", "key", "normal")
    batch_size = min(_ROWS_A_FORMULA * count, _MOST_ROWS_A_BATCH)
    rated: list[tuple[float, str, str]] = []
    for start in range(0, len(ids), batch_size):
        batch = slice(start, start + batch_size)
        weight = dict(zip(ids[batch].tolist(), weights[batch].tolist(), strict=True))
        rows = stated.filter(pk__in=weight)
        rated += [(-_promise(pattern, weight[pk], size, normal), key, normal) for pk, size, key, normal in rows]
        if len(rated) >= _ROWS_A_FORMULA * count // 2:
            break
    return [(key, normal) for _, key, normal in sorted(rated)[:count]]


def _promise(pattern: Pattern, weight: float, size: int, normal: str) -> float:
    """What can be told without reading a formula into a tree. A long one shares terms with everything."""
    misfit = abs(math.log(size / pattern.tree.size))
    return math.log(weight) - _SIZE_PENALTY * misfit + _SPELLING_WEIGHT * pattern.spelling.likeness(Spelling(normal))


def _weighed(terms: Probe, most: int) -> tuple[Ids, NDArray[np.float64]]:
    """Formulas by the weight of the terms that they share with the query, heaviest first. A rare term weighs more."""
    lists = with_terms([*terms.others, *terms.verbatim, *terms.renamed])
    counts = [len(ids) for ids in lists[: len(terms.others)]]
    weights = [_COMMON_WEIGHT if count == COMMON else math.log(4 * COMMON / (count + 4)) for count in counts]
    total = 1 + sum(weight for weight, count in zip(weights, counts, strict=True) if count)
    weights += [_VERBATIM_WEIGHT * total] * len(terms.verbatim) + [_RENAMED_WEIGHT * total] * len(terms.renamed)
    if terms.required:
        lists.append(np.array(dialect().find_formulas([terms.required], COMMON)[0], dtype=np.int64))
        weights.append(_REQUIRED_WEIGHT * total)
    ids, places = np.unique(np.concatenate(lists or [np.empty(0, np.int64)]), return_inverse=True)
    sums = np.bincount(places, np.repeat(weights, [len(ids) for ids in lists]))
    heaviest = np.flatnonzero(sums >= np.partition(sums, -most)[-most]) if len(ids) > most else np.arange(len(ids))
    order = heaviest[np.argsort(-sums[heaviest], kind="stable")][:most]
    return ids[order], sums[order].astype(float)


def with_terms(terms: Sequence[str]) -> list[Ids]:
    """For each term, the lowest ids of the formulas that have it: COMMON at most."""
    with _common_terms_lock:
        found = {term: ids for term in terms if (ids := _common_terms.get(term)) is not None}
    if unread := [term for term in terms if term not in found]:
        lists = dialect().find_formulas([[term] for term in unread], COMMON)
        read = {term: np.array(ids, dtype=np.int64) for term, ids in zip(unread, lists, strict=True)}
        with _common_terms_lock:
            _common_terms.update((term, ids) for term, ids in read.items() if len(ids) == COMMON)
        found |= read
    return [found[term] for term in terms]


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
