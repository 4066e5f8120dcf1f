"""The answer to a search as it stands now."""

import hashlib
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.utils import translation

from search.formulas.readings import Hit
from search.ingest.transcriptions import note_shown
from search.labels.history import fields_of
from search.labels.models import Grade, Label
from search.labels.overrides import amend, unlisted_documents
from search.labels.terms import by_key, own_labels_of
from search.language.framing import without_closing
from search.language.intent import Intent
from search.language.terms import Term
from search.library.access import Audience, visible_documents
from search.library.hits import Stored, hits_of, stored
from search.ranking.evidence import Query, Ranked
from search.ranking.model_set import Models
from search.ranking.rankers import rank
from search.searches.evidence import among, as_meant, listed_documents, query_for
from search.searches.handbook_results import handbook_answers
from search.searches.listings import Listing, Progress, load_listings, progress_of, warnings_of
from search.searches.meanings import with_meanings
from search.searches.models import Search
from search.searches.options import Options
from search.searches.questions import Question, read_question
from search.searches.rankers import active_models
from search.searches.results import results_data, with_corrections
from search.searches.reuse import is_answered
from search.searches.suggestions import correction
from search.sources.handbook import handbook, vocabulary

DOUBTFUL_LIKELIHOOD = 0.6
_NEARLY_THE_FORMULA = 0.7
_COMPARED_WITH_HANDBOOK = 16

Result = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Answer:
    """`hidden` are the results that were taken out for being labelled wrong.

    A formula query has a `formula`, and any other its `intent`.
    """

    options: Options
    results: list[Result]
    hidden: list[Result]
    document_ids: list[int]
    warnings: list[str]
    progress: Progress
    answered: bool
    formula: dict[str, Any] | None = None
    intent: Intent | None = None
    did_you_mean: str | None = None

    @property
    def documents(self) -> int:
        return len(self.document_ids)

    @property
    def doubtful(self) -> bool:
        """The first result is not likely to be right, or there is none."""
        if not self.results:
            return True
        if self.formula:
            return bool(self.results[0]["match"] == "similar" and self.results[0]["score"] < _NEARLY_THE_FORMULA)
        if self.intent and not self.intent.is_sure:
            return True
        return is_unlikely(self.results[0])

    @property
    def understood(self) -> dict[str, Any] | None:
        if not (intent := self.intent):
            return None
        role = intent.role and (intent.role.ja if intent.term.is_japanese and intent.role.ja else intent.role.en)[0]
        concept = intent.concept and intent.concept.id
        return {"term": intent.term.text, "property": role, "how": intent.how, "concept": concept}

    @property
    def senses(self) -> list[dict[str, str]]:
        """Each under a name that leads to it alone."""
        in_japanese = bool(self.intent and self.intent.term.is_japanese)
        return [
            {"name": vocabulary().own_name(each, in_japanese), "about": each.about[in_japanese] or each.about[0]}
            for each in (self.intent.senses if self.intent else ())
        ]

    def as_json(self, query: str) -> dict[str, Any]:
        return {
            "query": query,
            "understood": self.understood,
            "senses": self.senses,
            "did_you_mean": self.did_you_mean,
            "results": self.results,
            "warnings": self.warnings,
            "formula": self.formula,
            "doubtful": self.doubtful,
            "hidden": len(self.hidden),
            "ranker": self.options.ranker,
            "documents": self.documents,
            "unread": [{"url": url, "error": error} for url, error in self.progress.failures.items()],
        }


def is_unlikely(result: Result) -> bool:
    """The ranker doubts it, and no label says that it is right."""
    label, likelihood = result["label"], result["likelihood"]
    is_confirmed = label and label["grade"] == Grade.RIGHT
    return not is_confirmed and likelihood is not None and likelihood < DOUBTFUL_LIKELIHOOD


