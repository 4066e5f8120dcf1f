"""From a query as it was typed to its answer. The page, the API and the command line all come this way."""

from typing import Any, Protocol

from search.language.framing import QueryError
from search.language.terms import Term
from search.searches.answers import Answer, answer
from search.searches.formula_answers import formula_answer
from search.searches.jobs import search_job
from search.searches.models import Search
from search.searches.options import Options
from search.searches.questions import Question, read_question
from search.searches.reuse import begin_search, wait_for_answer

__all__ = ["Options", "QueryError", "answer_to", "question_of", "respond", "search_for", "start"]


class Starter(Protocol):
    def __call__(self, term: Term, *, thorough: bool) -> Search: ...


def start(term: Term, *, refresh: bool = False, thorough: bool = False) -> Search:
    """Leaves the work to the job workers."""
    search, is_new = begin_search(term, refresh=refresh, thorough=thorough)
    if is_new:
        search_job(search.pk)
    return search


def respond(query: str, options: Options, *, starter: Starter = start) -> dict[str, Any]:
    """The JSON object for a term or a formula, once its search is answered. Raises QueryError.

    This is the whole of a search: understand the question, have the sources asked and their documents read, then rank.
    """
    question = question_of(query, options)
    search = search_for(question, options, starter)
    wait_for_answer(search)
    return answer_to(question, search, options).as_json(query)


def question_of(query: str, options: Options) -> Question:
    return read_question(query, options.audience, is_literal=options.is_literal)


def search_for(question: Question, options: Options, starter: Starter = start) -> Search:
    """The sources take words alone. A search that asks none of them is finished at once, and is not stored."""
    if question.term.words and options.scope != "library":
        # The published method ranks the formulas of every page, and a formula may stand on any.
        return starter(question.term, thorough=options.ranker == "paper" or question.tex is not None)
    return Search(term=question.term.text, sources="library", state=Search.State.FINISHED)


def answer_to(question: Question, search: Search, options: Options) -> Answer:
    return answer(search, options, question) if question.tex is None else formula_answer(question.tex, search, options)
