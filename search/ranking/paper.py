"""The ranker of Yamada and Murakami: four points, each 0 or 1. docs/evaluation.md describes it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import attrgetter

from search.formulas.readings import Candidate, Hit
from search.language.terms import Term
from search.ranking.evidence import Query, Ranked

KEYWORD_WINDOW = 100
POINTS = ("line", "keyword", "svm", "bonus")


def rank(
    query: Query, hits: Sequence[Hit], looks_right: Callable[[Candidate], bool], without: str = ""
) -> Iterator[Ranked]:
    """Every candidate, best first, with ties in engine order. `without` names a point that every formula is given.

    The SVM needs a rendered image, so `looks_right` is asked only when its answer can place the next result.
    """
    with_keyword = _near_any([query.term], hits) or _near_any(_alternative_keywords(query), hits)
    svm_point = cache(lambda candidate: without == "svm" or looks_right(candidate))
    candidates = [list(hit.candidates()) for hit in hits]

    def cheap_points(candidate: Candidate) -> tuple[bool, bool]:
        return without == "line" or candidate.formula.display, without == "keyword" or candidate in with_keyword

    @cache
    def first_with_three_points(place: int) -> Candidate | None:
        full = (candidate for candidate in candidates[place] if all(cheap_points(candidate)) and svm_point(candidate))
        return next(full, None) if without != "bonus" else None

    for place in range(len(hits)):
        if best := first_with_three_points(place):
            yield Ranked(best, len(POINTS), dict.fromkeys(POINTS, 1))
    for score in (3, 2, 1, 0):
        for place, in_document in enumerate(candidates):
            for candidate in in_document:
                line, keyword = cheap_points(candidate)
                needed = score - line - keyword
                if needed in (0, 1) and candidate != first_with_three_points(place) and svm_point(candidate) == needed:
                    yield Ranked(candidate, score, dict(zip(POINTS, (int(line), int(keyword), needed, 0), strict=True)))


def _alternative_keywords(query: Query) -> list[Term]:
    """The snippets' bold words; the term's other names stand in for them, as most sources mark nothing."""
    return [Term(keyword) for keyword in dict.fromkeys(query.marked + query.synonyms)]


def _near_any(keywords: Sequence[Term], hits: Sequence[Hit]) -> set[Candidate]:
    """The candidates with a keyword in the characters before them, earlier formulas counting as their TeX."""
    found = set()
    for hit in hits:
        document, long_enough = hit.reading.document, set(hit.reading.long_enough)
        for mention in (mention for keyword in keywords for mention in keyword.mentions(hit.reading.folded)):
            tex_between = 0
            for index in range(
                bisect_left(document.formulas, mention.end, key=attrgetter("offset")), len(document.formulas)
            ):
                formula = document.formulas[index]
                if formula.offset - mention.start + tex_between > KEYWORD_WINDOW:
                    break
                if index in long_enough and hit.can_show(index):
                    found.add(Candidate(hit, index))
                tex_between += len(formula.delimited) - 1
    return found
