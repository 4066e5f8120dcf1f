"""What a term is ranked from when no source may be asked."""

from search.language.framing import without_closing
from search.language.terms import Term
from search.ranking.evidence import Hit, Query
from search.searches.gathering import gather
from search.searches.listings import load_listings
from search.searches.models import Search


def term_meant(term: Term) -> Term:
    """As it is ranked: "kinetic energy" for "kinetic energy formula", if its documents bear that out."""
    stored = without_closing(term) and ranking_input(term)
    return stored[0].term if stored else term


def ranking_input(term: Term) -> tuple[Query, list[Hit]] | None:
    """From the term's latest search that stored documents, expired or not, or else from the library.

    A list that its service forbids us to store is never used.
    """
    for search in Search.objects.filter(term_key=term.key, state=Search.State.FINISHED).order_by("-pk"):
        listings = load_listings(search, storable_only=True)
        if any(listing.documents for listing in listings):
            query, hits = gather(search, listings)
            if hits:
                return query, hits
    query, hits = gather(Search(term=term.text, sources="library"), [])
    return (query, hits) if hits else None
