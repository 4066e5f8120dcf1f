"""Signals from where a formula stands: its distance from the term, its section, and its document."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from operator import attrgetter

from extraction import Heading, Span
from search.language.folding import CJK
from search.language.vocabulary import Vocabulary
from search.ranking.learned.mentions import Mentions, Name
from search.ranking.learned.shortlist import Listed

Signals = dict[str, float]

FAR = 20_000
# Patterns begin with a set of characters, to which the regular expression can skip.
_SENTENCE_END = re.compile(r"[.?!。．\n](?:(?<![.?!])|(?= |$))")
_BOX_ORDER = {"exercise": -3, "example": -2, "proof": -1, "remark": 1, "theorem": 2, "definition": 3}
_PROPER_NAME = re.compile(r"[A-Zァ-ヺ](?:(?<=[a-z,] [A-Z])[A-Za-z]{2,}|(?<![A-Z])[ァ-ヺ]{2,})")
_KIND_OF_THING = re.compile(
    r"\b(?:theorem|law|equation|method|rule|function|matrix|distribution|inequality|identity)|方程式|関数|行列|分布|定理"
)
_BEFORE_SITE_NAME = re.compile(" [-|·] ")  # in a title
_NO_HEADING = Heading(0, 0, 1)
_NOT_WORDING = re.compile(f"[^a-z{CJK}]+")


def context_signals(shortlist: Sequence[Listed]) -> list[Signals]:
    """In the order of the shipped examples. What formulas of one document, section or mention share is made once."""
    of_document, of_section, of_mention = cache(_document), cache(_section), cache(_mention)
    rows = []
    for listed in shortlist:
        mentions, offset = listed.mentions, listed.formula.offset
        before, after = mentions.around(offset)
        nearer = before if before and (not after or offset - before.end < 4 * (after.start - offset)) else after
        section = bisect_right(mentions.document.headings, offset, key=attrgetter("start"))
        rows.append(
            {
                **_nearness(mentions, offset, before, after),
                **of_mention(mentions, nearer),
                **_rivals(mentions, offset, before),
                **_topic(mentions, offset, before, listed.heading or _NO_HEADING),
                **of_section(mentions, section),
                **_in_section(listed, section),
                **of_document(mentions),
                **_in_document(listed),
            }
        )
    return rows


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


def _topic(mentions: Mentions, offset: int, before: Span | None, heading: Heading) -> Signals:
    """Whether the vocabulary's other concepts have a better claim to the formula."""
    start = max(before.end if before else 0, offset - 120)
    in_lead = _other_concepts(mentions, mentions.folded[start:offset])
    title = mentions.folded[heading.start : min(heading.end, heading.start + 100)]
    own, own_name = bisect_left(mentions.own, offset), mentions.names.every[0].term
    return {
        "mention.of_another_concept": before.start in mentions.foreign if before else -1,
        "mention.concepts_since": len(in_lead),
        "mention.concept_before": _log(offset - start - in_lead[-1]) if in_lead else _log(FAR),
        "nearness.own_before": _log(offset - mentions.own[own - 1] if own else FAR),
        "document.other_concepts": len(_other_concepts(mentions, mentions.hit.folded_title[:100])),
        "mention.by_own_name": own_name.is_in_folded(mentions.folded[before.start : before.end]) if before else -1,
        "heading.other_concepts": len(_other_concepts(mentions, title)),
    }


_concepts_in = lru_cache(maxsize=5000)(Vocabulary.concepts_in)


def _other_concepts(mentions: Mentions, folded: str) -> list[int]:
    """Where each of their names ends."""
    query = mentions.names.query
    found = _concepts_in(query.vocabulary, folded) if query.vocabulary else ()
    return [end for end, concept in found if concept != query.concept]


def _section(mentions: Mentions, place: int) -> Signals:
    """Of the section that follows so many headings."""
    document = mentions.document
    heading = document.headings[place - 1] if place else _NO_HEADING
    title, nearest = (
        mentions.folded[heading.start : heading.end],
        _nearest_naming(mentions, heading.start) if place else None,
    )
    words, share = _heading_fit(mentions.name, title)
    return {
        "heading.names_term": mentions.count(heading.start, heading.end) > 0,
        "heading.names_it_alone": _count(mentions.alone, heading.start, heading.end) > 0,
        "heading.words": words,
        "heading.share": share,
        "heading.nearest_share": _heading_fit(mentions.name, mentions.folded[nearest.start : nearest.end])[1]
        if nearest
        else 0,
    }


def _in_section(listed: Listed, place: int) -> Signals:
    mentions, offset, heading = listed.mentions, listed.formula.offset, listed.heading or _NO_HEADING
    reading, nearest = mentions.hit.reading, _nearest_naming(mentions, offset)
    document, box = mentions.document, mentions.document.box_around(listed.formula)
    end = document.headings[place].start if place < len(document.headings) else len(document.text)
    return {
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


def _nearest_naming(mentions: Mentions, offset: int) -> Heading | None:
    place = bisect_right(mentions.naming_headings, offset, key=attrgetter("start"))
    return mentions.naming_headings[place - 1] if place else None


def _document(mentions: Mentions) -> Signals:
    hit, length, count = mentions.hit, len(mentions.document.text), len(mentions.starts)
    words, share = _heading_fit(mentions.name, hit.folded_title)
    return {
        "document.rank": _log(hit.rank),
        "document.title_words": words,
        "document.title_share": share,
        "document.own_language": hit.reading.is_japanese == mentions.names.every[0].term.is_japanese,
        "document.own_name": mentions.name == mentions.names.every[0],
        "document.foreign_share": len(mentions.foreign) / (count + 1),
        "document.mentions": _log(count),
        "document.density": 1000 * count / (length + 500),
        "document.alone_share": len(mentions.alone) / (count + 1),
        "document.length": _log(length, 10**7),
        "document.display_density": 1000 * len(hit.reading.display_offsets) / (length + 500),
    }


def _in_document(listed: Listed) -> Signals:
    mentions, offset, reading = listed.mentions, listed.formula.offset, listed.mentions.hit.reading
    displays, first = reading.display_offsets, mentions.starts[0] if mentions.starts else 0
    place = bisect_left(displays, offset)
    return {
        "place.displays_in_document": _log(place),
        "place.displays_since_first_mention": _log(_count(displays, first, offset)) if offset > first else -1,
        "place.share_of_mentions_before": mentions.count(0, offset) / (len(mentions.starts) + 1),
        "place.repeats": len(reading.places(listed.key)),
        "place.after_display": _log(offset - displays[place - 1] if place else FAR),
        "nearness.promise": listed.prior,  # the name that trained models know it by
    }


@lru_cache(maxsize=2000)
def _heading_fit(name: Name, folded: str) -> tuple[float, float]:
    """The share of the term's words that a heading holds, and the share of the heading that they make up."""
    return max(_fit(name, part) for part in _BEFORE_SITE_NAME.split(folded[:300]))


def _fit(name: Name, folded: str) -> tuple[float, float]:
    found = [spans[0] for word in name.words if (spans := word.mentions(folded))]
    wording = len(_NOT_WORDING.sub("", folded)) if found else 0
    return len(found) / len(name.words), min(sum(span.end - span.start for span in found) / max(wording, 1), 1)


def _count(offsets: Sequence[int], start: int, end: int) -> int:
    count = bisect_left(offsets, end) - bisect_left(offsets, start)
    return count if count < 50 else 50


def _log(value: float, most: float = FAR) -> float:
    return math.log1p(0 if value < 0 else value if value < most else most)
