"""The options that last from one query to the next."""

from urllib.parse import urlencode

from django import template
from django.template import Context
from django.urls import reverse

register = template.Library()

# A subject or a kind of page narrows one query's results, and would often leave nothing of the next one's.
_LASTING = ("ranker", "only", "scope", "collection")


@register.simple_tag(takes_context=True)
def lasting_options(context: Context) -> dict[str, str]:
    """A page has `options` only once they were found valid."""
    given = context["request"].GET if context.get("options") else {}
    return {name: given[name] for name in _LASTING if given.get(name)}


@register.simple_tag(takes_context=True)
def search_url(context: Context, query: str) -> str:
    return f"{reverse('search')}?{urlencode({'q': query, **lasting_options(context)})}"
