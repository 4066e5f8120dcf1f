"""Search by formula: the index proposes, the matcher decides, and documents are loaded for the winners alone."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from extraction.tex.normal import normal_form
from search.formulas.patterns import MOST_OF_A_RESEMBLANCE, Kind, Match, Pattern
from search.formulas.readings import Candidate
from search.language.terms import Term
from search.library.formula_index import shortlist
from search.library.hits import search_library
from search.library.models import DistinctFormula, Document
from search.library.statements import best_first, is_described_by, load_places
from search.library.stating import count_stating, stating_documents

FEWEST_COMPARED = 30
DOCUMENTS_A_MATCH = 3
DOCUMENTS_A_FORMULA = 30
_MORE_IF_SHORT, _MORE_FOR_WILDCARDS = 2, 8
_CHARACTERS_COMPARED = 100  # on average; of long formulas, fewer are compared
_WORDS_LIFT, _ATTESTED_LIFT = 0.15, 0.17
_CLOSE = 0.4


@dataclass(frozen=True, slots=True)
class Scored:
    key: str
    match: Match
    statements: int = 1

    @property
    def score(self) -> float:
        return self.match.score

    @property
    def merit(self) -> float:
        """Of partial matches that score about the same, one that several documents state is the likelier."""
        room = max(MOST_OF_A_RESEMBLANCE - self.score, 0)
        return self.score * (1 + _ATTESTED_LIFT * math.log(self.statements) * room)


@dataclass(frozen=True, slots=True)
class FormulaMatch:
    """`places` has the best statement in each of a few documents, best first; `document_count` counts them all."""

    key: str
    kind: Kind
    score: float
    places: tuple[Candidate, ...]
    document_count: int
    merit: float


class Related(NamedTuple):
    notations: list[FormulaMatch]
    close: list[FormulaMatch]


def find_formulas(
    tex: str, within: QuerySet[Document], *, words: str = "", limit: int = 10, corrections: Mapping[str, str] = {}
) -> list[FormulaMatch]:
    """Best first. A formula whose context holds the `words` moves up, though its score stays.

    A formula whose key is in `corrections` is matched as that TeX.
    """
    term = Term(words)
    ranked = rank_formulas(tex, within, max(FEWEST_COMPARED, 2 * limit))
    if corrections:
        ranked = _corrected(ranked, Pattern(tex), corrections, within)
    if not term.words:
        return _with_places(ranked[:limit], within)
    worded = set(search_library(term, within))
    in_reach = [each for each in ranked if each.merit + _WORDS_LIFT >= ranked[:limit][-1].merit]
    documents = stating_documents([each.key for each in in_reach], within)
    hopeful = [each for each in in_reach[limit:] if not worded.isdisjoint(documents.get(each.key, ()))]
    matches = _with_places([*in_reach[:limit], *hopeful[: 2 * limit]], within, term, worded)
    matches.sort(key=lambda match: -match.merit - _WORDS_LIFT * is_described_by(match.places[0], term))
    return matches[:limit]


def rank_formulas(tex: str, within: QuerySet[Document], compared: int = FEWEST_COMPARED) -> list[Scored]:
    """The matches among the `compared` most promising formulas. Loads no document."""
    pattern = Pattern(tex)
    scored: list[Scored] = []
    # The index knows no single letters, nor whether wildcards agree, so it must propose more for such queries.
    compared *= _MORE_IF_SHORT if pattern.is_short else 1
    proposed = shortlist(pattern, within, compared * (_MORE_FOR_WILDCARDS if pattern.tree.has_wildcard else 1))
    characters_left = _CHARACTERS_COMPARED * len(proposed)
    for key, normal, statements in proposed:
        if match := pattern.match(normal):
            scored.append(Scored(key, match, statements))
        characters_left -= len(normal)
        if len(scored) == compared or (characters_left < 0 and len(scored) >= compared // 2):
            break
    return sorted(scored, key=lambda each: (-each.merit, each.key))


def _corrected(
    ranked: list[Scored], pattern: Pattern, corrections: Mapping[str, str], within: QuerySet[Document]
) -> list[Scored]:
    matches = {key: match for key, tex in corrections.items() if (match := pattern.match(normal_form(tex)))}
    scored = [each for each in ranked if each.key not in corrections] + [
        Scored(key, matches[key], count) for key, count in count_stating(list(matches), within).items()
    ]
    return sorted(scored, key=lambda each: (-each.merit, each.key))


def count_documents(key: str, within: QuerySet[Document]) -> int:
    return len(stating_documents([key], within).get(key, []))


def statements_of(key: str, within: QuerySet[Document], limit: int = DOCUMENTS_A_FORMULA) -> list[Candidate]:
    """The best statement of a formula in each document that has it, best first, for `limit` documents at most."""
    documents = stating_documents([key], within).get(key, [])
    return best_first(load_places({key: documents[:limit]})[key])


def related(key: str, within: QuerySet[Document], limit: int = 5) -> Related:
    """The formula in other notations, and formulas close to it."""
    normal = DistinctFormula.objects.filter(key=key).values_list("normal", flat=True).first()
    if not normal:
        return Related([], [])
    others = [
        each for each in rank_formulas(normal, within, 2 * FEWEST_COMPARED) if each.key != key and each.match.is_akin
    ]
    notations = [each for each in others if each.match.kind in ("same", "renamed")]
    close = [each for each in others if each.match.kind in ("contains", "similar") and each.score >= _CLOSE]
    return Related(_with_places(notations[:limit], within), _with_places(close[:limit], within))


def _with_places(
    ranked: list[Scored], within: QuerySet[Document], term: Term | None = None, preferred: Collection[int] = ()
) -> list[FormulaMatch]:
    documents = stating_documents([each.key for each in ranked], within)
    chosen = {
        key: sorted(ids, key=lambda pk: pk not in preferred)[:DOCUMENTS_A_MATCH] for key, ids in documents.items()
    }
    places = load_places(chosen)
    return [
        FormulaMatch(
            each.key, each.match.kind, each.score, tuple(best_first(found, term)), len(documents[each.key]), each.merit
        )
        for each in ranked
        if (found := places.get(each.key))
    ]
