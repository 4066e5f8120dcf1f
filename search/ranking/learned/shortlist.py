"""Pick, from tens of thousands of formulas, the hundred that are worth working out signals for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter

from search.formulas.readings import Candidate, Hit
from search.ranking.evidence import Query
from search.ranking.learned.excerpts import excerpt
from search.ranking.learned.mentions import Mentions, Names
from search.ranking.learned.outline import Outline, outline_of_normal

SIZE = 100  # twice as many cost twice the time, and put a right answer first no more often
_AFTER_MENTION, _BEFORE_MENTION, _UNDER_HEADING = 8, 2, 14  # formulas
_REACH = 3000  # characters


@dataclass(frozen=True, slots=True)
class Listed:
    """`candidate` and `naming` are within an excerpt; `whole` is the same formula in the whole document."""

    candidate: Candidate
    naming: Mentions
    promise: float
    whole: Candidate

    @property
    def outline(self) -> Outline:
        return outline_of_normal(self.candidate.normal)


def shortlist(query: Query, hits: Sequence[Hit], size: int = SIZE) -> list[Listed]:
    """The most promising first."""
    names, found = Names.of(query), []
    for hit in hits:
        cut, indices = excerpt(hit, names)
        naming = Mentions(names, cut)
        found += [(promise, naming, index, hit, indices[index]) for index, promise in _promises(naming).items()]
    return [
        Listed(Candidate(naming.hit, index), naming, promise, Candidate(hit, whole_index))
        for promise, naming, index, hit, whole_index in nlargest(size, found, key=itemgetter(0))
    ]


def _promises(naming: Mentions) -> dict[int, float]:
    hit, reading = naming.hit, naming.hit.reading
    offsets = reading.candidate_offsets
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
    forms = reading.table.rows[list(promises)][["display", "start", "end"]].tolist()
    return {
        index: by_rank * promise * (1.0 if display else 0.55 if "=" in reading.table.texts[start:end] else 0.3)
        for (index, promise), (display, start, end) in zip(promises.items(), forms, strict=True)
        if hit.can_show(index)
    }


def _anchors(naming: Mentions) -> Iterator[tuple[int, float, int, int]]:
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
