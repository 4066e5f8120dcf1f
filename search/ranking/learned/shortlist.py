"""Pick, from tens of thousands of formulas, the hundred that are worth working out signals for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter
from typing import Self

from extraction import Formula, Heading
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
    """A formula within an excerpt, with what many signals need of it. `whole` is the same in the whole document."""

    candidate: Candidate
    mentions: Mentions
    prior: float
    whole: Candidate
    formula: Formula
    key: str
    outline: Outline
    heading: Heading | None

    @classmethod
    def of(cls, prior: float, mentions: Mentions, index: int, whole: Candidate) -> Self:
        candidate = Candidate(mentions.hit, index)
        formula, shape = candidate.formula, outline_of_normal(candidate.normal)
        return cls(
            candidate, mentions, prior, whole, formula, whole.key, shape, mentions.document.heading_over(formula)
        )


def shortlist(query: Query, hits: Sequence[Hit], size: int = SIZE) -> list[Listed]:
    """The most promising first."""
    names, found = Names.of(query), []
    for hit in hits:
        cut, indices = excerpt(hit, names)
        mentions = Mentions(names, cut)
        found += [(prior, mentions, index, hit, indices[index]) for index, prior in _priors(mentions).items()]
    return [
        Listed.of(prior, mentions, index, Candidate(hit, whole_index))
        for prior, mentions, index, hit, whole_index in nlargest(size, found, key=itemgetter(0))
    ]


def has_formula_by(names: Sequence[Term], reading: Reading) -> bool:
    """Whether a display follows closely on one of the names."""
    displays = reading.display_offsets
    ends = (span.end for name in names if displays for span in reading.mentions(name))
    return any(bisect_left(displays, end) < bisect_left(displays, end + _CLOSE) for end in ends)


def _priors(mentions: Mentions) -> dict[int, float]:
    hit, reading = mentions.hit, mentions.hit.reading
    offsets, candidates = reading.candidate_offsets, reading.candidates
    priors: dict[int, float] = {}
    for start, weight, following, preceding in _anchors(mentions):
        place = bisect_left(offsets, start)
        for other in range(max(place - preceding, 0), min(place + following, len(offsets))):
            if -_REACH < (distance := offsets[other] - start) < _REACH:
                steps, distance = (other - place, distance) if distance >= 0 else (2 * (place - other), -3 * distance)
                prior, earlier = weight / (1 + 0.35 * steps + distance / 400), priors.get(candidates[other], 0)
                priors[candidates[other]] = earlier + 0.2 * prior if earlier > prior else prior + 0.2 * earlier
    if role := mentions.names.query.role:
        priors = {index: prior * 3 ** head_fit(role, reading.table.normal(index)) for index, prior in priors.items()}
        priors |= dict.fromkeys(reading.table.find(mentions.names.query.statements), _OF_A_STATEMENT)
    by_rank = 1 / (1 + hit.rank / 60)
    indices = [index for index in priors if hit.can_show(index)] if reading.images else list(priors)
    rows, texts = reading.table.rows.take(indices), reading.table.texts
    forms = zip(indices, *(rows[column].tolist() for column in ("display", "start", "end")), strict=True)
    return {
        index: by_rank * priors[index] * (1.0 if display else 0.55 if "=" in texts[start:end] else 0.3)
        for index, display, start, end in forms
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
