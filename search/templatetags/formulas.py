import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from extraction.rendering import RenderError, to_markup
from search.formulas.wildcards import preview_tex
from search.language.folding import has_cjk
from search.searches.results import MATCH_WORDS
from search.searches.sentences import without_stop
from search.sources.pages import credit_parts

register = template.Library()
# In ems. A wider formula scrolls, since shrinking it to fit would make it too small to read.
_FITS_A_PHONE, _FITS_A_COLUMN = 25, 48
_CROP_MARGINS = 4  # points
_WIDEST_PICTURE = 420  # pixels
# Print of ten or eleven points then comes out about as large as our own type.
_PIXELS_A_POINT, _PIXELS_A_POINT_IN_TEXT = 2.0, 1.45


register.filter("with_wildcards", preview_tex)
register.filter(without_stop)


@register.simple_tag
@lru_cache(maxsize=500)
def typeset(tex: str, display: bool = True) -> SafeString:
    """A formula that cannot be drawn is shown as its TeX. Its spoken form is English, also in a Japanese sentence."""
    try:
        markup = to_markup(tex, display=bool(display))  # a template gives "" for what is missing
    except RenderError:
        return format_html("<code>{}</code>", tex)
    width = float(found[1]) if (found := re.search(r' width="([\d.]+)em"', markup)) else 0
    size = "longer" if width > _FITS_A_COLUMN else "long" if width > _FITS_A_PHONE else "short"
    return format_html('<span class="{}" lang="{}">{}</span>', size, language(tex), mark_safe(markup))


@register.simple_tag
def original(formula: dict[str, Any], display: bool = True) -> SafeString:
    """The formula as its document shows it. A crop's size is given, so that the page holds still while it loads."""
    size = SafeString()
    if formula["bbox"]:
        left, top, right, bottom = formula["bbox"]
        scale = _PIXELS_A_POINT if display else _PIXELS_A_POINT_IN_TEXT
        if formula.get("format") == "picture":  # whose boxes are in pixels, of a screen or of a scan
            scale = min(_WIDEST_PICTURE / max(right - left, 1), 1)
        width, height = (round((side + _CROP_MARGINS) * scale) for side in (right - left, bottom - top))
        size = format_html(' width="{}" height="{}"', width, height)
    image = '<img class="original" src="{}"{} alt="{}" lang="{}" loading="lazy">'
    return format_html(image, formula["original_image"], size, _("A formula as the document shows it"), get_language())


@register.filter
def file_name(url: str) -> str:
    return unquote(url.rpartition("/")[2])


@register.filter
def match_words(kind: str) -> str:
    return MATCH_WORDS[kind]


@register.filter
def language(text: object) -> str:
    """For a lang attribute, which picks the Japanese forms of kanji and a screen reader's voice."""
    return "ja" if has_cjk(str(text)) else "en"


@register.filter
def with_author_links(credit: str) -> SafeString:
    """Stack Exchange's terms want the links direct, with no nofollow."""
    parts = (
        format_html('<a href="{}" rel="noreferrer">{}</a>', link, text) if link else text
        for text, link in credit_parts(credit)
    )
    return format_html_join("", "{}", ((part,) for part in parts))
