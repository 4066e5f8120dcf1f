"""Meanings for the symbols that a formula's own source leaves unexplained. Each is marked with where it came from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import get_language

from extraction.tex.normal import normal_form
from search.formulas.keys import formula_key
from search.formulas.meanings.symbols import UsedSymbols
from search.language.concepts import Concept
from search.language.folding import has_cjk
from search.language.words import stems, words_of

HANDBOOK, SOURCES = "handbook", "sources"
# A formula is taken to be in a concept's notation if the concept declares this share of its symbols, and two at least.
_SHARE_DECLARED, _FEWEST_DECLARED = 0.3, 2

Meaning = dict[str, Any]


def with_meanings(
    result: dict[str, Any], concept: Concept | None, others: Iterable[Mapping[str, Any]] = ()
) -> dict[str, Any]:
    """`concept` is what the formula is taken to state. `others` are the search's other results, or other statements."""
    if not (result["sure"] and result["tex"]) or result.get("origin") == HANDBOOK:
        return result
    own, used = result.get("meanings", []), UsedSymbols(result["tex"])
    carried = [*(_from_handbook(result, concept, used) if concept else ()), *_from_sources(result, others)]
    chosen: dict[int, Meaning] = {}
    for meaning in (*own, *carried):
        if (place := used.place_of(meaning["symbol"])) is not None:
            chosen.setdefault(place, meaning)
    unplaced = [meaning for meaning in own if meaning not in chosen.values()]
    return result | {"meanings": [*(chosen[place] for place in sorted(chosen)), *unplaced]}


def agreement(meanings: Iterable[Meaning], concept: Concept) -> int:
    """How many of the meanings are like the concept's for the same symbol, less how many are not."""
    declared = {normal_form(symbol.tex): f"{symbol.meaning} {symbol.meaning_ja}" for symbol in concept.symbols}
    pairs = ((each["meaning"], declared[each["symbol"]]) for each in meanings if each["symbol"] in declared)
    return sum(1 if _are_alike(*pair) else -1 for pair in pairs)


def _from_handbook(result: dict[str, Any], concept: Concept, used: UsedSymbols) -> list[Meaning]:
    """Another formula may be in other units, so only the handbook's own formula gets them."""
    own = result.get("meanings", [])
    in_japanese = any(has_cjk(each["meaning"]) for each in own) if own else get_language() == "ja"
    is_stated = formula_key(result["tex"]) in {formula_key(formula.tex) for formula in concept.formulas}
    meanings: list[Meaning] = [
        {
            "symbol": normal_form(symbol.tex),
            "meaning": symbol.meaning_ja if in_japanese and symbol.meaning_ja else symbol.meaning,
            "unit": symbol.unit if is_stated and symbol.unit != "1" else None,
            "source": HANDBOOK,
        }
        for symbol in concept.symbols
        if symbol.meaning
    ]
    if is_stated:
        return meanings
    declared, symbols = len(used.explained(each["symbol"] for each in meanings)), len(used.symbols())
    is_same_notation = declared >= max(_FEWEST_DECLARED, _SHARE_DECLARED * symbols) and agreement(own, concept) >= 0
    return meanings if is_same_notation else []


def _from_sources(result: dict[str, Any], others: Iterable[Mapping[str, Any]]) -> list[Meaning]:
    """One statement of the same formula is enough. Of other formulas, two documents must agree. Most must, in both."""
    key = formula_key(result["tex"])
    said: dict[str, dict[int, tuple[str, bool]]] = defaultdict(dict)
    for other in others:
        for each in other.get("meanings", ()) if other.get("document") else ():
            if not each.get("source"):
                said[each["symbol"]].setdefault(other["document"], (each["meaning"], formula_key(other["tex"]) == key))
    carried = []
    for symbol, by_document in said.items():
        for phrase, is_same_formula in sorted(by_document.values(), key=lambda each: (not each[1], len(each[0]))):
            in_language = [text for text, _ in by_document.values() if has_cjk(text) == has_cjk(phrase)]
            votes = sum(_are_alike(phrase, text) for text in in_language)
            if votes >= (1 if is_same_formula else 2) and 2 * votes > len(in_language):
                carried.append({"symbol": symbol, "meaning": phrase, "source": SOURCES})
                break
    return carried


def _are_alike(one: str, other: str) -> bool:
    return not set(stems(words_of(one))).isdisjoint(stems(words_of(other)))
