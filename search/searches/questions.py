"""What a query asks for: a term, a formula, or a formula with words."""

from dataclasses import dataclass, replace

from django.db.models import QuerySet

from extraction.builder import clean_text
from search.formulas.problems import LONGEST_QUERY, TexProblem, check_query
from search.formulas.query import parse_query
from search.language.aliases import abbreviates, aliases
from search.language.folding import printable
from search.language.framing import LONGEST_TERM, QueryError, checked_term, unframed
from search.language.intent import Intent, understand
from search.language.terms import Term
from search.library.access import Audience, visible_documents
from search.library.hits import load_hits
from search.library.models import Document
from search.library.names import names_of_documents
from search.library.text_index import count_documents, find_documents
from search.sources.handbook import vocabulary

_LONGEST_TEXT = 2 * LONGEST_QUERY
_QUOTED = 16
_MOST_COUNTED, _DOCUMENTS_FOR_ALIASES = 12, 8


class TexError(QueryError):
    """`position` counts the characters of the query from 0."""

    def __init__(self, query: str, problem: TexProblem) -> None:
        self.position, self.problem = problem.position, problem.message
        self.before, self.culprit = query[: self.position], query[self.position : self.position + 1]
        self.after = query[self.position + 1 :]
        quoted = query[self.position : self.position + _QUOTED].strip()
        super().__init__(f"TeX error at character {self.position + 1}, “{quoted}”: {problem.message}")


@dataclass(frozen=True, slots=True)
class Question:
    """`typed` are the query's words as they are. Beside a formula there may be none."""

    typed: Term
    intent: Intent
    tex: str | None = None

    @property
    def term(self) -> Term:
        """What the sources are asked for, and what new labels are filed under."""
        return self.intent.phrase


def read_question(query: str, audience: Audience = Audience.VISITOR, *, is_literal: bool = False) -> Question:
    """Raises QueryError. The audience's documents may tell what its words mean."""
    if not is_literal and (question := _mentioning_a_formula(query, audience)):
        return question
    words, tex = split_query(query)
    if is_literal:
        return Question(words, Intent(words), tex)
    if tex is None:
        return Question(unframed(words), intent_of(words, audience))
    return Question(words, Intent(unframed(words)), tex)


def _mentioning_a_formula(query: str, audience: Audience) -> Question | None:
    """As "the derivative of tan(x)" does. It is a question in words only if it can be understood as one."""
    if len(query) > LONGEST_TERM or not ((parsed := parse_query(clean_text(query))).tex and parsed.is_mostly_words):
        return None
    intent = intent_of(whole := Term(clean_text(query.replace("$", ""))), audience)
    return Question(whole, intent) if intent.role or (intent.concept and intent.is_sure) else None


def split_query(query: str) -> tuple[Term, str | None]:
    """Its words and its formula. Raises QueryError."""
    if len(query) > _LONGEST_TEXT:
        raise QueryError(f"A query may have at most {_LONGEST_TEXT:,} characters; this one has {len(query):,}.")
    text = printable(query)
    parsed = parse_query(text)
    if parsed.tex is None:
        return checked_term(query), None
    if problem := check_query(parsed):
        raise TexError(text, problem)
    return checked_term(parsed.words) if Term(parsed.words).words else Term(""), parsed.tex


def intent_of(words: Term, audience: Audience) -> Intent:
    within = visible_documents(audience)
    intent = understand(words.text, vocabulary(), lambda term: count_documents(term, within, _MOST_COUNTED))
    if intent.concept is None:
        return replace(intent, aliases=_aliases(intent.term, within))
    if intent.how == "abbreviation" and not intent.role:
        return _as_documents_expand(intent, unframed(words), within)
    return intent


def _as_documents_expand(intent: Intent, short: Term, within: QuerySet[Document]) -> Intent:
    """An abbreviation means what the library says it does, if that is one of its senses or the library has no other."""
    senses = [each for each in (intent.concept, *intent.senses) if each]
    for name in (each for each in _aliases(short, within) if abbreviates(short.text, each)):
        spelled_out = understand(name, vocabulary(), lambda _: _MOST_COUNTED)
        others = tuple(each for each in senses if each != spelled_out.concept)
        if spelled_out.concept and spelled_out.concept in senses:
            return replace(spelled_out, term=Term(spelled_out.concept.en[0]), how="abbreviation", senses=others)
        if not count_documents(intent.term, within, 1):
            # The term stays as typed: a private document's words must not go to outside sources.
            return Intent(short, senses=others, aliases=(name,))
    return intent


def _aliases(term: Term, within: QuerySet[Document]) -> tuple[str, ...]:
    hits = load_hits(find_documents([term], within, _DOCUMENTS_FOR_ALIASES))
    redirects = names_of_documents(hit.document_id for hit in hits)
    titles = [
        hit.title for hit in hits if any(Term(name).key == term.key for name in redirects.get(hit.document_id, ()))
    ]
    return (*titles, *aliases(term, ((hit.reading.document.text, hit.reading.folded) for hit in hits)))
