"""Subjects, kinds and collections on the pages of other parts."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse

from search.classification.shipped import KINDS, SUBJECTS
from search.collections.store import visible_collections
from search.library.access import audience_of
from search.searches.answers import Answer
from search.searches.filters import facet_counts

register = template.Library()

_FACETS = {"subject": SUBJECTS, "kind": KINDS, "collection": {}}
_SHOWN_AT_ONCE = 3


@dataclass(frozen=True, slots=True)
class Link:
    name: str
    href: str
    is_chosen: bool


@register.simple_tag(takes_context=True)
def facets(context: Context, answer: Answer) -> list[dict[str, Any]]:
    """Those that are in use, or that would narrow the search, by the documents that are classified so far.

    They show no count: a filter searches afresh, and finds other documents than these.
    """
    counts, known = facet_counts(answer.document_ids), collection_names(context)
    counts["collection"] = Counter({name: count for name, count in counts["collection"].items() if name in known})

    def href(field: str, value: str | None) -> str:
        kept = {name: given for name, given in context["request"].GET.items() if name not in (field, "top", "term")}
        return reverse("search", query=kept | ({field: value} if value else {}))

    found = []
    for field, names in _FACETS.items():
        chosen = getattr(answer.options.filters, field)
        narrowing = [value for value, count in counts[field].items() if count < answer.documents]
        values = [chosen] if chosen else sorted(narrowing, key=lambda value: (-counts[field][value], value))
        links = [Link(names.get(each, each), href(field, each), bool(chosen)) for each in values]
        if links:
            shown, rest = links[:_SHOWN_AT_ONCE], links[_SHOWN_AT_ONCE:]
            found.append({"field": field, "links": shown, "rest": rest, "any": chosen and href(field, None)})
    return found


@register.simple_tag
def class_names() -> dict[str, dict[str, str]]:
    return {"subjects": SUBJECTS, "kinds": KINDS}


@register.filter
def subject_name(key: str | None) -> str:
    return SUBJECTS.get(key or "", "No subject")


@register.filter
def kind_name(key: str | None) -> str:
    return KINDS.get(key or "", "No kind")


@register.simple_tag(takes_context=True)
def collection_names(context: Context) -> list[str]:
    return list(visible_collections(audience_of(context["request"].user)).values_list("name", flat=True))
