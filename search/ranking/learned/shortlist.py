"""Pick, from tens of thousands of formulas, the few hundred that are worth working out signals for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest

from search.ranking.evidence import Candidate
from search.ranking.learned.naming import Naming

SIZE = 200
_AFTER_MENTION, _BEFORE_MENTION, _UNDER_HEADING = 8, 2, 14  # formulas
_REACH = 3000  # characters


@dataclass(frozen=True, slots=True)
class Listed:
    candidate: Candidate
    naming: Naming
    promise: float


def shortlist(namings: Sequence[Naming], size: int = SIZE) -> list[Listed]:
    """The most promising first."""
    found = ((promise, naming, index) for naming in namings for index, promise in _promises(naming).items())
    best = nlargest(size, found, key=lambda each: each[0])
    return [Listed(Candidate(naming.hit, index), naming, promise) for promise, naming, index in best]


def _promises(naming: Naming) -> dict[int, float]:
    hit, reading = naming.hit, naming.hit.reading
    formulas, offsets = reading.document.formulas, reading.candidate_offsets
    promises: dict[int, float] = {}
    for start, weight, following, preceding in _anchors(naming):
        place = bisect_left(offsets, start)
        for other in range(max(place - preceding, 0), min(place + following, len(offsets))):
            distance = offsets[other] - start
            steps = other - place if distance >= 0 else 2 * (place - other)
            if abs(distance) < _REACH:
                promise = weight / (1 + 0.35 * steps + (distance if distance >= 0 else -3 * distance) / 400)
                index = reading.candidates[other]
                earlier = promises.get(index, 0)
                promises[index] = max(earlier, promise) + 0.2 * min(earlier, promise)
    by_rank = 1 / (1 + hit.rank / 60)
    return {
        index: by_rank * promise * _by_form(formulas[index].display, formulas[index].tex)
        for index, promise in promises.items()
        if hit.can_show(index)
    }


def _anchors(naming: Naming) -> Iterator[tuple[int, float, int, int]]:
    """Places to look around: each with its weight, and how many formulas to take after and before it."""
    for start, (left, right) in zip(naming.starts, naming.joined, strict=True):
        is_longer_term = max(naming.words_before[left], naming.words_after[right]) > 1
        yield start, 0.55 if is_longer_term else 1.0, _AFTER_MENTION, _BEFORE_MENTION
    if naming.names.core:
        for mention in naming.core_mentions:
            yield mention.start, 0.35, _AFTER_MENTION // 2, 1
    for heading in naming.naming_headings:
        yield heading.end, 2.0 if naming.count(heading.start, heading.end) else 0.7, _UNDER_HEADING, 0
    if share := naming.names.share_of_words_in(naming.hit.folded_title):
        yield 0, 2.0 * share**2, _UNDER_HEADING, 0
    if not naming.mentions and naming.hit.reading.candidate_offsets:
        yield naming.hit.reading.candidate_offsets[0], 0.05, 3, 0


def _by_form(display: bool, tex: str | None) -> float:
    return 1.0 if display else 0.55 if tex and "=" in tex else 0.3
