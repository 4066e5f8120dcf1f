"""The elements that hold a formula: MathML, scripts, the output of renderers, and wrappers that carry TeX."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from selectolax.lexbor import LexborNode

from extraction.html import mathml
from extraction.html.asciimath import read_asciimath
from extraction.html.images import Attributes
from extraction.html.javascript import values_of
from extraction.html.pieces import REBUILT, Found, Piece, Skipped
from extraction.html.rendered.katex import read_katex
from extraction.html.rendered.mathjax import read_mathjax
from extraction.tex.mediawiki import from_mediawiki

_TEX_ATTRIBUTES = (
    "data-tex", "data-latex", "data-original-tex", "data-formula", "data-math", "data-expr", "data-equation",
    "data-equation-content", "data-katex",
)  # fmt: skip
_CARRY_TEX = frozenset(_TEX_ATTRIBUTES)
_TEX_ENCODING = re.compile(r"(?:application/x-|text/)?(?:la)?tex", re.IGNORECASE)
_SWITCHES = ("display", "mode", "data-display", "display-mode", "data-mode", "data-math-style", "env")
_SWITCHED_ON = frozenset({"block", "display", "true", "1", "displaymath"})
_DISPLAY_CLASS = re.compile(r"display(?!-?inline)|(?<!inline-)block|formulaDsp", re.IGNORECASE)
_TEX_TAGS = frozenset({"d-math", "dt-math", "eq", "eqn", "embed-katex", "math-field", "tex-math", "katex-element"})
_RENDERED = frozenset({"MathJax", "MathJax_Display", "MathJax_SVG", "MathJax_SVG_Display", "MathJax_CHTML",
                       "MJXc-display", "MathJax_MathML", "MathJax_PHTML", "mjx-chtml", "mjpage"})  # fmt: skip
_MATHJAX_SOURCES = (
    ("mjx-math[data-latex], [data-mml-node=math][data-latex]", "data-latex"),
    (".mjx-math[aria-label]", "aria-label"),
    ("title[id^=MathJax]", ""),
)
_KATEX = frozenset({"katex", "katex-display"})
_WRAPPERS = frozenset({"mwe-math-element", "ql-formula", "katex-error", "MathJax_Preview"}) | _RENDERED | _KATEX
_UNTYPABLE = "mfrac, msqrt, mroot, mtable"
_STRUCTURES = _UNTYPABLE + ", msup, msub, msubsup, mover, munder, munderover, mmultiscripts"
_TAGS = _TEX_TAGS | {"math", "script", "mjx-container", "svg"}


def may_hold_formula(tag: str, attributes: Attributes, classes: frozenset[str]) -> bool:
    return tag in _TAGS or not _WRAPPERS.isdisjoint(classes) or not _CARRY_TEX.isdisjoint(attributes)


def read_formula(node: LexborNode, tag: str, attributes: Attributes, classes: frozenset[str]) -> Piece | None:
    """What stands for the whole element, or None if it is to be read like any other."""
    try:
        found = _read(node, tag, attributes, classes)
    except mathml.UnreadableMathError as error:
        return Skipped(str(error))
    if isinstance(found, Found) and is_marked_display(attributes):
        found.display = True
    if isinstance(found, Found) and found.tex and found.is_authored and _is_mediawikis(attributes, classes):
        found.tex = from_mediawiki(found.tex)
    return found


def _is_mediawikis(attributes: Attributes, classes: frozenset[str]) -> bool:
    return "mwe-math-element" in classes or "data-mw" in attributes


def is_marked_display(attributes: Attributes) -> bool:
    return (
        not _SWITCHED_ON.isdisjoint(map(attributes.get, _SWITCHES))
        or "block" in attributes
        or bool(_DISPLAY_CLASS.search(attributes.get("class") or ""))
    )


def _read(node: LexborNode, tag: str, attributes: Attributes, classes: frozenset[str]) -> Piece | None:
    if tag == "script":
        return _script(node, (attributes.get("type") or "").lower())
    if tag == "math":
        return _math(node)
    if ("MathJax_Preview" in classes or not _RENDERED.isdisjoint(classes)) and _script_follows(node):
        return ""
    if "katex-error" in classes:
        return Found(node.text())
    tex = attributes.get("data-value") if "ql-formula" in classes else _attribute_tex(attributes)
    if tex and _is_flattened(tex, node) and (math := node.css_first("math")):
        return _math(math)
    if tex:
        # An editor may mark a display by a row end after it.
        stripped = tex.strip().removesuffix("\\\\")
        return Found(stripped, stripped != tex.strip() or bool(node.css_first(".katex-display, [display=true]")))
    if tag in _TEX_TAGS and not node.css_first(".katex, math, img"):
        return Found(node.text(), tag == "eqn" or node.css_first("eqn") is not None)
    if not _KATEX.isdisjoint(classes):
        return _katex(node)
    if "mwe-math-element" in classes:
        math = node.css_first("math")
        return _math(math) if math else None
    if tag == "mjx-container" or not _RENDERED.isdisjoint(classes):
        return _mathjax(node)
    return _drawing(node) if tag == "svg" else None


def _is_flattened(tex: str, node: LexborNode) -> bool:
    """Some clippers give a formula's bare characters as its TeX, which the MathML beside it gives away."""
    if "\\" in tex or len(tex) < 2:
        return False
    return node.css_first(_UNTYPABLE if "^" in tex or "_" in tex or "'" in tex else _STRUCTURES) is not None


