"""Pick, from thousands of formulas, the hundred that stand best to the term."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from search.formulas.readings import Candidate, Hit, Reading
from search.formulas.table import Keys
from search.language.terms import Place, Term
from search.ranking.evidence import Query
from search.ranking.learned.bags import Numbers, owners_of
from search.ranking.learned.excerpts import Excerpt
from search.ranking.learned.layout import Layout, Marks, is_near
from search.ranking.learned.mentions import Mentions
from search.ranking.learned.names import Names
from search.ranking.learned.outline import Outline, outline_of_normal
from search.ranking.learned.positions import Columns, position_signals
from search.ranking.learned.properties import head_fit
from search.ranking.learned.trees import Floats

SIZE = 100  # twice as many put a right answer first no more often
_AFTER_MENTION, _BEFORE_MENTION, _UNDER_HEADING = 8, 2, 14  # formulas
_OF_A_STATEMENT = 20.0
_ANCHORS_AT_ONCE = 5000  # bounds the memory
_CLOSE, _REACH = 300, 3000  # characters

_Anchors = tuple[Numbers, Floats | float, int, int]


@dataclass(slots=True)
class Listed:
    """A formula at `offset` in an excerpt, with the heading over it and the last one that names the term."""

    whole: Candidate
    mentions: Mentions
    offset: int
    heading: Place | None
    naming_heading: Place | None
    normal: str

    @property
    def outline(self) -> Outline:
        return outline_of_normal(self.normal)


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Some `rows` of a layout, with the signals that cost little."""

    layout: Layout
    rows: Numbers
    signals: Columns

    def only(self, chosen: Numbers) -> Self:
        return replace(
            self, rows=self.rows[chosen], signals={name: each[chosen] for name, each in self.signals.items()}
        )

    @cached_property
    def listed(self) -> list[Listed]:
        layout, owners, at = self.layout, self.layout.owners[self.rows], self.layout.offsets[self.rows]
        bases = layout.bases[owners]

        def last_of(headings: Marks) -> list[Place | None]:
            starts, ends, _ = headings.before(at + 1)
            every = zip((starts - bases).tolist(), (ends - bases).tolist(), is_near(at - starts).tolist(), strict=True)
            return [(start, end) if is_there else None for start, end, is_there in every]

        places = (at - bases).tolist(), last_of(layout.headings), last_of(layout.naming_headings)
        return [
            Listed(whole, layout.excerpts[owner], offset, heading, naming, whole.normal)
            for whole, owner, offset, heading, naming in zip(
                _wholes(layout, self.rows), owners.tolist(), *places, strict=True
            )
        ]


def shortlist(query: Query, hits: Sequence[Hit]) -> Shortlist | None:
    """The most promising first. None if there is no formula to rank."""
    if not hits:
        return None
    names = Names.of(query)
    layout = Layout([Mentions(names, Excerpt.of(hit, names)) for hit in hits])
    priors = _priors(query, layout)
    [rows] = priors.nonzero()
    if not len(rows := rows[np.argsort(-priors[rows], kind="stable")[:SIZE]]):
        return None
    return Shortlist(layout, rows, position_signals(layout, rows) | {"nearness.promise": priors[rows]})


def has_formula_by(names: Sequence[Term], reading: Reading) -> bool:
    """Whether a display follows closely on one of the names."""
    displays = reading.table.rows["offset"][reading.table.rows["display"]]
    sought = (name for name in names if len(displays) and (reading.is_japanese or not name.is_japanese))
    return any(
        (displays.searchsorted(ends) < displays.searchsorted(ends + _CLOSE)).any()
        for places in filter(None, (name.places(reading.folded) for name in sought))
        for ends in [np.array(places)[:, 1]]
    )


def _wholes(layout: Layout, rows: Numbers) -> list[Candidate]:
    owners = layout.owners[rows]
    within = zip(owners.tolist(), (rows - layout.first_rows[owners]).tolist(), strict=True)
    return [layout.excerpts[owner].excerpt.whole(row) for owner, row in within]


