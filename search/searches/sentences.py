"""The words around a formula: the sentence that leads up to it with the term marked, or the whole passage."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from extraction import FORMULA_MARK, Formula, Span
from search.formulas.readings import Candidate, Hit, Reading
from search.language.terms import Term, shared_term
from search.library.addresses import image_address

LONGEST_LEAD = 240
LONGEST_TAIL = 120
PASSAGE_REACH = 360
_MOST_NEIGHBOURS = 1
_SHORTEST_LEAD = 25
_SENTENCE_END = re.compile(
    r"[.!?。．！？\n](?:(?<=[.!?])(?<!\b[A-Za-z].)(?<!\b[Ee]q.)(?<!\b[Ff]ig.)[)\"”]? +(?![a-z])"
    r"|(?<=[。．！？]) *|(?<=\n))"
)
_GAP = r"(?:\s|~|\\[,;:! ]|\\q?quad)"
# The two groups pass over what only looks like a stop: an ellipsis, \right. and \,
_FULL_STOP = re.compile(
    rf"(\\(?:right|[Bb]igg?r?)\s*\.|\.{{2,}})|{_GAP}{{0,8}}(?:[.,;。、，．]|\\text\{{ ?[.,;。、，．] ?\}}){_GAP}{{0,8}}"
    r"(?=(?:\\end\{(?:aligned|gathered)\})?$)|(\\.)"
)

Part = dict[str, Any]


def sentence_parts(reading: Reading, formula: Formula, term: Term, names: Sequence[str] = ()) -> list[Part]:
    """Parts are {"text"}, {"text", "marked"}, {"tex"}, or {"text", "unsure"} with the index of an uncertain reading.

    An inline formula is shown inside its whole sentence.
    """
    document = reading.document
    earliest = max(formula.offset - LONGEST_LEAD, 0)
    end, cut_short = (formula.offset, False) if formula.display else _sentence_end(document.text, formula.offset)
    found = (name.mentions(reading.folded[earliest:end]) for name in (term, *map(shared_term, names)))
    mentions = [Span(m.start + earliest, m.end + earliest) for m in next(filter(None, found), [])]
    start, whole = _sentence_start(document.text, earliest, formula.offset, mentions)

    parts: list[Part] = [] if whole else [{"text": "… "}]
    for mention in mentions:
        if mention.start >= start:
            parts += _plain_parts(reading, start, mention.start)
            parts.append({"text": document.text[mention.start : mention.end], "marked": True})
            start = mention.end
    parts += _plain_parts(reading, start, end)
    return [*parts, {"text": " …"}] if cut_short else parts


def passage_parts(place: Candidate) -> tuple[list[Part], list[Part]]:
    """Whole sentences before and after the formula, within its section. Other displays are shown too."""
    reading, formula = place.hit.reading, place.formula
    document, offset = reading.document, formula.offset
    heading = document.heading_over(formula)
    floor = min(heading.end, offset) if heading else 0
    ceiling = next((each.start for each in document.headings if each.start > offset), len(document.text))
    earlier = [each for each in reading.display_offsets if each < offset][:-_MOST_NEIGHBOURS]
    later = [each for each in reading.display_offsets if each > offset][_MOST_NEIGHBOURS:]
    start = max(floor, offset - PASSAGE_REACH, *(each + 1 for each in earlier[-1:]))
    end = min(ceiling, offset + PASSAGE_REACH, *later[:1])
    opening: list[Part] = []
    closing: list[Part] = []
    if start > floor:
        first = _SENTENCE_END.search(document.text, start, max(offset - _SHORTEST_LEAD, start))
        start, opening = (first.end(), []) if first else (start, [{"text": "… "}])
    if end < ceiling:
        ends = [match.end() for match in _SENTENCE_END.finditer(document.text, offset + _SHORTEST_LEAD, end)]
        end, closing = (ends[-1], []) if ends else (end, [{"text": " …"}])
    before = [*opening, *_plain_parts(reading, start, offset, displays=True)]
    after = [*_plain_parts(reading, offset + 1, end, displays=True), *closing]
    return with_crops(before, place.hit), with_crops(after, place.hit)


def without_stop(tex: str) -> str:
    """A formula that stands alone does not need the comma or full stop of its sentence."""
    return _FULL_STOP.sub(lambda match: match[1] or match[2] or "", tex) or tex


def with_crops(parts: list[Part], hit: Hit) -> list[Part]:
    """An uncertain reading gains the address of its original, where we have one."""

    def cropped(index: int) -> Part:
        bbox = hit.reading.document.formulas[index].bbox
        if not (bbox or hit.reading.table.key(index) in hit.pictures):
            return {}
        return {"original_image": image_address("original", Candidate(hit, index)), "bbox": bbox and list(bbox)}

    return [part | cropped(part["unsure"]) if "unsure" in part else part for part in parts]


def _sentence_start(text: str, earliest: int, offset: int, mentions: list[Span]) -> tuple[int, bool]:
    """Go back over a very short sentence, and to the one that names the term if it is in reach."""
    starts = [0] * (earliest == 0) + [match.end() for match in _SENTENCE_END.finditer(text, earliest, offset)]
    latest = min([offset - _SHORTEST_LEAD, *[mention.start for mention in mentions if mention.start < offset][-1:]])
    if reachable := [start for start in starts if start <= max(latest, 0)]:
        return reachable[-1], True
    return (text.find(" ", earliest, min(earliest + _SHORTEST_LEAD, latest)) + 1 or earliest), False


def _sentence_end(text: str, offset: int) -> tuple[int, bool]:
    limit = offset + LONGEST_TAIL
    if match := _SENTENCE_END.search(text, offset, limit):
        return match.end(), False
    if limit >= len(text):
        return len(text), False
    return max(
        text.rfind(" ", limit - _SHORTEST_LEAD, limit),
        text.rfind(FORMULA_MARK, offset, limit) + 1,
        limit - _SHORTEST_LEAD,
    ), True


def _plain_parts(reading: Reading, start: int, end: int, *, displays: bool = False) -> Iterator[Part]:
    for part in reading.document.passage(start, end):
        if isinstance(part, str):
            # A passage keeps its paragraphs, but for the breaks beside a formula: a display makes its own.
            yield {"text": re.sub(r"\A\n+|\n+\Z" if displays else r"\n", " ", part)}
        elif part.display and not displays:
            yield {"text": "[…]"}
        elif part.tex and part.is_sure:
            yield {"tex": part.tex} | ({"display": True} if part.display else {})
        else:
            index = bisect_left(reading.document.formulas, part.offset, key=attrgetter("offset"))
            yield {"text": "[…]", "unsure": index} | ({"display": True} if part.display else {})
