"""For a formula's tools: its text for other programs, the reference to it, and where its meanings are from."""

from typing import Any

from django import template
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from extraction.rendering import RenderError
from search.calculation.fields import Field
from search.searches.exports.entries import text_parts
from search.searches.exports.plain import readable_unit
from search.searches.exports.typst import as_typst
from search.searches.formula_details import Reference
from search.searches.sentences import without_stop

register = template.Library()
register.filter(text_parts)
register.filter("unit", readable_unit)


@register.filter
def tex_to_copy(formula: dict[str, Any]) -> str:
    """A guess says so in a comment, which goes wherever the TeX goes."""
    caution = "" if formula["sure"] else f"% {_('An uncertain reading: check it against the source.')}\n"
    return caution + without_stop(formula["tex"])


@register.filter
def typst(tex: str) -> str:
    try:
        return as_typst(tex)
    except RenderError:
        return ""


@register.filter
def reference(result: dict[str, Any]) -> Reference:
    return Reference.to(result)


@register.filter
def carried_from(meanings: list[dict[str, Any]]) -> set[str]:
    return {each["source"] for each in meanings if each.get("source")}


@register.filter
def explained_in(meanings: list[dict[str, Any]]) -> str:
    return next((each["title"] for each in meanings if "title" in each), "")


@register.filter
def meaning(field: Field) -> str:
    return field.meaning_ja if get_language() == "ja" and field.meaning_ja else field.meaning


@register.filter
def check_names(checks: list[str]) -> list[str]:
    names = {
        "model": _("read again by a model"),
        "renders": _("it can be drawn"),
        "identity": _("the sides agree numerically"),
        "moments": _("the distribution gives its stated moments"),
        "dimensions": _("the dimensions agree"),
        "wikidata": _("one of its formulas matches Wikidata"),
    }
    return [names.get(check, check) for check in checks]
