"""Wikidata: a term's defining formula and its other names."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from search.sources.base import Answer, Hit, Source
from search.sources.client import Request
from search.sources.language import Language, language_of
from search.sources.pages import html_page
from search.sources.replies import FROM_OPEN_WEB, list_at, object_at, text_at, value_at
from search.sources.wikimedia import ActionApi, api_request, can_be_title, is_same_name

_DEFINING_FORMULA = "P2534"
_INSTANCE_OF = "P31"
_DISAMBIGUATION_PAGE = "Q4167410"
_ITEM_ID = re.compile(r"Q[0-9]+")
_MOST_NAMESAKES = 5
_LANGUAGES = ("en", "ja")


class Wikidata(Source):
    name = "wikidata"
    label = "Wikidata"

    def __init__(self, contact: str = "", address: str = "https://www.wikidata.org") -> None:
        self._address = address
        self._api = ActionApi(contact)

    def ask(self, term: str, deadline: float) -> Iterator[Answer]:
        term = " ".join(term.split())
        if not can_be_title(term):
            return
        language = language_of(term)
        # normalize follows Wikipedia's redirects.
        items = self._items(deadline, sites=f"{language}wiki", titles=term, normalize=1)
        for item in items or self._namesakes_with_formulas(term, language, deadline):
            yield parse_item(item, term, self._address)

    def _items(self, deadline: float, **selection: str | int) -> list[dict[str, Any]]:
        return parse_items(self._api.call(items_request(self._address, **selection), deadline, "entities"))

    def _namesakes_with_formulas(self, term: str, language: Language, deadline: float) -> list[dict[str, Any]]:
        """For a term that titles no article. Asking for a formula rules out the films and albums of the same name."""
        found = self._api.call(search_request(self._address, term, language), deadline, "search")
        ids = parse_namesakes(found, term)
        return [item for item in self._items(deadline, ids="|".join(ids)) if _formulas(item)] if ids else []


def items_request(site: str, **selection: str | int) -> Request:
    props = "labels|descriptions|aliases|claims"
    return api_request(site, action="wbgetentities", props=props, languages="|".join(_LANGUAGES), **selection)


def search_request(site: str, term: str, language: Language) -> Request:
    return api_request(site, action="wbsearchentities", search=term, language=language, type="item", limit=10)


def parse_namesakes(data: dict[str, Any], term: str) -> list[str]:
    matches = (match for match in list_at(data, "search") if is_same_name(text_at(match, "match", "text"), term))
    return [text_at(match, "id") for match in matches if _ITEM_ID.fullmatch(text_at(match, "id"))][:_MOST_NAMESAKES]


def parse_items(data: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        item | {"id": item_id, FROM_OPEN_WEB: data.get(FROM_OPEN_WEB, False)}
        for item_id, item in object_at(data, "entities").items()
        if _ITEM_ID.fullmatch(item_id)
        and isinstance(item, dict)
        and _DISAMBIGUATION_PAGE not in (text_at(value, "id") for value in _values(item, _INSTANCE_OF))
    ]


def parse_item(item: dict[str, Any], term: str, site: str) -> Answer:
    languages = (language_of(term), *_LANGUAGES)
    labels = [text_at(item, "labels", language, "value") for language in languages]
    descriptions = [text_at(item, "descriptions", language, "value") for language in languages]
    aliases = [text_at(alias, "value") for language in languages for alias in list_at(item, "aliases", language)]
    label, description = next(filter(None, labels), term), next(filter(None, descriptions), "")
    formulas = _formulas(item)
    hit = Hit(
        f"{site}/wiki/{item['id']}",
        label,
        _page(label, description, formulas),
        credit="Wikidata, CC0",
        is_from_open_web=item[FROM_OPEN_WEB],
    )
    return Answer(
        hits=(hit,) if formulas else (),
        synonyms=tuple(name for name in dict.fromkeys(labels + aliases) if name and name.casefold() != term.casefold()),
        defining_formulas=formulas,
    )


def _values(item: dict[str, Any], property_id: str) -> list[object]:
    claims = [claim for claim in list_at(item, "claims", property_id) if text_at(claim, "rank") != "deprecated"]
    claims.sort(key=lambda claim: text_at(claim, "rank") != "preferred")
    return [value_at(claim, "mainsnak", "datavalue", "value") for claim in claims]


def _formulas(item: dict[str, Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(text_at, _values(item, _DEFINING_FORMULA)))))


def _page(label: str, description: str, formulas: tuple[str, ...]) -> bytes:
    sentence = escape(f"{label}: {description}" if description else label)
    # A script's text cannot be escaped, but a space after "<" changes nothing in TeX and keeps it from being a tag.
    scripts = (re.sub("<(?=[/!])", "< ", tex) for tex in formulas)
    return html_page(
        label, "".join(f'<p>{sentence}</p><script type="math/tex; mode=display">{tex}</script>' for tex in scripts)
    )