def answer(search: Search, options: Options, question: Question | None = None) -> Answer:
    """Gather the documents, rank their formulas, and present the best. Only a change in any input ranks again."""
    question = question or read_question(search.term, options.audience)
    answered, listings, within = is_answered(search), load_listings(search), options.documents()
    intent = _settled(question.intent, listings, answered)
    query = query_for(intent, listings, within)
    labels = labels_for(question.typed, intent)
    documents = stored(listed_documents(query, search, listings, within))
    right = (label for some in labels.values() for label in some if label.grade == Grade.RIGHT)
    unlisted = stored(among(unlisted_documents(right, documents), within))
    models, book = active_models(), options.admits_handbook and handbook()
    said = [fields_of(label) for some in labels.values() for label in some]
    inputs = (query, intent.is_sure, _as_ranked(documents, listings), unlisted, options, models.name, said)
    if (ranked := cache.get(key := cache_key(*inputs, book and book.edition))) is None:
        answers = handbook_answers(intent) if book else []
        cache.set(
            key, ranked := _ranked(query, answers, hits_of(documents), hits_of(unlisted), labels, models, options)
        )
    results, hidden = ranked
    note_shown(results)
    warnings, progress = notices_for(options.audience, search, listings, answered)
    ids = [each.document for each in documents]
    found = Answer(options, with_corrections(results), hidden, ids, warnings, progress, answered, intent=intent)
    return replace(found, did_you_mean=_did_you_mean(found, intent))


def labels_for(typed: Term, intent: Intent) -> dict[Term, list[Label]]:
    """By term, the one with the last word last: a concept's other names, the term understood, the words as typed."""
    names = vocabulary().other_names(intent.concept) if intent.concept and not intent.role else ()
    return own_labels_of(
        [term for term in (*map(Term, names), without_closing(intent.phrase), intent.phrase, typed) if term]
    )


def _settled(intent: Intent, listings: list[Listing], answered: bool) -> Intent:
    """A guess stands in for a term once the outside sources have nothing for it either."""
    return intent.guess if intent.guess and answered and not any(each.documents for each in listings) else intent


def _ranked(
    query: Query,
    answers: list[Ranked],
    hits: list[Hit],
    unlisted: list[Hit],
    labels: dict[Term, list[Label]],
    models: Models,
    options: Options,
) -> list[list[Result]]:
    """The results and the hidden ones. The handbook's `answers` lead, unless the site's labels say otherwise."""
    meant = as_meant(query, hits)
    # "Quadratic formula" is no question about "quadratic".
    apart = without_closing(query.term) if meant == query and not query.role else None
    known = {key: label for term, some in labels.items() if term != apart for key, label in by_key(some).items()}
    texs = tuple(each.candidate.formula.tex or "" for each in answers[:1])
    ranking = rank(options.ranker, replace(meant, handbook_formulas=texs), hits, models)
    leading = list(islice(ranking, _COMPARED_WITH_HANDBOOK if answers else 0))
    taken = {each.candidate.key for each in answers}
    in_order = chain(answers, (each for each in chain(leading, ranking) if each.candidate.key not in taken))
    results, hidden = (
        results_data(part, meant.term, hits, leading, query.names)
        for part in amend(in_order, hits + unlisted, known, options.top)
    )
    concept = book.concept(query.concept) if query.concept and answers and (book := handbook()) else None
    with translation.override("ja" if query.term.is_japanese else "en"):  # this is cached for every reader
        explained = [each if each["handbook"] else with_meanings(each, concept, results[1:]) for each in results[:1]]
    return [explained + results[1:], hidden]


def _did_you_mean(found: Answer, intent: Intent) -> str | None:
    """A web engine mends a spelling by itself, so there may be results though none names the term."""
    if intent.how == "spelling":
        return intent.phrase.text
    is_named = any(part.get("marked") for result in found.results for part in result["sentence"])
    may_be_misspelled = found.answered and not (intent.concept and intent.is_sure) and (found.doubtful or not is_named)
    return correction(intent.term, found.options.audience) if may_be_misspelled else None


def notices_for(
    audience: Audience, search: Search, listings: list[Listing], answered: bool
) -> tuple[list[str], Progress]:
    """Where the sources may list a private network, a visitor learns none of their addresses."""
    warnings, progress = warnings_of(search, listings, answered), progress_of(listings)
    if audience > Audience.VISITOR:
        return warnings, progress
    listed = [document for listing in listings for document in listing.document_ids]
    if listed and len(among(listed, visible_documents(audience))) < len(listed):
        warnings.append("Some of the pages found are private. Sign in to search them.")
    return warnings, replace(progress, failures={}) if settings.TERMULA.allowed_networks else progress


def _as_ranked(documents: list[Stored], listings: list[Listing]) -> list[Stored]:
    """The rest of a PDF that was read for this search hardly changes its answer, so all are awaited to rank again."""
    if all(each.is_whole for each in documents):
        return documents
    own = {document for listing in listings for document in listing.document_ids}
    return [each._replace(conversion=0, is_whole=False) if each.document in own else each for each in documents]


def cache_key(*inputs: object) -> str:
    return hashlib.sha256(repr((inputs, settings.TERMULA.samples)).encode()).hexdigest()
