"""Where a page leads. Needs no Django: pages are untrusted, so the worker processes run this."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from selectolax.lexbor import LexborNode

from extraction.html.source import parse_page
from search.crawls.scope import read_directives, tidy_url

_LINKS = "a[href], area[href], link[rel~=next][href], frame[src], iframe[src], embed[src], object[data]"
_PDF_OF_A_PAPER = "meta[name=citation_pdf_url][content]"
_PAGE_PARAMETER = re.compile(r"(?:.*[_.-])?(?:page[ds]?|pagina|pg|page_?(?:no|num|number)|offset|start|skip)", re.I)
_PAGE_IN_PATH = re.compile(r"/(?:page|pagina)[/_-]?\d+(?:\.\w+)?/?$", re.I)
_TURNS_THE_PAGE = re.compile(
    r"(?:(?:next|previous|prev|older|newer)(?: (?:page|\d+|posts|entries|results))?|(?:load|show) more"
    r"|próxim[ao](?: página)?|seguinte|anterior|次へ?|前へ?|[次前]のページへ?|[次前]の\d+件)"
)
_ARROWS = "<>‹›«»←→≪≫＜＞ "
_PAGER = re.compile(r"pagina|\bpager\b|paging|page-?numbers", re.I)
_FURNITURE = re.compile(
    r"(?:^|\s)(?:nav(?:bar|igation)?|menu|sidebar|breadcrumbs?|(?:site-)?footer|site-header)(?:\s|$)"
)


@dataclass(frozen=True, slots=True)
class Link:
    """Furniture is what a site repeats around every page: its menus, header and footer."""

    url: str
    is_paging: bool = False
    is_furniture: bool = False
    is_pdf: bool = False


@dataclass(frozen=True, slots=True)
class PageLinks:
    links: tuple[Link, ...] = ()
    may_be_stored: bool = True


def page_links(data: bytes, content_type: str, url: str) -> PageLinks:
    tree = parse_page(data, content_type)
    metas = tree.css("meta[name=robots i], meta[name=termula i]")
    rules = read_directives(_attribute(meta, "content") for meta in metas)
    base = next((tidy_url(_attribute(tag, "href"), url) for tag in tree.css("base[href]")), None) or url
    links = []
    for node in tree.css(f"{_PDF_OF_A_PAPER}, {_LINKS}") if rules.may_follow else []:
        address = next(filter(None, (_attribute(node, name) for name in ("href", "src", "data", "content"))), "")
        target = tidy_url(address, base)
        if target and target != url and "nofollow" not in _attribute(node, "rel").lower():
            links.append(_link(node, target, url))
    return PageLinks(tuple(links), rules.may_store)


def _link(node: LexborNode, target: str, url: str) -> Link:
    text = " ".join((node.text() or _attribute(node, "aria-label")).casefold().split())
    in_pager, in_furniture = _surroundings(node)
    is_pdf = (
        node.tag == "meta"
        or urlsplit(target).path.lower().endswith(".pdf")
        or _attribute(node, "type") == "application/pdf"
        or re.search(r"\bpdf\b", text) is not None
    )
    is_paging = (
        not {"next", "prev", "previous"}.isdisjoint(_attribute(node, "rel").lower().split())
        or _TURNS_THE_PAGE.fullmatch(text.strip(_ARROWS)) is not None
        or _first_page(target) == _first_page(url)
        or in_pager
        or ((text.isdecimal() or (bool(text) and not text.strip(_ARROWS))) and _only_numbers_differ(target, url))
    )
    return Link(target, is_paging and not is_pdf, in_furniture, is_pdf)


def _surroundings(link: LexborNode) -> tuple[bool, bool]:
    """Whether it is in a pager, and whether in the site's furniture."""
    in_pager = in_furniture = in_margin = in_content = False
    node: LexborNode | None = link
    for level in range(100):
        if node is None or node.tag in ("body", "html"):
            break
        names = " ".join(_attribute(node, name) for name in ("class", "id", "role", "aria-label")).lower()
        # Further out, "paginated" describes the whole listing, entries and all.
        in_pager |= level <= 3 and _PAGER.search(names) is not None and len(link.text().strip()) <= 12
        in_furniture |= node.tag in ("nav", "aside") or _FURNITURE.search(names) is not None
        in_margin |= node.tag in ("header", "footer")
        in_content |= node.tag in ("main", "article")  # whose header holds an entry's title
        node = node.parent
    return in_pager, in_furniture or (in_margin and not in_content)


def _first_page(url: str) -> tuple[str, list[tuple[str, str]]]:
    parts = urlsplit(url)
    fields = parse_qsl(parts.query)
    kept = [(name, value) for name, value in fields if not (value.isdecimal() and _PAGE_PARAMETER.fullmatch(name))]
    return _PAGE_IN_PATH.sub("", parts.path).rstrip("/"), sorted(kept)


def _only_numbers_differ(target: str, url: str) -> bool:
    """Also true of list.html and list-2.html, and of /list and /list?p=2."""
    return re.sub(r"(?:[?&]\w+=|[/_-])?\d+|/$", "", target) == re.sub(r"(?:[?&]\w+=|[/_-])?\d+|/$", "", url)


def _attribute(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""
