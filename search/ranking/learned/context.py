"""Signals from where a formula stands: its distance from the term, its section, and its document."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

from extraction import Formula, Heading, Span
from search.language.folding import CJK
from search.language.terms import Term
from search.language.vocabulary import Vocabulary
from search.ranking.learned.mentions import Mentions
from search.ranking.learned.shortlist import Listed

Signals = dict[str, float]

FAR = 20_000
_SENTENCE_END = re.compile(r"[.?!](?= |$)|[。．]|\n")
_BOX_ORDER = {"exercise": -3, "example": -2, "proof": -1, "remark": 1, "theorem": 2, "definition": 3}
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]{2,}|[\u30a1-\u30fa]{3,}")
_KIND_OF_THING = re.compile(
    r"\b(?:theorem|law|equation|method|rule|function|matrix|distribution|inequality|identity)|方程式|関数|行列|分布|定理"
)
_NOT_WORDING = re.compile(f"[^a-z{CJK}]+")


def context_signals(listed: Listed) -> Signals:
    mentions, offset = listed.mentions, listed.candidate.formula.offset
    before, after = mentions.around(offset)
    return {
        **_nearness(mentions, offset, before, after),
        **_mention(
            mentions, before if before and (not after or offset - before.end < 4 * (after.start - offset)) else after
        ),
        **_rivals(mentions, offset, before),
        **_topic(mentions, listed.candidate.formula, before),
        **_section(mentions, listed.candidate.formula),
        **_document(listed, offset),
    }


def _nearness(mentions: Mentions, offset: int, before: Span | None, after: Span | None) -> Signals:
    folded, reading = mentions.folded, mentions.hit.reading
    gap = offset - before.end if before else FAR
    between = folded[offset - min(gap, 3000) : offset]
    core_before, core_after = mentions.core_around(offset)
    alone = bisect_left(mentions.alone, offset)
    to_next = folded[offset : min(after.start, offset + 3000)] if after else "\n" * 50
    return {
        "nearness.before": _log(gap),
        "nearness.after": _log(after.start - offset if after else FAR),
        "nearness.sentences_before": len(_SENTENCE_END.findall(between)) if before else 50,
        "nearness.sentences_after": len(_SENTENCE_END.findall(to_next)),
        "nearness.paragraphs_before": between.count("\n") if before else 50,
        "nearness.formulas_before": _count(reading.candidate_offsets, offset - gap, offset),
        "nearness.displays_before": _count(reading.display_offsets, offset - gap, offset),
        "nearness.displays_after": _count(reading.display_offsets, offset + 1, after.start) if after else 50,
        "nearness.alone_before": _log(offset - mentions.alone[alone - 1] if alone else FAR),
        "nearness.alone_after": _log(mentions.alone[alone] - offset if alone < len(mentions.alone) else FAR),
        "nearness.core_before": _log(offset - core_before.end if core_before else FAR),
        "nearness.core_after": _log(core_after.start - offset if core_after else FAR),
        "nearness.words_before": mentions.name.share_of_words_in(folded[max(offset - 200, 0) : offset]),
        "nearness.mentions_just_before": mentions.count(offset - 400, offset),
        "nearness.mentions_just_after": mentions.count(offset, offset + 400),
        "nearness.mentions_around": mentions.count(offset - 2000, offset + 2000),
        "nearness.mentions_later": mentions.count(offset, offset + 5000) - mentions.count(offset - 5000, offset),
    }


def _mention(mentions: Mentions, mention: Span | None) -> Signals:
    """What the mention that the formula belongs to is like."""
    if mention is None:
        return {
            f"mention.{name}": -1
            for name in ("emphasised", "order", "extended_left", "extended_right", "longer_term_uses", "fresh")
        }
    emphases = mentions.document.emphases
    place = bisect_right(emphases, mention.start, key=attrgetter("start"))
    emphasis = emphases[place - 1] if place and emphases[place - 1].end > mention.start else None
    order = bisect_left(mentions.starts, mention.start)
    left, right = mentions.joined[order]
    return {
        "mention.emphasised": min((mention.end - mention.start) / (emphasis.end - emphasis.start), 1)
        if emphasis
        else 0,
        "mention.order": _log(order),
        "mention.extended_left": bool(left),
        "mention.extended_right": bool(right),
        "mention.longer_term_uses": max(mentions.words_before[left], mentions.words_after[right]),
        "mention.fresh": _log(mention.start - mentions.starts[order - 1] if order else FAR),
    }


def _rivals(mentions: Mentions, offset: int, before: Span | None) -> Signals:
    """Signs that the text has moved on to something else since it named the term."""
    start = max(before.end if before else 0, offset - 300)
    emphases = mentions.document.emphases
    first, last = (bisect_left(emphases, place, key=attrgetter("start")) for place in (start, offset))
    lead = _SENTENCE_END.split(mentions.folded[max(offset - 200, 0) : offset].rstrip(" \n.。．:："))[-1]
    return {
        "mention.emphases_since": last - first,
        "mention.names_since": len(_PROPER_NAME.findall(mentions.document.text, start, offset)),
        "mention.kinds_since": len(_KIND_OF_THING.findall(mentions.folded, start, offset)),
        "nearness.lead_length": len(lead),
        "nearness.words_in_lead": mentions.name.share_of_words_in(lead),
    }


def _topic(mentions: Mentions, formula: Formula, before: Span | None) -> Signals:
    """Whether the vocabulary's other concepts have a better claim to the formula."""
    offset, heading = formula.offset, mentions.document.heading_over(formula)
    start = max(before.end if before else 0, offset - 120)
    in_lead = _other_concepts(mentions, mentions.folded[start:offset])
    title = mentions.folded[heading.start : min(heading.end, heading.start + 100)] if heading else ""
    own = [place for place in mentions.starts[: bisect_left(mentions.starts, offset)] if place not in mentions.foreign]
    return {
        "mention.of_another_concept": before.start in mentions.foreign if before else -1,
        "mention.concepts_since": len(in_lead),
        "mention.concept_before": _log(offset - start - in_lead[-1]) if in_lead else _log(FAR),
        "nearness.own_before": _log(offset - own[-1] if own else FAR),
        "document.other_concepts": len(_other_concepts(mentions, mentions.hit.folded_title[:100])),
        "mention.by_own_name": bool(mentions.names.every[0].term.mentions(mentions.folded[before.start : before.end]))
        if before
        else -1,
        "heading.other_concepts": len(_other_concepts(mentions, title)),
    }


