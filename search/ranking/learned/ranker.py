"""Score a search's shortlist and put it in order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from extraction.tex.normal import normal_form
from search.formulas.readings import Hit
from search.ranking.evidence import Query, Ranked
from search.ranking.learned.model import FAMILIES, LearnedModel
from search.ranking.learned.outline import LONGEST, likeness, outline
from search.ranking.learned.properties import head_fit
from search.ranking.learned.reasons import reasons
from search.ranking.learned.sheet import Sheet
from search.ranking.learned.shortlist import Listed, Shortlist, shortlist
from search.ranking.learned.trees import Floats, Indices

SIGNALS = (*FAMILIES, "wikidata")
# These are added after the trees rather than learned by them, so that the trees rank as well without them as they can.
WIKIDATA_WEIGHT, HANDBOOK_WEIGHT = 3.0, 4.0
_HEAD_WEIGHT, _STATEMENT_WEIGHT, _OFF_TOPIC_WEIGHT = 1.5, 6.0, 2.5
_DOUBT_OF_OWNER = 2.0  # log-odds: the forests can tell a variance, but not whose it is
_PROPERTY_REACH, _SENTENCE_REACH = 400, 150  # characters
_LIKENESS_BY_CHANCE = 0.5
_EXPLAINED_AT_ONCE = 16


def rank(query: Query, hits: Sequence[Hit], model: LearnedModel, without: str = "") -> Iterator[Ranked]:
    """The shortlist, best first. A score is the sum of its parts.

    What the sieve leaves out is scored only if it is asked for, and comes last.
    """
    if not (every := shortlist(query, hits)):
        return
    sifted, lowest = model.sifted(every.signals, _known_cheaply(query, every, without), without), 0.0
    for _, ranked in _scored(query, every.only(sifted), model, without):
        lowest = ranked.score
        yield ranked
    for row, ranked in _scored(query, every, model, without) if len(sifted) < len(every.rows) else ():
        if row not in sifted:
            held_back = {"sieve": round(lowest - ranked.score, 3)} if ranked.score > lowest else {}
            yield replace(ranked, score=min(ranked.score, lowest), parts={**ranked.parts, **held_back})


def _known_cheaply(query: Query, every: Shortlist, without: str) -> Floats:
    """For the sieve, roughly what is added to each score after the trees."""
    known = np.zeros(len(every.rows))
    if texs := (*query.handbook_formulas, *(() if without == "wikidata" else query.defining_formulas)):
        normals = [each.normal[:LONGEST] for each in every.listed]
        known += HANDBOOK_WEIGHT * _beyond_chance(likeness(normals, list(map(normal_form, texs))).max(1))
    return known + [_property_fit(query, each) for each in every.listed] if query.role else known


def _scored(query: Query, chosen: Shortlist, model: LearnedModel, without: str) -> Iterator[tuple[int, Ranked]]:
    """Each with its row, best first."""
    sheet, forest, listed = Sheet.of(chosen), model.forest, chosen.listed
    signals = model.signals(sheet, without)
    likenesses = {
        "wikidata": _like_any(sheet, () if without == "wikidata" else query.defining_formulas),
        "handbook": _like_any(sheet, query.handbook_formulas),
    }
    added = {
        "wikidata": WIKIDATA_WEIGHT * _beyond_chance(likenesses["wikidata"]),
        "handbook": HANDBOOK_WEIGHT * _beyond_chance(likenesses["handbook"]),
        "property": np.array([_property_fit(query, each) for each in listed]),
    }
    scores, log_odds = (values + sum(added.values()) for values in model.scores(signals))
    if query.role and not query.statements:
        is_owned = np.maximum([_is_said_outright(each) for each in listed], _beyond_chance(likenesses["handbook"]))
        log_odds -= _DOUBT_OF_OWNER * (1 - is_owned)
    likelihoods = 1 / (1 + np.exp(-log_odds))
    for row, learned_parts in _explained(np.argsort(-scores, kind="stable"), signals, model):
        parts = learned_parts | {name: float(values[row]) for name, values in added.items()}
        facts = dict(zip(sheet.signal_names, sheet.signals[row].tolist(), strict=True))
        facts |= dict(zip(forest.signal_names, signals[row].tolist(), strict=True))
        facts |= {f"{name}.likeness": values[row] for name, values in likenesses.items()}
        yield (
            row,
            Ranked(
                listed[row].whole,
                score=round(float(scores[row]), 4),
                parts={name: round(value, 3) for name, value in parts.items() if value},
                reasons=reasons(facts | {"property.fit": added["property"][row]}, parts),
                likelihood=round(float(likelihoods[row]), 3),
            ),
        )


def _explained(
    rows: Indices, signals: NDArray[np.float32], model: LearnedModel
) -> Iterator[tuple[int, dict[str, float]]]:
    """A page of results at a time, since most searches look no further."""
    for start in range(0, len(rows), _EXPLAINED_AT_ONCE):
        page = rows[start : start + _EXPLAINED_AT_ONCE]
        yield from zip(page.tolist(), model.parts(signals[page]), strict=True)


def _property_fit(query: Query, listed: Listed) -> float:
    """A function's property is known by its form. Any other must stand where the text is about its owner."""
    if not (query.role and (owner := listed.mentions.owner)):
        return 0.0
    if query.statements:
        return _STATEMENT_WEIGHT if listed.whole.key in query.statements else -_OFF_TOPIC_WEIGHT
    offset = listed.offset
    is_off_topic = not owner.is_topic_at(offset)
    head = head_fit(query.role, listed.normal)
    is_unnamed = head < 1 and not listed.mentions.count(offset - _PROPERTY_REACH, offset + _PROPERTY_REACH // 4)
    is_far = not (owner.is_in_title or owner.count(offset - _PROPERTY_REACH, offset))
    return _HEAD_WEIGHT * head - _OFF_TOPIC_WEIGHT * (is_off_topic + is_unnamed + is_far / 2)


def _is_said_outright(listed: Listed) -> bool:
    """The property is named just before the formula, and its owner there too or in the title."""
    mentions, end = listed.mentions, listed.offset
    owner, start = mentions.owner, end - _SENTENCE_REACH
    return bool(owner and mentions.count(start, end) and (owner.is_in_title or owner.count(start, end)))


def _beyond_chance(likenesses: Floats) -> Floats:
    return np.maximum(likenesses - _LIKENESS_BY_CHANCE, 0) / (1 - _LIKENESS_BY_CHANCE)


def _like_any(sheet: Sheet, texs: Sequence[str]) -> Floats:
    """Likeness with the letters and without them, averaged, to the nearest of some formulas."""
    if not texs:
        return np.zeros(len(sheet.outlines))
    others = [outline(tex) for tex in texs]
    with_letters = likeness([shape.opening for shape in sheet.outlines], [shape.opening for shape in others])
    skeletons = ([shape.skeleton[: shape.opening_length] for shape in shapes] for shapes in (sheet.outlines, others))
    return np.asarray((with_letters + likeness(*skeletons)).max(1) / 2, dtype=float)
