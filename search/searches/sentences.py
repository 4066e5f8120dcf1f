"""The words that lead up to a formula, with the term marked."""

import re
from collections.abc import Iterator

from extraction import FORMULA_MARK, Formula, Span
from search.language.terms import Term
from search.ranking.evidence import Reading

LONGEST_LEAD = 240
LONGEST_TAIL = 120
_SHORTEST_LEAD = 25
_SENTENCE_END = re.compile(r"(?<!\b[A-Za-z])(?<!\b[Ee]q)(?<!\b[Ff]ig)[.!?][)\"”]? +(?![a-z])|[。．！？] *|\n")

Part = dict[str, str | bool]


def sentence_parts(reading: Reading, formula: Formula, term: Term) -> list[Part]:
    """Parts are {"text"}, {"text", "marked"} or {"tex"}. An inline formula is shown inside its whole sentence."""
    document = reading.document
    earliest = max(formula.offset - LONGEST_LEAD, 0)
    end, cut_short = (formula.offset, False) if formula.display else _sentence_end(document.text, formula.offset)
    mentions = [Span(m.start + earliest, m.end + earliest) for m in term.mentions(reading.folded[earliest:end])]
    start, whole = _sentence_start(document.text, earliest, formula.offset, mentions)

    parts: list[Part] = [] if whole else [{"text": "… "}]
    for mention in mentions:
        if mention.start >= start:
            parts += _plain_parts(reading, start, mention.start)
            parts.append({"text": document.text[mention.start : mention.end], "marked": True})
            start = mention.end
    parts += _plain_parts(reading, start, end)
    return [*parts, {"text": " …"}] if cut_short else parts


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


def _plain_parts(reading: Reading, start: int, end: int) -> Iterator[Part]:
    for part in reading.document.passage(start, end):
        if isinstance(part, str):
            yield {"text": part.replace("\n", " ")}
        elif part.tex and part.is_sure and not part.display:
            yield {"tex": part.tex}
        else:
            yield {"text": "[…]"}