_concepts_in = lru_cache(maxsize=5000)(Vocabulary.concepts_in)


def _other_concepts(mentions: Mentions, folded: str) -> list[int]:
    """Where each of their names ends."""
    query = mentions.names.query
    found = _concepts_in(query.vocabulary, folded) if query.vocabulary else ()
    return [end for end, concept in found if concept != query.concept]


def _section(mentions: Mentions, formula: Formula) -> Signals:
    document, reading, offset = mentions.document, mentions.hit.reading, formula.offset
    place = bisect_right(document.headings, offset, key=attrgetter("start"))
    heading = document.headings[place - 1] if place else Heading(0, 0, 1)
    end = document.headings[place].start if place < len(document.headings) else len(document.text)
    named = mentions.naming_headings[: bisect_right(mentions.naming_headings, offset, key=attrgetter("start"))]
    nearest = named[-1] if named else None
    box = document.box_around(formula)
    words, share = heading_fit(mentions, mentions.folded[heading.start : heading.end])
    return {
        "heading.names_term": mentions.count(heading.start, heading.end) > 0,
        "heading.names_it_alone": _count(mentions.alone, heading.start, heading.end) > 0,
        "heading.words": words,
        "heading.share": share,
        "heading.nearest_share": heading_fit(mentions, mentions.folded[nearest.start : nearest.end])[1]
        if nearest
        else 0,
        "heading.nearest_distance": _log(offset - nearest.end if nearest else FAR),
        "heading.nearest_displays": _count(reading.display_offsets, nearest.end, offset) if nearest else 50,
        "heading.levels_below": heading.level - nearest.level if nearest else -5,
        "place.in_section": _log(offset - heading.end),
        "place.displays_in_section": _count(reading.display_offsets, heading.end, offset),
        "place.formulas_in_section": _count(reading.candidate_offsets, heading.end, offset),
        "place.section_density": 1000 * mentions.count(heading.start, end) / (end - heading.start + 300),
        "box.kind": _BOX_ORDER[box.kind] if box else 0,
        "box.names_term": bool(box and mentions.count(box.start, min(box.start + 80, box.end))),
        "box.displays_before": _count(reading.display_offsets, box.start, offset) if box else -1,
    }


def _document(listed: Listed, offset: int) -> Signals:
    mentions, hit = listed.mentions, listed.candidate.hit
    document, displays = mentions.document, hit.reading.display_offsets
    words, share = heading_fit(mentions, hit.folded_title)
    first = mentions.starts[0] if mentions.starts else 0
    return {
        "document.rank": _log(hit.rank),
        "document.title_words": words,
        "document.title_share": share,
        "document.own_language": hit.reading.is_japanese == mentions.names.every[0].term.is_japanese,
        "document.own_name": mentions.name == mentions.names.every[0],
        "document.foreign_share": len(mentions.foreign) / (len(mentions.starts) + 1),
        "document.mentions": _log(len(mentions.starts)),
        "document.density": 1000 * len(mentions.starts) / (len(document.text) + 500),
        "document.alone_share": len(mentions.alone) / (len(mentions.starts) + 1),
        "document.length": _log(len(document.text), 10**7),
        "document.display_density": 1000 * len(displays) / (len(document.text) + 500),
        "place.displays_in_document": _log(bisect_left(displays, offset)),
        "place.displays_since_first_mention": _log(_count(displays, first, offset)) if offset > first else -1,
        "place.share_of_mentions_before": mentions.count(0, offset) / (len(mentions.starts) + 1),
        "place.repeats": len(hit.reading.places(listed.candidate.key)),
        "place.after_display": _log(offset - displays[place - 1] if (place := bisect_left(displays, offset)) else FAR),
        "nearness.promise": listed.prior,  # the name that trained models know it by
    }


@lru_cache(maxsize=2000)
def _fit(words: tuple[Term, ...], folded: str) -> tuple[float, float]:
    found = [spans[0] for word in words if (spans := word.mentions(folded))]
    wording = len(_NOT_WORDING.sub("", folded))
    return len(found) / len(words), min(sum(span.end - span.start for span in found) / max(wording, 1), 1)


def heading_fit(mentions: Mentions, folded: str) -> tuple[float, float]:
    """The share of the term's words that a heading holds, and the share of the heading that they make up."""
    parts = re.split(" [-|·] ", folded[:300])  # a title often ends in the name of its site
    return max(_fit(mentions.name.words, part) for part in parts)


def _count(offsets: Sequence[int], start: int, end: int) -> int:
    return min(bisect_left(offsets, end) - bisect_left(offsets, start), 50)


def _log(value: float, most: float = FAR) -> float:
    return math.log1p(min(max(value, 0), most))
