"""Elements whose class says that their text is a formula, with no delimiters to tell so."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from extraction.html.config import Config
from extraction.html.delimited import restored
from extraction.html.elements import is_marked_display
from extraction.html.finishing import whole_span
from extraction.html.images import Attributes
from extraction.html.pieces import Found, Piece, unmarked

_MATH_CLASS = re.compile(
    r"(?:^| )(?:(?:inline|display|block)[-_]?)?(?:math|latex|tex|katex|equation|formula|arithmatex)"
    r"(?:[-_]{0,2}(?:inline|display|block|container|tex|eq))?(?: |$)|(?:language|lang)-(?:math|katex)|wp-katex-eq"
)
_FRAME = re.compile(r"box|alert|admonition|callout|panel|card|frame|border|background|note|message", re.IGNORECASE)
_WORDS = re.compile(r"(?<![\\\w{])[A-Za-z]{3,} [A-Za-z]{3,}|[ぁ-ヿ]")
_DELIMITER = re.compile(r"\$|\\[(\[]")


@lru_cache(maxsize=4096)
def is_math_class(classes: str) -> bool:
    return bool(_MATH_CLASS.search(classes))


def is_framed(attributes: Attributes) -> bool:
    return _names_frame(f"{attributes.get('class')} {attributes.get('style')}")


@lru_cache(maxsize=4096)
def _names_frame(looks: str) -> bool:
    return bool(_FRAME.search(looks))


def read_wrapper(
    node: LexborNode, tag: str, attributes: Attributes, classes: frozenset[str], config: Config
) -> Piece | None:
    """The formula that is the element's whole content, or None if it is to be read like any other."""
    if tag in ("code", "pre") or attributes.get("data-lang") == "math":
        return _code(node, tag, attributes, config)
    if not is_math_class(attributes.get("class") or ""):
        return None
    if any(child.is_element_node and child.tag != "br" for child in node.iter()):
        return None
    tex = unmarked(node.text(separator="\n")).strip()
    display = tag == "div" or is_marked_display(attributes)
    if span := whole_span(tex):
        return restored(span.tex, span.display)
    if len(tex) > 2 and tex[0] == tex[-1] == "$" and "$" not in tex[1:-1]:
        return Found(tex[1:-1], display)
    is_prose = _WORDS.search(tex) and "\\" not in tex
    if not tex or is_prose or (_DELIMITER.search(re.sub(r"\\[\\$]", "", tex)) and r"\text" not in tex):
        return None
    return restored(tex, display) if classes.isdisjoint(("latex", "tex")) or tex.lower() not in classes else None


def _code(node: LexborNode, tag: str, attributes: Attributes, config: Config) -> Piece | None:
    inner = (node.css_first("code") if tag != "code" else None) or node
    names = f"{attributes.get('class') or ''} {inner.attributes.get('class') or ''}"
    languages = (attributes.get("lang"), attributes.get("data-lang"), inner.attributes.get("data-lang"))
    # "latex" or "tex" on code asks for coloured source, not for a formula.
    is_math = "math" in languages or is_math_class(re.sub(r"\b(?:la)?tex\b", "", names) if "tex" in names else names)
    if not (is_math or config.reads_code or "has-jax" in names):
        return None
    tex = unmarked(node.text()).strip()
    if span := whole_span(tex):
        return Found(span.tex, span.display)
    return Found(tex, tag != "code" or is_marked_display(attributes)) if is_math else None
