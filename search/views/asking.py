"""What the page and the API share: reading a search's parameters, and getting it under way."""

from typing import Any, TypeVar

from django.http import HttpRequest, QueryDict

from search import jobs
from search.language.terms import Term
from search.ranking.rankers import DEFAULT_RANKER, RANKERS
from search.searches.answers import MOST_RESULTS, Options
from search.searches.gathering import ONLY_CHOICES
from search.searches.models import Search
from search.searches.results import for_visitors
from search.searches.starting import QueryError, begin_search

Choice = TypeVar("Choice", bound=str)


def parse_options(parameters: QueryDict) -> Options:
    top = parameters.get("top") or "10"
    if not (top.isdecimal() and len(top) < 10 and 1 <= int(top) <= MOST_RESULTS):
        raise QueryError(f"“top” must be a number from 1 to {MOST_RESULTS}.")
    ranker = _choice(parameters, "ranker", RANKERS) or DEFAULT_RANKER
    return Options(ranker, _choice(parameters, "only", ONLY_CHOICES), int(top))


def start(term: Term, *, refresh: bool = False) -> Search:
    search, is_new = begin_search(term, refresh=refresh)
    if is_new:
        jobs.search_job(search.pk)
    return search


def visible_to(request: HttpRequest, results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return results if request.user.is_staff else [for_visitors(result) for result in results]


def _choice(parameters: QueryDict, name: str, choices: tuple[Choice, ...]) -> Choice | None:
    given = parameters.get(name, "").strip().lower()
    if given and given not in choices:
        raise QueryError(f"“{name}” must be {' or '.join(choices)}.")
    return choices[choices.index(given)] if given else None
