"""What the sources call a formula. A name that is generic, or that may belong to a neighbour, is left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from extraction import FORMULA_MARK, Document, Formula
from search.language.terms import Term
from search.ranking.evidence import Candidate
from search.similarity import phrases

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
        for name in names_at(candidate):
            key = Term(name).key
            spellings.setdefault(key, Counter())[name] += 1
            documents.setdefault(key, set()).add(candidate.hit.url)
    names = [Name(counts.most_common(1)[0][0], len(documents[key])) for key, counts in spellings.items()]
    return sorted(names, key=lambda name: -name.documents)


def names_at(candidate: Candidate) -> list[str]:
    """From the formula's own sentence, or failing that from the title over it."""
    document, formula = candidate.hit.reading.document, candidate.formula
    if candidate.index not in candidate.hit.reading.places.get(candidate.key, ()):
        return []  # a lone symbol is a name, and has none
    for found in (_in_sentence(document, formula), _in_title(document, formula)):
        if names := [name for name in map(phrases.as_name, found) if name]:
            return list(dict.fromkeys(names))
    return []


def _in_sentence(document: Document, formula: Formula) -> Iterator[str]:
    start, lead = _lead(document, formula)
    following = document.text[formula.offset + 1 : formula.offset + _REACH]
    if phrases.is_statement(formula):
        yield from phrases.named_after(following, stands_alone=formula.display or not phrases.ends_in_relation(lead))
        yield from phrases.named_before(lead)
        if formula.display:
            for span in document.emphases:
                if start <= span.start and span.end <= formula.offset:
                    between = document.text[span.end : formula.offset]
                    yield from [document.text[span.start : span.end]] if phrases.defines(between) else []


def _lead(document: Document, formula: Formula) -> tuple[int, str]:
    """The sentence that leads up to the formula, and where it starts."""
    start = max(formula.offset - _REACH, 0)
    text = document.text[start : formula.offset].rstrip()
    cut = max((match.end() for match in _SENTENCE_END.finditer(text)), default=0)
    return start + cut, text[cut:]


def _in_title(document: Document, formula: Formula) -> Iterator[str]:
    """The title of a box or section names its first display, if that comes soon and the title is a result's."""
    if not formula.display or not phrases.is_statement(formula):
        return
    box, heading = document.box_around(formula), document.heading_over(formula)
    if box and box.kind in ("definition", "theorem"):
        if _displays(document, box.start, box.end) == [formula]:
            yield from phrases.box_title(document.text[box.start : formula.offset])
    elif heading and not box and 0 <= formula.offset - heading.end < _HEADING_REACH:
        title, between = document.text[heading.start : heading.end], document.text[heading.end : formula.offset]
        is_first = not _displays(document, heading.end, formula.offset)
        if is_first and FORMULA_MARK not in title and phrases.names_a_result(title, between):
            yield title


def _displays(document: Document, start: int, end: int) -> list[Formula]:
    return [part for part in document.passage(start, end) if isinstance(part, Formula) and part.display]
