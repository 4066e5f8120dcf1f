"""Putting what was made in English, or for another reader, into the page's language."""

from django import template

from search.runtime.translation import translated
from search.searches import handbook_results

register = template.Library()
register.filter(translated)
register.filter(handbook_results.in_page_language)
register.filter(handbook_results.role_name)
