"""Picks, by their terms, the few stored formulas that are worth comparing with a query."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.conf import settings
from django.db.models import Exists, OuterRef

from search.library import formula_postings
from search.library.models import DistinctFormula, Document, Formula
from search.similarity.terms import Probe

# A term of more formulas than this says little, and reading all of them would make searches grow with the library.
COMMON = 2000
_DECISIVE_WEIGHT = 0.5  # as a share of all other terms together
_REQUIRED_WEIGHT = 0.25
_COMMON_WEIGHT = 0.01
_SIZE_PENALTY = 0.3
_SIZED = 4  # times as many formulas as are wanted have their size looked up
_BATCH = 900
_MOST_BATCHES = 12


@dataclass(frozen=True, slots=True)
class Scope:
    """The documents that a search may show: of these origins, or any, and of `only` one format, or any."""

    origins: Sequence[str] | None = None
    only: str | None = None

    def shown_origins(self) -> list[str]:
        asked = Document.Origin.values if self.origins is None else self.origins
        return [origin for origin in asked if origin != Document.Origin.SAMPLE or settings.TERMULA.samples]

    def admits(self, origin: str, format_name: str) -> bool:
        return origin in self.shown_origins() and self.only in (None, format_name)

    def states_the_key(self) -> Exists:
        """Nested and negated so that the database starts from the key: from an origin, it would read every formula."""
        hidden = set(Document.Origin.values) - set(self.shown_origins())
        documents = Document.objects.filter(original__conversion=OuterRef("conversion")).exclude(origin__in=hidden)
        if self.only:
            documents = documents.filter(original__conversion__format=self.only)
        return Exists(Formula.objects.filter(Exists(documents), key=OuterRef("key")))


def shortlist(probe: Probe, scope: Scope, count: int) -> list[tuple[str, str]]:
    """The key and normal form of at most `count` formulas, the most promising first."""
    ids, overlaps = _overlaps(probe)
    stated = scope.states_the_key()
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
    lists = formula_postings.with_each(probe.others, COMMON)
    weights = [_COMMON_WEIGHT if len(ids) == COMMON else math.log(4 * COMMON / (len(ids) + 4)) for ids in lists]
    total = 1 + sum(weight for weight, ids in zip(weights, lists, strict=True) if ids)
    lists += [*formula_postings.with_each(probe.decisive, COMMON), formula_postings.with_all(probe.required, COMMON)]
    weights += [_DECISIVE_WEIGHT * total] * len(probe.decisive) + [_REQUIRED_WEIGHT * total]
    ids, places = np.unique(np.concatenate([np.array(ids, dtype=np.int64) for ids in lists]), return_inverse=True)
    overlaps = np.bincount(places, np.repeat(weights, [len(ids) for ids in lists]))
    order = np.argsort(-overlaps, kind="stable")[: _MOST_BATCHES * _BATCH]
    return ids[order].tolist(), overlaps[order].tolist()
