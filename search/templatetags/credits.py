from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from search.sources.credits import credit_parts

register = template.Library()


@register.filter
def with_author_links(credit: str) -> SafeString:
    """Stack Exchange's terms want the links direct, with no nofollow."""
    parts = (
        format_html('<a href="{}" rel="noreferrer">{}</a>', link, text) if link else text
        for text, link in credit_parts(credit)
    )
    return format_html_join("", "{}", ((part,) for part in parts))
