"""Which of a page's links a crawl follows, and how much depth each costs. No I/O."""

from collections.abc import Iterable
from urllib.parse import parse_qs, urlsplit

from search.crawls.links import Link
from search.crawls.scope import may_be_document

_SORTING = {"sort", "sort_by", "sortby", "order", "orderby", "dir", "rpp", "per_page", "C", "O"}


def steps(links: Iterable[Link], url: str, start: str, *, labelled: bool, depth: int) -> dict[str, int]:
    """Of the page at `url`, which is `depth` links from `start`."""
    costs: dict[str, int] = {}
    for link in links:
        if may_be_document(link.url):
            cost = _labelled_cost(link, start, depth) if labelled else 0 if link.is_paging else 1
            if cost is not None and link.url != url:
                costs[link.url] = min(cost, costs.get(link.url, cost))
    return costs


def _labelled_cost(link: Link, listing: str, depth: int) -> int | None:
    """Only a listing's pages, its entries and their PDFs are of its class: menus and "next entry" lead to others."""
    if link.is_paging:
        return 0 if depth == 0 else None
    if link.is_pdf and depth > 0:  # an entry's download is often in a side bar, as a menu would be
        return 0
    return None if link.is_furniture or _is_another_listing(link.url, listing) else 1


def _is_another_listing(url: str, listing: str) -> bool:
    """One that is above this listing, or is this one in another order or for another class."""
    target, start = urlsplit(url), urlsplit(listing)
    names, own_names = set(parse_qs(target.query.replace(";", "&"))), set(parse_qs(start.query))
    if target.path == start.path:
        return names <= own_names | _SORTING
    return not names and start.path.startswith(target.path.removesuffix("/") + "/")
