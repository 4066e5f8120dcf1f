"""A search that a command finishes by itself, with no worker running."""

from typing import Any

from django.conf import settings

from search.language.terms import Term
from search.searches.jobs import run_search
from search.searches.models import Search
from search.searches.options import Options
from search.searches.reuse import begin_search
from search.searches.search import respond
from search.sources.registry import configured_sources


def search_here(query: str, options: Options) -> dict[str, Any]:
    return respond(query, options, starter=_run)


def _run(term: Term, *, thorough: bool) -> Search:
    search, is_new = begin_search(term, refresh=False, thorough=thorough, join_unfinished=False)
    if is_new:
        run_search(search, configured_sources(settings.TERMULA), late_seconds=0)
    return search
