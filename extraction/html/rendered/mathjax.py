"""MathML from the CHTML or SVG output of MathJax 3 and 4, which names each element after the one it draws."""

import re
import sys
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from extraction.html.mathml.tree import MAX_DEPTH, TOKENS, Element, UnreadableMathError
from extraction.html.rendered.glyphs import BRACKET_PIECES

_NAMES = TOKENS | {
    "math", "mrow", "texatom", "mstyle", "mpadded", "mphantom", "mspace", "mfrac", "msqrt", "mroot", "msub", "msup",
    "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mlabeledtr", "mtd", "menclose", "merror",
    "mmultiscripts", "mfenced", "mglyph",
}  # fmt: skip
_CODE = re.compile(r"\bmjx-c([0-9A-F]{2,5})\b")
_CALLIGRAPHIC = re.compile(r"-B?C\b")
_SHIFT = re.compile(r"translate\(\s*(-?\d*\.?\d+)[, ]+(-?\d*\.?\d+)")
_MAY_REPEAT = frozenset({"2032", "2223", "7C", "2E", "2D", "2212", "2B", "3D", "3C", "3E", "21", "2217", "22C5", "2F"})
# An SVG brace over or under a formula is drawn from these private characters.
_BRACE_TIPS = {"\ue150": "⏞", "\ue152": "⏟"}


def read_mathjax(container: LexborNode) -> Element:
    math = container.css_first("mjx-math, [data-mml-node=math]")
    if math is None:
        raise UnreadableMathError("no source")
    return _element(math, 0)


def _name(node: LexborNode) -> str:
    name = (node.attributes.get("data-mml-node") or (node.tag or "").removeprefix("mjx-")).lower()
    return name if name in _NAMES else ""


def _parts(node: LexborNode) -> Iterator[LexborNode]:
    """The nearest named elements inside, past the boxes that only place them."""
    pending = list(node.iter())[::-1]
    while pending:
        child = pending.pop()
        if not child.is_element_node or child.tag in ("mjx-surd", "mjx-labels") or "data-labels" in child.attributes:
            continue
        # CHTML's munderover has an inner munder that is only a box.
        is_box = node.tag == "mjx-munderover" and child.tag == "mjx-munder" and _parent_tag(child) == "mjx-box"
        if _name(child) and not is_box:
            yield child
        else:
            pending += list(child.iter())[::-1]


def _parent_tag(node: LexborNode) -> str | None:
    return node.parent.tag if node.parent else None


def _element(node: LexborNode, depth: int) -> Element:
    if depth > MAX_DEPTH:
        raise UnreadableMathError("too many levels")
    name = _name(node)
    if name in TOKENS:
        return _token(node, name)
    if name in ("mmultiscripts", "menclose") and not (name == "menclose" and _is_boxed(node)):
        raise UnreadableMathError("an unknown layout")
    is_svg = "data-mml-node" in node.attributes
    parts = (_svg_order if is_svg else _chtml_order)(name, list(_parts(node)))
    attributes = {"notation": "box"} if name == "menclose" else {}
    if name == "mfrac" and not _has_bar(node):
        attributes["linethickness"] = "0"
    elif name == "mtd":
        attributes["columnalign"] = "".join(re.findall(r"text-align: ?(\w+)", node.attributes.get("style") or ""))
    elif name == "mspace":
        attributes["width"] = "".join(re.findall(r"(?<!-)width: ?([\d.]+em)", node.attributes.get("style") or ""))
    children = [_element(part, depth + 1) for part in parts]
    if name == "mroot":
        children = [Element("mrow", children[:-1]), *children[-1:]]
    tag = {"texatom": "mrow", "mlabeledtr": "mtr", "mfenced": "mrow"}.get(name, name)
    return Element(tag, children, attributes=attributes)


def _is_boxed(node: LexborNode) -> bool:
    return any(child.tag == "rect" or "border:" in (child.attributes.get("style") or "") for child in node.iter())


def _has_bar(fraction: LexborNode) -> bool:
    if "data-mml-node" in fraction.attributes:
        return any(child.tag == "rect" for child in fraction.iter())
    return not any("atop" in child.attributes for child in fraction.iter())


def _chtml_order(name: str, parts: list[LexborNode]) -> list[LexborNode]:
    """CHTML lists what is on top first; MathML lists the base, then below, then above."""
    if name == "mroot" or (name == "mover" and parts and _parent_tag(parts[0]) == "mjx-over"):
        return parts[::-1]
    if len(parts) == 3 and name in ("msubsup", "munderover"):
        return [*parts[1:], parts[0]] if _parent_tag(parts[0]) == "mjx-over" else [parts[0], parts[2], parts[1]]
    return parts


def _svg_order(name: str, parts: list[LexborNode]) -> list[LexborNode]:
    if name in ("msubsup", "munderover"):
        return [*parts[:1], *sorted(parts[1:], key=_height)]
    if name in ("msqrt", "mroot"):
        sign = next((part for part in parts if _name(part) == "mo" and set("√⎷") & set(_glyphs(part))), None)
        rest = [part for part in parts if part is not sign]
        # Version 4 draws the sign, the degree and the radicand; version 3 draws them in the reverse order.
        return [*rest[1:], *rest[:1]] if name == "mroot" and parts and parts[0] is sign else rest
    return parts


def _height(node: LexborNode) -> float:
    shift = _SHIFT.search(node.attributes.get("transform") or "")
    return float(shift[2]) if shift else 0.0


def _glyphs(token: LexborNode) -> str:
    if "data-mml-node" in token.attributes:
        drawn = [(glyph.attributes.get("data-c"), glyph.text()) for glyph in token.css("[data-c], text")]
        # A character that the font lacks, such as ″, is drawn as several that each bear its code.
        is_one = _name(token) == "mo" and len(set(drawn)) == 1 and drawn[0][0] not in _MAY_REPEAT
        drawn = drawn[:1] if is_one else drawn
    else:
        glyphs = token.css("mjx-stretchy-v, mjx-stretchy-h") or token.css("mjx-c, mjx-utext")
        drawn = [("".join(_CODE.findall(glyph.attributes.get("class") or "")[:1]), glyph.text()) for glyph in glyphs]
    return "".join(_character(code) if code else text for code, text in drawn)


def _character(code: str) -> str:
    if not re.fullmatch("[0-9A-Fa-f]{1,6}", code) or int(code, 16) > sys.maxunicode:
        raise UnreadableMathError("a character of no known meaning")
    return chr(int(code, 16))


def _token(node: LexborNode, name: str) -> Element:
    text = _glyphs(node)
    is_pieced = node.css_first("svg") is not None or (len(text) > 1 and text[0] in "⎛⎞⎡⎤⎧⎫")
    if name == "mo" and is_pieced:
        whole = BRACKET_PIECES | _BRACE_TIPS | {"→": "→", "←": "←", "⇒": "⇒", "⇐": "⇐"}
        text = next((whole[char] for char in text if char in whole), text[:1])
    if name == "mtext":
        return Element(name, text=text.replace(" ", "\xa0"))
    fonts = " ".join(
        str(each.attributes.get(key)) for each in node.css("mjx-c, use") for key in ("class", "xlink:href")
    )
    variant = "script" if _CALLIGRAPHIC.search(fonts) else "normal" if name == "mi" and len(text) == 1 else ""
    return Element(name, text=text, attributes={"mathvariant": variant})
