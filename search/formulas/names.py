"""What the sources call a formula. A name that is generic, or that may belong to a neighbour, is left out."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from extraction import FORMULA_MARK, Document, Formula
from search.formulas import phrases
from search.formulas.readings import Candidate, Hit
from search.language.terms import Term

_MOST_REPEATS = 10
_BLANK = f" \n{FORMULA_MARK}"
_REACH = 200
_HEADING_REACH = 350
_SENTENCE_END = re.compile(r"(?<![A-Z])(?<!\bEq)(?<!\beq)[.!?]\s+(?=\S)|[。．]\s*(?=\S)|\n+(?=\S)")


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    documents: int


def names_of(candidates: Iterable[Candidate]) -> list[Name]:
    """The name that most documents use comes first, in its commonest spelling."""
    spellings: dict[str, Counter[str]] = {}
    documents: dict[str, set[str]] = {}
    for candidate in candidates:
        for name in (name for place in places_of(candidate.key, candidate.hit) for name in names_at(place)):
            key = Term(name).key
            spellings.setdefault(key, Counter())[name] += 1
            documents.setdefault(key, set()).add(candidate.hit.url)
    names = [Name(counts.most_common(1)[0][0], len(documents[key])) for key, counts in spellings.items()]
    return sorted(names, key=lambda name: -name.documents)


def places_of(key: str, hit: Hit) -> list[Candidate]:
    """The first places where a document states a formula."""
    return [Candidate(hit, index) for index in hit.reading.table.find([key])[:_MOST_REPEATS]]


def names_at(candidate: Candidate) -> list[str]:
    """From the formula's own sentence, or failing that from the title over it."""
    document, formula = candidate.hit.reading.document, candidate.formula
    if not phrases.is_statement(formula):
        return []
    for found in (_in_sentence(document, formula), _in_title(document, formula)):
        if names := [name for name in map(phrases.as_name, found) if name]:
            return list(dict.fromkeys(names))
    return []


def _in_sentence(document: Document, formula: Formula) -> Iterator[str]:
    start, lead = _lead(document, formula)
    following = document.text[formula.offset + 1 : formula.offset + _REACH]
    yield from phrases.named_after(following, stands_alone=formula.display or not phrases.only_qualifies(lead))
    # A bare label between two displays may belong to either.
    follows_a_display = bool(_displays(document, start - 3, start + 1))
    yield from (name for name in phrases.named_before(lead) if not follows_a_display or name != lead.strip(_BLANK))
    if formula.display:
        text, last = document.text, bisect_left(document.emphases, formula.offset, key=attrgetter("start"))
        for span in document.emphases[max(last - 1, 0) : last]:
            before, between = text[start : span.start], text[span.end : formula.offset]
            if start <= span.start and span.end <= formula.offset and phrases.is_bold_name(before, between):
                yield text[span.start : span.end]


def _lead(document: Document, formula: Formula) -> tuple[int, str]:
    """The sentence that leads up to the formula, and where it starts."""
    start = max(formula.offset - _REACH, 0)
    text = document.text[start : formula.offset].rstrip()
    cut = max((match.end() for match in _SENTENCE_END.finditer(text)), default=0)
    return start + cut, text[cut:]


def _in_title(document: Document, formula: Formula) -> Iterator[str]:
    """The title of a box or section names its first display, if that comes soon and the title is a result's."""
    if not formula.display:
        return
    box, heading = document.box_around(formula), document.heading_over(formula)
    if box and box.kind in ("definition", "theorem"):
        opening = document.text[box.start : formula.offset]
        if _displays(document, box.start, box.end) == [formula] and not phrases.sets_a_condition(opening):
            yield from phrases.box_title(opening)
    elif heading and not box and 0 <= formula.offset - heading.end < _HEADING_REACH:
        title, between = document.text[heading.start : heading.end], document.text[heading.end : formula.offset]
        is_first = not _displays(document, heading.end, formula.offset)
        if is_first and FORMULA_MARK not in title and phrases.names_a_result(title, between):
            yield title


def _displays(document: Document, start: int, end: int) -> list[Formula]:
    return [part for part in document.passage(start, end) if isinstance(part, Formula) and part.display]
