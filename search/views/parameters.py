"""What the page and the API share: reading a search's parameters, and getting it under way."""

from typing import Any, TypeVar

from django.http import HttpRequest, QueryDict

from search.language.framing import QueryError
from search.library.access import Audience
from search.ranking.rankers import DEFAULT_RANKER, RANKERS
from search.searches.filters import read_filters
from search.searches.options import MOST_RESULTS, ONLY_CHOICES, SCOPES, Options
from search.searches.results import for_visitors
from search.searches.search import start
from search.views.access import audience

__all__ = ["parse_options", "start", "visible_to"]

Choice = TypeVar("Choice", bound=str)


def options_of(request: HttpRequest) -> Options:
    return parse_options(request.GET, audience(request))


def parse_options(parameters: QueryDict, audience: Audience = Audience.STAFF) -> Options:
    top = parameters.get("top") or "10"
    if not (top.isdecimal() and len(top) < 10 and 1 <= int(top) <= MOST_RESULTS):
        raise QueryError(f"“top” must be a number from 1 to {MOST_RESULTS}.")
    ranker = _choice(parameters, "ranker", RANKERS) or DEFAULT_RANKER
    only, scope = _choice(parameters, "only", ONLY_CHOICES), _choice(parameters, "scope", SCOPES)
    try:
        return Options(ranker, only, int(top), scope, read_filters(parameters, audience), audience)
    except ValueError as error:
        raise QueryError(str(error)) from None


def visible_to(request: HttpRequest, results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return results if request.user.is_staff else [for_visitors(result) for result in results]


def _choice(parameters: QueryDict, name: str, choices: tuple[Choice, ...]) -> Choice | None:
    given = parameters.get(name, "").strip().lower()
    if given and given not in choices:
        raise QueryError(f"“{name}” must be {' or '.join(choices)}.")
    return choices[choices.index(given)] if given else None
