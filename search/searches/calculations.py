"""Calculating with a formula that is typed, stored or named by a term. All solving happens in a limited process."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from search.calculation.answers import calculate, calculate_typed
from search.calculation.fields import is_typed, named
from search.calculation.limits import limited
from search.calculation.terms import CalculationError
from search.calculation.worksheets import Worksheet, document_worksheet, handbook_worksheets
from search.language.concepts import Symbol
from search.library.access import Audience
from search.searches.answers import is_unlikely
from search.searches.formula_details import Reference, formula_details, handbook_statements
from search.searches.options import Options
from search.searches.search import QueryError, respond

_KEY = re.compile("[0-9a-f]{20}")


def calculation(
    query: str, given: Mapping[str, str], audience: Audience, search: Callable[[str, Options], dict[str, Any]] = respond
) -> dict[str, Any]:
    """The JSON object for the one open symbol. A stored formula comes with its source. Raises CalculationError."""
    if is_typed(query):
        return asdict(limited(calculate_typed, query, given))
    try:
        is_key = _KEY.fullmatch(query.strip())
        reference = Reference(query.strip()) if is_key else _best_of(search(query, Options(audience=audience)))
    except QueryError as error:
        raise CalculationError(str(error)) from None
    if (formula := formula_details(reference, audience, most_sources=3, with_relatives=False)) is None:
        raise CalculationError(_("There is no formula with this key."))
    try:
        worksheet = _fitting(worksheets(formula), given)
        answer = asdict(limited(calculate, worksheet.equation, given))
    except CalculationError as error:
        raise CalculationError(f"{formula['tex']}: {error}" if formula["sure"] else str(error)) from None
    if worksheet.unexplained:
        assumed = _("%s: taken as numbers, since the source does not say whether they are matrices or operators.")
        answer["notes"].append(assumed % ", ".join(worksheet.unexplained))
    if entry := formula["handbook"]:
        answer["notes"] += filter(None, (entry["when"] and _("Conditions: %s") % entry["when"], entry["note"]))
    source = {"title": entry["name"], "link": formula["formula_page"]} if entry else formula["sources"][0]
    cited = {"tex": formula["tex"], "key": formula["key"], "title": source["title"], "link": source["link"]}
    return answer | {"formula": cited}


def worksheets(formula: dict[str, Any]) -> list[Worksheet]:
    """For a formula's details. Raises CalculationError."""
    if not formula["sure"]:
        raise CalculationError(_("Our reading of this formula is uncertain, so we do not calculate with it."))
    for concept, stated in handbook_statements(formula["key"]):
        if formula["handbook"] and concept.id == formula["handbook"]["concept"]:
            return handbook_worksheets(stated, concept.symbols)
    symbols = [Symbol(each["symbol"], each["meaning"]) for each in formula["meanings"]]
    return [document_worksheet(formula["tex"], symbols)]


def _best_of(found: dict[str, Any]) -> Reference:
    result = next((result for result in found["results"] if result["sure"]), None)
    if result is None:
        raise CalculationError(_("No formula was found for this term. Give its TeX."))
    if found["doubtful"] or is_unlikely(result):
        raise CalculationError(_("No formula that was found is likely to be this term’s. Give its TeX."))
    return Reference.to(result)


def _fitting(choices: list[Worksheet], given: Mapping[str, str]) -> Worksheet:
    """Of a named set of equations, the one that the values leave a single symbol open in."""
    fitting = []
    for worksheet in choices:
        with suppress(CalculationError):
            filled = {named(worksheet.equation, name).text for name, text in given.items() if text.strip()}
            fitting += [worksheet] * (len(worksheet.equation.symbols) - len(filled) == 1)
    if len(fitting) > 1:
        raise CalculationError(_("Several of these equations fit the values. Give the TeX of one."))
    return (fitting or choices)[0]
