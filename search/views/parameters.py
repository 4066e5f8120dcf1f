"""Reading a request's parameters, for the pages and the API alike."""

from contextlib import suppress
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from search.language.framing import QueryError
from search.ranking.rankers import DEFAULT_RANKER, RANKERS
from search.searches.filters import Filters, read_filters
from search.searches.formula_details import Reference
from search.searches.options import MOST_RESULTS, ONLY_CHOICES, SCOPES, Options
from search.searches.results import for_visitors
from search.views.access import audience

Choice = TypeVar("Choice", bound=str)
NUMBER = forms.IntegerField(min_value=0, max_value=2**63 - 1)
_TOP = forms.IntegerField(min_value=1, max_value=MOST_RESULTS, required=False)


def options_of(request: HttpRequest) -> Options:
    """Raises QueryError."""
    given = request.GET
    try:
        top = _TOP.clean(given.get("top")) or 10
    except forms.ValidationError:
        raise QueryError(_("“top” must be a number from 1 to %d.") % MOST_RESULTS) from None
    ranker = _choice(given, "ranker", RANKERS) or DEFAULT_RANKER
    only, scope = _choice(given, "only", ONLY_CHOICES), _choice(given, "scope", SCOPES)
    return Options(
        ranker,
        only,
        top,
        scope,
        filters_of(request),
        audience(request),
        _choice(given, "literal", ("on", "off")) == "on",
    )


def filters_of(request: HttpRequest) -> Filters:
    try:
        return read_filters(request.GET, audience(request))
    except ValueError as error:
        raise QueryError(str(error)) from None


def number(text: str | None) -> int:
    """An id or a position. What is neither counts as 0, which no row has."""
    with suppress(forms.ValidationError):
        return int(NUMBER.clean(text))
    return 0


def reference_of(key: str, given: QueryDict) -> Reference:
    return Reference(key, number(given.get("document")), number(given.get("index")), given.get("concept", ""))


def way_back(request: HttpRequest, otherwise: str) -> str:
    """The page that a form or a link was on, if it is one of ours, or else the route of that name."""
    address = (request.POST or request.GET).get("next", "")
    is_ours = address.startswith("/") and address.isprintable() and url_has_allowed_host_and_scheme(address, None)
    return address if is_ours else reverse(otherwise)


def visible_to(request: HttpRequest, results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return results if request.user.is_staff else [for_visitors(result) for result in results]


def _choice(given: QueryDict, name: str, choices: tuple[Choice, ...]) -> Choice | None:
    text = given.get(name, "").strip().lower()
    if text and text not in choices:
        raise QueryError(_("“%(name)s” must be %(choices)s.") % {"name": name, "choices": _(" or ").join(choices)})
    return choices[choices.index(text)] if text else None
