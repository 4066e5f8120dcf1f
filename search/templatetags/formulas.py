from functools import lru_cache

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from extraction.rendering import RenderError, to_markup
from search.language.folding import has_cjk

register = template.Library()


@register.simple_tag
@lru_cache(maxsize=500)
def typeset(tex: str, display: bool = True) -> SafeString:
    """A formula that cannot be drawn is shown as its TeX."""
    try:
        return mark_safe(to_markup(tex, display=display))
    except RenderError:
        return format_html("<code>{}</code>", tex)


@register.filter
def language(text: object) -> str:
    """For a lang attribute, which picks the Japanese forms of kanji and a screen reader's voice."""
    return "ja" if has_cjk(str(text)) else "en"
