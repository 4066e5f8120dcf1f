"""A search that a command finishes by itself, with no worker running."""

from functools import partial
from typing import Any

from django.conf import settings

from search.language.terms import Term
from search.management.base import progress_bar
from search.searches.jobs import run_search
from search.searches.listings import Listing, progress_of
from search.searches.models import Search
from search.searches.options import Options
from search.searches.reuse import begin_search
from search.searches.search import respond
from search.sources.registry import configured_sources


def search_here(query: str, options: Options, *, refresh: bool = False) -> dict[str, Any]:
    return respond(query, options, starter=partial(_run_here, refresh=refresh))


def _run_here(term: Term, *, refresh: bool, thorough: bool) -> Search:
    search, is_new = begin_search(term, refresh=refresh, thorough=thorough, join_unfinished=False)
    if is_new:
        with progress_bar(0, "documents") as bar:

            def show(listings: list[Listing]) -> None:
                progress = progress_of(listings)
                bar.total = progress.listed
                bar.update(progress.settled - bar.n)

            run_search(search, configured_sources(settings.TERMULA), late_seconds=0, on_progress=show)
    return search