def _priors(query: Query, layout: Layout) -> Floats:
    """For each row. It is 0 for a formula that is out of reach, or that we could not show."""
    priors, rows = _by_anchors(layout), layout.rows
    if query.role:
        [near] = priors.nonzero()
        priors[near] *= [3 ** head_fit(query.role, each.normal) for each in _wholes(layout, near)]
        priors[[row for row, _ in Keys(query.statements).among(rows)]] = _OF_A_STATEMENT
    if len(images := np.flatnonzero(priors * ~rows["has_tex"])):
        priors[images] *= [each.hit.can_show(each.index) for each in _wholes(layout, images)]
    inline = np.flatnonzero(priors * ~rows["display"])
    texts = [each.hit.reading.table.texts for each in layout.excerpts]
    places = zip(*(each[inline].tolist() for each in (layout.owners, rows["start"], rows["end"])), strict=True)
    priors[inline] *= [0.55 if "=" in texts[owner][start:end] else 0.3 for owner, start, end in places]
    return np.asarray(priors / np.array([1 + each.hit.rank / 60 for each in layout.excerpts])[layout.owners])


def _by_anchors(layout: Layout) -> Floats:
    """Of what the anchors give a formula, the most counts in full, and the rest adds a fifth."""
    groups, given = list(_anchors(layout)), dict[int, float]()
    starts = np.concatenate([starts for starts, *_ in groups])
    weights = np.concatenate([np.ones(len(starts)) * weight for starts, weight, *_ in groups])
    reaches = np.repeat([reach for _, _, *reach in groups], [len(starts) for starts, *_ in groups], axis=0)
    for some in (slice(first, first + _ANCHORS_AT_ONCE) for first in range(0, len(starts), _ANCHORS_AT_ONCE)):
        for row, gift in _gifts(layout.candidates, starts[some], weights[some], reaches[some]):
            earlier = given.get(row, 0)
            given[row] = earlier + 0.2 * gift if earlier > gift else gift + 0.2 * earlier
    priors = np.zeros(len(layout.rows))
    priors[list(given)] = list(given.values())
    return priors


def _gifts(candidates: Marks, starts: Numbers, weights: Floats, reaches: Numbers) -> Iterator[tuple[int, float]]:
    """For each anchor in turn, the rows around it and what it gives them."""
    (offsets, rows), (following, preceding) = candidates.columns, reaches.T
    anchors = owners_of(windows := following + preceding)
    steps = np.arange(len(anchors)) - (windows.cumsum() - following)[anchors]
    others = np.clip(candidates.after(starts)[anchors] + steps, 0, len(offsets) - 1)
    distances = offsets[others] - starts[anchors]
    remoteness = np.where(steps < 0, -0.7 * steps - 3 * distances / 400, 0.35 * steps + distances / 400)
    is_in_reach = abs(distances) < _REACH
    gifts = weights[anchors[is_in_reach]] / (1 + remoteness[is_in_reach])
    return zip(rows[others[is_in_reach]].tolist(), gifts.tolist(), strict=True)


def _anchors(layout: Layout) -> Iterator[_Anchors]:
    """Places to look around: each with its weight, and how many formulas to take after and before it."""
    excerpts, bases = layout.excerpts, layout.bases
    starts, *_, uses, is_foreign = layout.mentions.columns[:, 1:-1]
    yield starts, np.where(is_foreign, 0.4, np.where(uses > 1, 0.55, 1)), _AFTER_MENTION, _BEFORE_MENTION
    has_core = np.repeat([bool(each.name.core) for each in excerpts], [len(each.core_places) for each in excerpts])
    yield layout.cores.starts[1:-1][has_core], 0.35, _AFTER_MENTION // 2, 1
    starts, ends, _ = layout.naming_headings.columns[:, 1:-1]
    yield ends, np.where(layout.mentions.count(starts, ends), 2, 0.7), _UNDER_HEADING, 0
    shares = np.array([each.name.share_of_words_in(each.hit.folded_title) for each in excerpts])
    yield bases[shares > 0], 2 * shares[shares > 0] ** 2, _UNDER_HEADING, 0
    owners = [
        base + at for base, each in zip(bases.tolist(), excerpts, strict=True) if each.owner for at in each.owner.starts
    ]
    yield np.array(owners, np.int64), 0.3, _UNDER_HEADING, 0
    firsts = layout.candidates.starts[layout.candidates.after(bases)]
    yield firsts[is_near(firsts - bases) & [not each.places for each in excerpts]], 0.05, 3, 0