def _attribute_tex(attributes: Attributes) -> str:
    tex = next(filter(None, map(attributes.get, _TEX_ATTRIBUTES)), "")
    return "" if tex in ("true", "false", "inline", "display", "block") or tex.startswith(("<math", "=")) else tex


def _script(node: LexborNode, kind: str) -> Piece:
    if kind.startswith("math/tex"):
        return Found(node.text(), "display" in kind)
    if kind.startswith("math/mml"):
        return _markup(node.text())
    if kind.startswith("math/asciimath"):
        return rebuilt(partial(read_asciimath, node.text()), "display" in kind, REBUILT)
    return ""


def _script_follows(node: LexborNode) -> bool:
    """MathJax 2 puts a preview and its output before the script that holds the source."""
    sibling = node.next
    for _ in range(4):
        if sibling is None or (sibling.is_text_node and sibling.text().strip()):
            break
        if sibling.tag == "script":
            return (sibling.attributes.get("type") or "").startswith("math/")
        sibling = sibling.next
    return False


def _math(node: LexborNode) -> Found:
    attributes = node.attributes
    display = is_marked_display(attributes)
    twin = partial(rebuilt, partial(mathml.from_node, node), display)
    for annotation in node.css("annotation"):
        is_of_whole = annotation.parent is not None and _is_only_child(annotation.parent, node)
        if is_of_whole and _TEX_ENCODING.fullmatch(annotation.attributes.get("encoding") or ""):
            tex = annotation.text()
            is_sound = tex.strip() and (tex.isascii() or not _is_flattened(tex, node))
            return Found(tex, display, twin=twin) if is_sound else twin()
    alt = attributes.get("alttext") or ""
    is_tex = "\\" in alt or "ltx_Math" in (attributes.get("class") or "")
    if tex := _attribute_tex(attributes) or (alt if is_tex else "") or _extension_source(attributes):
        return twin() if _is_flattened(tex, node) else Found(tex, display, twin=twin)
    if not any(child.is_element_node for child in node.iter()):
        return Found(node.text(), display)
    return twin()


def _is_only_child(inner: LexborNode, math: LexborNode) -> bool:
    """Whether `inner` is all that `math` holds, so that its annotation is of the whole formula."""
    node = inner
    while node.mem_id != math.mem_id and (parent := node.parent):
        if len(list(islice((child for child in parent.iter() if child.is_element_node), 2))) > 1:
            return False
        node = parent
    return True


def _extension_source(attributes: Attributes) -> str:
    """MediaWiki's parser keeps the source of a <math> tag as JSON."""
    source = attributes.get("data-mw") or ""
    match next(values_of("body", source), None) if '"math"' in source else None:
        case {"extsrc": str(tex)}:
            return tex
    return ""


def _markup(markup: str) -> Found:
    math = mathml.parse(markup)
    return rebuilt(lambda: math, math.get("display") == "block")


def rebuilt(tree: Callable[[], mathml.Element], display: bool, confidence: float = 1.0) -> Found:
    tex, number = mathml.to_tex(tree())
    return Found(tex, display, number, confidence, is_authored=False)


def _katex(node: LexborNode) -> Piece | None:
    if math := node.css_first("math"):
        return _math(math)
    spans = node.css_first(".katex-html")
    if spans is None:
        return None
    found = rebuilt(partial(read_katex, spans), False, REBUILT)
    if label := spans.css_first(".tag"):
        found.number = label.text().strip("()\u200b \n") or None
    return found


def _mathjax(node: LexborNode) -> Piece | None:
    twin = partial(_mathjax_output, node)
    for selector, name in _MATHJAX_SOURCES:
        if holder := node.css_first(selector):
            return Found(holder.attributes.get(name) if name else holder.text(), twin=twin)
    return twin() if node.first_child else ""


def _mathjax_output(node: LexborNode) -> Found:
    if math := node.css_first("math"):
        return _math(math)
    if holder := node.css_first("[data-mathml]"):
        return _markup(holder.attributes["data-mathml"] or "")
    return rebuilt(partial(read_mathjax, node), False, REBUILT)


def _drawing(node: LexborNode) -> Piece:
    is_formula = node.css_first("[data-mml-node=math], title[id^=MathJax]")
    return (_mathjax(node) if is_formula else None) or ""
