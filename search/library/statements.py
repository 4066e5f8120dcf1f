"""The places where the library's documents state a formula."""

import re
from collections.abc import Mapping, Sequence

from search.formulas.names import names_at, places_of
from search.formulas.readings import Candidate
from search.language.folding import has_cjk
from search.language.terms import Term
from search.library.hits import load_hits

_INTRODUCES = re.compile(
    r"(?:defined (?:as|by)|given by|states? that|formula|equation|law|theorem|is|:|次式|以下|次の\w+)\W{0,4}$",
    re.IGNORECASE,
)


def load_places(documents: Mapping[str, Sequence[int]]) -> dict[str, list[Candidate]]:
    """The statements of each key in the documents given for it."""
    hits = {
        hit.document_id: hit for hit in load_hits(list(dict.fromkeys(pk for ids in documents.values() for pk in ids)))
    }
    return {
        key: [place for pk in ids if pk in hits for place in places_of(key, hits[pk])] for key, ids in documents.items()
    }


def best_first(places: Sequence[Candidate], term: Term | None = None) -> list[Candidate]:
    """The best place of each document. One whose context holds the term comes before any other."""
    if len(places) < 2:
        return list(places)
    best: dict[int, Candidate] = {}
    in_japanese = term is not None and term.is_japanese

    def worth(place: Candidate) -> tuple[float, float]:
        return is_described_by(place, term) if term else 0, _merit(place, in_japanese)

    for place in sorted(places, key=worth, reverse=True):
        best.setdefault(place.hit.document_id, place)
    return list(best.values())


def is_described_by(place: Candidate, term: Term) -> float:
    """1 if the text around the formula, its heading or the title holds the term; less for some of its words."""
    document, formula = place.hit.reading.document, place.formula
    heading = document.heading_over(formula)
    titles = (place.hit.title, document.text[heading.start : heading.end] if heading else "")
    context = "\n".join((*titles, document.before(formula), document.after(formula)))
    if term.is_in(context):
        return 1.0
    return sum(Term(word).is_in(context) for word in term.words) / (len(term.words) + 1)


def _merit(place: Candidate, in_japanese: bool) -> float:
    document, formula = place.hit.reading.document, place.formula
    box = document.box_around(formula)
    return (
        4 * formula.display
        + 3 * formula.is_sure
        + 2.5 * (has_cjk(document.before(formula, 100)) == in_japanese)
        + 2 * bool(names_at(place))
        + (box is not None and box.kind in ("definition", "theorem"))
        - (box is not None and box.kind in ("exercise", "proof"))
        + bool(_INTRODUCES.search(document.before(formula, 40)))
        + 0.5 * bool(formula.number)
    )
