"""Picks, by their terms, the few stored formulas that are worth comparing with a query."""

import math
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np
from cachetools import TTLCache
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

from search.formulas.patterns import Pattern
from search.formulas.spelling import likenesses
from search.formulas.terms import Posting, Probe, probe
from search.library.databases import dialect
from search.library.databases.queries import Ids
from search.library.models import Document
from search.library.stating import count_stating

# A term of more formulas than this says little, and reading all of them would make searches grow with the library.
COMMON = 2000
_FREQUENT = 100
_COMMON_WEIGHT = 0.7
# As multiples of all other terms together. The first two are proof, which no length or spelling should outweigh.
_VERBATIM_WEIGHT, _RENAMED_WEIGHT, _REQUIRED_WEIGHT = 1000, 1500, 0.25
_SIZE_PENALTY, _SPELLING_WEIGHT = 0.5, 4
_ROWS_A_FORMULA = 4  # read, for each that is wanted
_MOST_ROWS = 4000
_KEYS_A_QUERY = 2000
_CACHED_BYTES = 20_000_000
_LIST_BITS = 8  # enough to number the terms of a probe


class Proposal(NamedTuple):
    """`statements` counts the documents that state the formula, up to a few."""

    key: str
    normal: str
    statements: int


class _Listed(NamedTuple):
    ids: Ids
    newest: tuple[int, str] | None  # the library's last formula when these were read


# Most of the ids that a query reads are those of frequent terms, which the next query shares.
_frequent_terms: TTLCache[str, _Listed] = TTLCache(_CACHED_BYTES, ttl=600, getsizeof=lambda listed: listed.ids.nbytes)
_frequent_terms_lock = threading.Lock()


def shortlist(pattern: Pattern, within: QuerySet[Document], count: int) -> list[Proposal]:
    """At most `count` formulas, the most promising first."""
    promising = _promising(pattern, _ROWS_A_FORMULA * count)
    proposals: list[Proposal] = []
    while len(proposals) < count and (normals := dict(islice(promising, count))):
        stated = count_stating(list(normals), within)
        proposals += (Proposal(key, normal, stated[key]) for key, normal in normals.items() if key in stated)
    return proposals[:count]


def _promising(pattern: Pattern, batch_size: int) -> Iterator[tuple[str, str]]:
    """Keys and normal forms, by what can be told without a tree. A long formula shares terms with everything."""
    ids, weights = _weighed(probe(pattern.tree), max(_MOST_ROWS, batch_size))
    for start in range(0, len(ids), batch_size):
        batch = slice(start, start + batch_size)
        weight = dict(zip(ids[batch].tolist(), np.log(weights[batch]).tolist(), strict=True))
        with connection.cursor() as cursor:
            listed = ",".join(map(str, weight))
            cursor.execute(f"SELECT id, size, key, normal FROM library_distinctformula WHERE id IN ({listed})")
            rows = cursor.fetchall()
        alikes = likenesses(pattern.normal, [row[3] for row in rows])
        rated = []
        for (pk, size, key, normal), alike in zip(rows, alikes, strict=True):
            misfit = abs(math.log(size / pattern.tree.size))
            rated.append((_SIZE_PENALTY * misfit - _SPELLING_WEIGHT * alike - weight[pk], key, normal))
        yield from (row[1:] for row in sorted(rated))


def _weighed(terms: Probe, most: int) -> tuple[Ids, NDArray[np.float64]]:
    """Formulas by the weight of the terms that they share with the query, heaviest first. A rare term weighs more."""
    lists = with_terms([*terms.others, *terms.verbatim, *terms.renamed])
    counts = [len(ids) for ids in lists[: len(terms.others)]]
    weights = [_COMMON_WEIGHT if count == COMMON else math.log(4 * COMMON / (count + 4)) for count in counts]
    total = 1 + sum(weight for weight, count in zip(weights, counts, strict=True) if count)
    weights += [_VERBATIM_WEIGHT * total] * len(terms.verbatim) + [_RENAMED_WEIGHT * total] * len(terms.renamed)
    if terms.required and not _are_few(
        ids for term, ids in zip(terms.others, lists, strict=False) if term in terms.required
    ):
        lists.append(dialect().find_formulas([terms.required], COMMON)[0])
        weights.append(_REQUIRED_WEIGHT * total)
    ids, sums = _summed(lists, weights)
    heaviest = np.flatnonzero(sums >= np.partition(sums, -most)[-most]) if len(ids) > most else np.arange(len(ids))
    order = heaviest[np.argsort(-sums[heaviest], kind="stable")][:most]
    return ids[order], sums[order]


def _are_few(lists: Iterable[Ids]) -> bool:
    """Whether so few formulas are in all the lists that they are near the top with no further help."""
    shared = accumulate(
        sorted((ids for ids in lists if len(ids) < COMMON), key=len), partial(np.intersect1d, assume_unique=True)
    )
    return any(len(ids) < _FREQUENT for ids in shared)


def _summed(lists: Sequence[Ids], weights: Sequence[float]) -> tuple[Ids, NDArray[np.float64]]:
    """Each id, and the weight of the lists that have it. Its list's number goes in its low bits, for one plain sort."""
    marked = np.concatenate([np.empty(0, np.int64), *lists]) << _LIST_BITS
    marked |= np.repeat(np.arange(len(lists)), np.array(list(map(len, lists)), np.intp))
    marked.sort()
    ids = marked >> _LIST_BITS
    firsts = np.flatnonzero(np.diff(ids, prepend=-1) != 0)
    return ids[firsts], np.add.reduceat(np.array(weights, float)[marked & (1 << _LIST_BITS) - 1], firsts)


def with_terms(terms: Sequence[str]) -> list[Ids]:
    """For each term, the lowest ids of the formulas that have it: COMMON at most, which no added formula changes."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT id, key FROM library_distinctformula ORDER BY id DESC LIMIT 1")
        newest = cursor.fetchone()
    with _frequent_terms_lock:
        known = [(term, listed) for term in terms if (listed := _frequent_terms.get(term))]
    found = {term: listed.ids for term, listed in known if len(listed.ids) == COMMON or listed.newest == newest}
    if unread := [term for term in terms if term not in found]:
        lists = dialect().find_formulas([[term] for term in unread], COMMON)
        width: type[np.signedinteger] = np.int32 if newest and newest[0] < 2**30 else np.int64
        read = {term: ids.astype(width) for term, ids in zip(unread, lists, strict=True)}
        with _frequent_terms_lock:
            _frequent_terms.update((term, _Listed(ids, newest)) for term, ids in read.items() if len(ids) >= _FREQUENT)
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
