"""Wikidata: a term's defining formula and its other names."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from html import escape
from typing import Any

from extraction.tex.mediawiki import from_mediawiki
from search.sources.base import Findings, Link, Passing, Source
from search.sources.client import Request
from search.sources.mediawiki import ADDRESS, ActionApi, api_request
from search.sources.pages import html_page
from search.sources.service import FROM_OPEN_WEB, list_at, object_at, text_at, value_at
from search.sources.wikipedia import Wikipedia, can_be_title, is_same_name
from search.sources.wording import language_of

_DEFINING_FORMULA = "P2534"
_IN_DEFINING_FORMULA = "P7235"
_SYMBOL_REPRESENTS = "P9758"
_INSTANCE_OF = "P31"
_DISAMBIGUATION_PAGE = "Q4167410"
_ITEM_ID = re.compile(r"Q[0-9]+")
_MOST_NAMESAKES = 5
_MOST_IDS = 50
# A name that is the same in many languages is stored once, under mul.
_LANGUAGES = ("mul", "en", "ja")


class Wikidata(Source):
    name = "wikidata"
    label = "Wikidata"

    def __init__(self, contact: str = "", address: str = ADDRESS) -> None:
        self._wikipedia = Wikipedia(contact, address)
        self._site = address.format(site="www.wikidata")
        self._api = ActionApi(contact)

    def ask(self, term: str, deadline: float) -> Iterator[Findings]:
        if can_be_title(term := " ".join(term.split())):
            for item in self._items_about(term, deadline):
                yield parse_item(item, term, self._site, self._meanings(item, term, deadline))

    def _items_about(self, term: str, deadline: float) -> list[dict[str, Any]]:
        """Wikidata's own look-up by title would follow a redirect to a section, and so to a wider subject."""
        article = self._wikipedia.article_about(term, self._wikipedia.search(term, deadline), deadline)
        if _ITEM_ID.fullmatch(item_id := text_at(article.page, "pageprops", "wikibase_item")):
            return self._items([item_id], deadline)
        found = self._api.call(search_request(self._site, term), deadline, "search")
        ids = parse_namesakes(found, term, by_label_only=article.is_section)
        # Asking for a formula rules out the films and albums of the same name.
        return [item for item in self._items(ids, deadline) if _formulas(item)] if ids else []

    def _items(self, ids: list[str], deadline: float) -> list[dict[str, Any]]:
        request = items_request(self._site, ids, "labels|descriptions|aliases|claims")
        return parse_items(self._api.call(request, deadline, "entities"))

    def _meanings(self, item: dict[str, Any], term: str, deadline: float) -> dict[str, str]:
        """What each symbol stands for. The formula is of use without that."""
        if _formulas(item) and (symbols := _symbols(item)):
            with suppress(Passing):
                request = items_request(self._site, sorted(set(symbols.values()))[:_MOST_IDS], "labels")
                entities = object_at(self._api.call(request, deadline, "entities", is_extra=True), "entities")
                labels = {symbol: _texts(entities.get(each), "labels", term) for symbol, each in symbols.items()}
                return {symbol: names[0] for symbol, names in labels.items() if names}
        return {}


def items_request(site: str, ids: list[str], props: str) -> Request:
    return api_request(site, action="wbgetentities", ids="|".join(ids), props=props, languages="|".join(_LANGUAGES))


def search_request(site: str, term: str) -> Request:
    return api_request(site, action="wbsearchentities", search=term, language=language_of(term), type="item", limit=10)


def parse_namesakes(data: dict[str, Any], term: str, *, by_label_only: bool) -> list[str]:
    """An item's aliases often name the sections of its article, which have other formulas."""
    matches = (
        match
        for match in list_at(data, "search")
        if is_same_name(text_at(match, "match", "text"), term)
        and (not by_label_only or text_at(match, "match", "type") == "label")
    )
    return [text_at(match, "id") for match in matches if _ITEM_ID.fullmatch(text_at(match, "id"))][:_MOST_NAMESAKES]


def parse_items(data: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        item | {"id": item_id, FROM_OPEN_WEB: data.get(FROM_OPEN_WEB, False)}
        for item_id, item in object_at(data, "entities").items()
        if _ITEM_ID.fullmatch(item_id)
        and isinstance(item, dict)
        and _DISAMBIGUATION_PAGE not in (text_at(value, "id") for value in _values(item, _INSTANCE_OF))
    ]


def parse_item(item: dict[str, Any], term: str, site: str, meanings: Mapping[str, str]) -> Findings:
    labels, descriptions = _texts(item, "labels", term), _texts(item, "descriptions", term)
    languages = (language_of(term), *_LANGUAGES)
    aliases = [text_at(alias, "value") for language in languages for alias in list_at(item, "aliases", language)]
    label, formulas = next(iter(labels), term), _formulas(item)
    sentence = escape(": ".join([label, *descriptions[:1]]))
    legend = _legend(meanings, language_of(term) == "ja")
    page = html_page(label, "".join(f"<p>{sentence}</p>{_script(tex, '; mode=display')}{legend}" for tex in formulas))
    link = Link(f"{site}/wiki/{item['id']}", label, page, credit="Wikidata, CC0", is_from_open_web=item[FROM_OPEN_WEB])
    return Findings(
        links=(link,) if formulas else (),
        synonyms=tuple(name for name in dict.fromkeys(labels + aliases) if name and name.casefold() != term.casefold()),
        defining_formulas=formulas,
    )


def _texts(item: object, kind: str, term: str) -> list[str]:
    """Those in the term's language come first."""
    return [text for language in (language_of(term), *_LANGUAGES) if (text := text_at(item, kind, language, "value"))]


def _claims(item: dict[str, Any], property_id: str) -> list[object]:
    claims = [claim for claim in list_at(item, "claims", property_id) if text_at(claim, "rank") != "deprecated"]
    return sorted(claims, key=lambda claim: text_at(claim, "rank") != "preferred")


def _values(item: dict[str, Any], property_id: str) -> list[object]:
    return [value_at(claim, "mainsnak", "datavalue", "value") for claim in _claims(item, property_id)]


def _formulas(item: dict[str, Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(from_mediawiki, filter(None, map(text_at, _values(item, _DEFINING_FORMULA))))))


def _symbols(item: dict[str, Any]) -> dict[str, str]:
    """The item that each symbol represents. One that stands for two things, in two formulas, is left out."""
    represented: dict[str, set[str]] = {}
    for claim in _claims(item, _IN_DEFINING_FORMULA):
        symbol = from_mediawiki(text_at(claim, "mainsnak", "datavalue", "value"))
        for qualifier in list_at(claim, "qualifiers", _SYMBOL_REPRESENTS):
            if symbol and _ITEM_ID.fullmatch(item_id := text_at(qualifier, "datavalue", "value", "id")):
                represented.setdefault(symbol, set()).add(item_id)
    return {symbol: min(ids) for symbol, ids in represented.items() if len(ids) == 1}


def _legend(meanings: Mapping[str, str], is_japanese: bool) -> str:
    clauses = [f"{_script(symbol)} {'は' if is_japanese else 'is '}{escape(name)}" for symbol, name in meanings.items()]
    if not clauses:
        return ""
    return f"<p>ここで {'、'.join(clauses)}である。</p>" if is_japanese else f"<p>where {', '.join(clauses)}.</p>"


def _script(tex: str, mode: str = "") -> str:
    # A script's text cannot be escaped, but a space after "<" changes nothing in TeX and keeps it from being a tag.
    return f'<script type="math/tex{mode}">{re.sub("<(?=[/!])", "< ", tex)}</script>'
