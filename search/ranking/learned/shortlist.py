"""Pick, from tens of thousands of formulas, the hundred that are worth working out signals for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter

from search.formulas.readings import Candidate, Hit, Reading
from search.language.terms import Term
from search.ranking.evidence import Query
from search.ranking.learned.excerpts import excerpt
from search.ranking.learned.mentions import Mentions, Names
from search.ranking.learned.outline import Outline, outline_of_normal
from search.ranking.learned.properties import head_fit

SIZE = 100  # twice as many cost twice the time, and put a right answer first no more often
_AFTER_MENTION, _BEFORE_MENTION, _UNDER_HEADING = 8, 2, 14  # formulas
_OF_A_STATEMENT = 20.0
_CLOSE, _REACH = 300, 3000  # characters


@dataclass(frozen=True, slots=True)
class Listed:
    """`candidate` and `mentions` are within an excerpt; `whole` is the same formula in the whole document."""

    candidate: Candidate
    mentions: Mentions
    prior: float
    whole: Candidate

    @property
    def outline(self) -> Outline:
        return outline_of_normal(self.candidate.normal)


def shortlist(query: Query, hits: Sequence[Hit], size: int = SIZE) -> list[Listed]:
    """The most promising first."""
    names, found = Names.of(query), []
    for hit in hits:
        cut, indices = excerpt(hit, names)
        mentions = Mentions(names, cut)
        found += [(prior, mentions, index, hit, indices[index]) for index, prior in _priors(mentions).items()]
    return [
        Listed(Candidate(mentions.hit, index), mentions, prior, Candidate(hit, whole_index))
        for prior, mentions, index, hit, whole_index in nlargest(size, found, key=itemgetter(0))
    ]


def has_formula_by(names: Sequence[Term], reading: Reading) -> bool:
    """Whether a display follows closely on one of the names."""
    displays = reading.display_offsets
    ends = (span.end for name in names if displays for span in name.mentions(reading.folded))
    return any(bisect_left(displays, end) < bisect_left(displays, end + _CLOSE) for end in ends)


def _priors(mentions: Mentions) -> dict[int, float]:
    hit, reading = mentions.hit, mentions.hit.reading
    offsets = reading.candidate_offsets
    priors: dict[int, float] = {}
    for start, weight, following, preceding in _anchors(mentions):
        place = bisect_left(offsets, start)
        for other in range(max(place - preceding, 0), min(place + following, len(offsets))):
            distance = offsets[other] - start
            steps = other - place if distance >= 0 else 2 * (place - other)
            if abs(distance) < _REACH:
                prior = weight / (1 + 0.35 * steps + (distance if distance >= 0 else -3 * distance) / 400)
                index = reading.candidates[other]
                earlier = priors.get(index, 0)
                priors[index] = max(earlier, prior) + 0.2 * min(earlier, prior)
    if role := mentions.names.query.role:
        priors = {index: prior * 3 ** head_fit(role, reading.table.normal(index)) for index, prior in priors.items()}
        priors |= dict.fromkeys(reading.table.find(mentions.names.query.statements), _OF_A_STATEMENT)
    by_rank = 1 / (1 + hit.rank / 60)
    forms = reading.table.rows[list(priors)][["display", "start", "end"]].tolist()
    return {
        index: by_rank * prior * (1.0 if display else 0.55 if "=" in reading.table.texts[start:end] else 0.3)
        for (index, prior), (display, start, end) in zip(priors.items(), forms, strict=True)
        if hit.can_show(index)
    }


def _anchors(mentions: Mentions) -> Iterator[tuple[int, float, int, int]]:
    """Places to look around: each with its weight, and how many formulas to take after and before it."""
    for start, (left, right) in zip(mentions.starts, mentions.joined, strict=True):
        is_longer_term = max(mentions.words_before[left], mentions.words_after[right]) > 1
        yield (
            start,
            0.4 if start in mentions.foreign else 0.55 if is_longer_term else 1.0,
            _AFTER_MENTION,
            _BEFORE_MENTION,
        )
    if mentions.name.core:
        for mention in mentions.core_mentions:
            yield mention.start, 0.35, _AFTER_MENTION // 2, 1
    for heading in mentions.naming_headings:
        yield heading.end, 2.0 if mentions.count(heading.start, heading.end) else 0.7, _UNDER_HEADING, 0
    if share := mentions.name.share_of_words_in(mentions.hit.folded_title):
        yield 0, 2.0 * share**2, _UNDER_HEADING, 0
    if mentions.owner:
        yield from ((start, 0.3, _UNDER_HEADING, 0) for start in mentions.owner.starts)
    if not mentions.spans and mentions.hit.reading.candidate_offsets:
        yield mentions.hit.reading.candidate_offsets[0], 0.05, 3, 0
