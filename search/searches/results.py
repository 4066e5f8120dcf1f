"""Ranked formulas as plain data, for the page, the API and the command line alike."""

from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from search.language.terms import Term
from search.ranking.evidence import Candidate, Hit, Ranked
from search.searches.sentences import sentence_parts


def result_data(ranked: Ranked, term: Term, hits: Sequence[Hit]) -> dict[str, Any]:
    candidate = ranked.candidate
    formula, reading = candidate.formula, candidate.hit.reading
    elsewhere = [
        Candidate(hit, hit.reading.places[candidate.key][0])
        for hit in hits
        if hit is not candidate.hit and formula.tex and candidate.key in hit.reading.places
    ]
    address = (candidate.hit.document_id, candidate.index)
    return {
        "tex": formula.tex,
        "score": ranked.score,
        **_source_data(candidate),
        "display": formula.display,
        "key": candidate.key,
        "confidence": formula.confidence,
        "before": reading.document.before(formula),
        "sentence": sentence_parts(reading, formula, term),
        "parts": dict(ranked.parts),
        "reasons": list(ranked.reasons),
        "likelihood": ranked.likelihood,
        "png": reverse("measured-image", args=address),
        "original_image": reverse("original-image", args=address) if formula.bbox or not formula.tex else None,
        "sure": formula.tex is not None and formula.is_sure,
        "sources": [_source_data(source) for source in (candidate, *elsewhere)],
    }


def _source_data(candidate: Candidate) -> dict[str, Any]:
    hit, page = candidate.hit, candidate.formula.page
    # A browser will not follow a file:// link from a web page, so a local document is shown by us.
    link = hit.url if hit.is_on_the_web else reverse("document", args=[hit.document_id])
    if page:
        link = f"{link.partition('#')[0]}#page={page}"
    elif not hit.is_on_the_web:
        link += f"#formula-{candidate.index}"
    return {
        "url": hit.url,
        "title": hit.title,
        "page": page,
        "link": link,
        "site": hit.site if hit.is_on_the_web else None,
        "format": hit.reading.document.format,
        "origin": hit.origin,
        "credit": hit.credit,
    }


def without_local_paths(result: dict[str, Any]) -> dict[str, Any]:
    """For visitors who are not staff: a local document's address is that of our page for it."""

    def hidden(source: dict[str, Any]) -> dict[str, Any]:
        return {**source, "url": source["link"].partition("#")[0]} if source["url"].startswith("file:") else source

    return {**hidden(result), "sources": [hidden(source) for source in result["sources"]]}
