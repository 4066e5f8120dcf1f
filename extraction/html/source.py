"""Bytes to a tree, mending first what an HTML parser would lose."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from extraction import limits
from extraction.html.mathml import without_prefixes

# In $a<b$ the parser sees a tag and swallows the text up to the next ">". No real tag has $, \ or < before a value.
_RAW_TEXT_OR_LESS_THAN = re.compile(
    r"""<(?:(script|style)\b(?:[^<]++|<(?!/\1))*+|(?=[A-Za-z][^<>"$\\]*+[$\\<])(?![\w:-]++\s++[\w:@.-]++\s*+=))""",
    re.IGNORECASE,
)
# XHTML may write <script/>, which an HTML parser takes to hold the rest of the page.
_SELF_CLOSED = re.compile(r"<(script|title|style|textarea|iframe|a|i|b|em|span|div)((?:\s[^<>]*+)?)(?<=/)>|<(title)/>")
# Blocks that no other tag closes for their author. In a script, the end tag may be written <\/div>.
_BLOCK_TAG = re.compile(
    r"<(\\?/)?(?:div|section|article|aside|main|nav|header|footer|blockquote|center|details|figure|fieldset"
    r"|address|table|[uod]l|pre)[\s>]",
    re.IGNORECASE,
)


def parse_page(data: bytes, content_type: str) -> LexborHTMLParser:
    markup = html_to_unicode(content_type, data)[1]
    if "<!--[if gte msEquation" in markup:
        from extraction.office.word_html import with_equations  # slow to import

        markup = with_equations(markup)
    markup = without_prefixes(markup)
    if "xhtml" in content_type or markup.lstrip().startswith("<?xml"):
        markup = _SELF_CLOSED.sub(lambda tag: f"{tag[0][:-2]}></{tag[1] or tag[3]}>", markup)
    _check_depth(markup)
    return LexborHTMLParser(_RAW_TEXT_OR_LESS_THAN.sub(lambda match: match[0] if match[1] else "&lt;", markup))


def _check_depth(markup: str) -> None:
    """Before parsing, whose time grows with the square of the depth."""
    if markup.count("<") - markup.count("</") > limits.HTML_DEPTH.most:
        limits.HTML_DEPTH.check(max(accumulate(-1 if end else 1 for end in _BLOCK_TAG.findall(markup)), default=0))
