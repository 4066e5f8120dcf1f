"""The answer to a formula query."""

from typing import Any

from django.core.cache import cache

from search.formulas.wildcards import preview_tex
from search.labels.overrides import Shown
from search.labels.terms import corrections
from search.language.terms import Term
from search.library.access import Audience, visible_documents
from search.library.formula_search import FormulaMatch, find_formulas, statements_of
from search.library.hits import library_stamp
from search.searches.answers import Answer, cache_key, notices_for
from search.searches.listings import load_listings
from search.searches.models import Search
from search.searches.options import Options
from search.searches.results import names_data, result_data, source_data, with_corrections
from search.searches.reuse import is_answered

_MATCHES_NAMED = 4


def formula_answer(tex: str, search: Search, options: Options) -> Answer:
    """From the library, which by now holds what the search for the query's words has read."""
    answered, listings, term = is_answered(search), load_listings(search), Term(search.term)
    corrected = corrections()
    key = cache_key("formula", tex, term.text, options, options.stamp(), library_stamp(), corrected)
    if (found := cache.get(key)) is None:
        matches = find_formulas(tex, options.documents(), words=term.text, limit=options.top, corrections=corrected)
        documents = list(dict.fromkeys(place.hit.document_id for match in matches for place in match.places))
        found = [match_data(match, term) for match in matches], documents, _names(tex, matches, options.audience)
        cache.set(key, found)
    results, documents, names = found
    warnings, progress = notices_for(options.audience, search, listings, answered)
    formula = {"tex": tex, "words": term.text, "names": names}
    return Answer(options, with_corrections(results), [], documents, warnings, progress, answered, formula)


def match_data(match: FormulaMatch, term: Term) -> dict[str, Any]:
    return {
        **result_data(Shown(match.places[0]), term),
        "score": round(match.score, 4),
        "match": match.kind,
        "names": names_data(match.places),
        "sources": [source_data(place) for place in match.places],
        "document_count": match.document_count,
    }


def _names(tex: str, matches: list[FormulaMatch], audience: Audience) -> list[dict[str, Any]]:
    """What the sources call the formula itself. With other letters it may be another law, as F = ma and V = IR are."""
    within = visible_documents(audience)
    same = [match for match in matches if match.kind == "same" and preview_tex(tex) == tex]
    return names_data([place for match in same[:_MATCHES_NAMED] for place in statements_of(match.key, within)])
