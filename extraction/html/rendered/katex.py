"""MathML from KaTeX's spans. Whatever KaTeX stacks is a `vlist`, whose items are listed from the bottom up."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from extraction.html.mathml.tree import MAX_DEPTH, Element, UnreadableMathError
from extraction.html.rendered.glyphs import BRACKET_PIECES

_UNSEEN = frozenset({"strut", "pstrut", "vlist-s", "nulldelimiter", "arraycolsep", "rule", "tag", "katex-mathml"})
_VARIANTS = {
    "mathnormal": "", "mathdefault": "", "mathit": "", "mathrm": "normal", "mathbf": "bold", "textbf": "bold",
    "boldsymbol": "bold-italic", "mathbb": "double-struck", "mathcal": "script", "mathscr": "script",
    "mathfrak": "fraktur", "mathsf": "sans-serif", "textsf": "sans-serif", "mathtt": "monospace",
    "texttt": "monospace", "textit": "italic",
}  # fmt: skip
# What KaTeX draws as a path is known only by the path's outline.
_PATHS = {
    "^": r"M529 0h5|M1181 0h2", "~": r"M200 55|M344 55|M786 5", "ˇ": r"M529,159|M1181,2",
    "→": r"M377 20|M0 241v40h399891", "←": r"M400000 241H110", "(": r"M863,9", ")": r"M76,0",
    "⌈": r"M403 1759.*v602 h84z", "⌉": r"M347 1759.*v602 h84z", "[": r"M403 1759", "]": r"M347 1759",
    "⌊": r"M319 602.*h263", "⌋": r"M319 602", "‖": r"M145 15.*M367 15", "|": r"M145 15",
}  # fmt: skip
_NEGATION_SLASH = "\ue020"
_PRIVATE_LETTERS = str.maketrans("\ue131\ue237", "ıȷ")
_STRUCK_THROUGH = {"=": "≠", "∈": "∉"}


@dataclass(frozen=True, slots=True)
class _Item:
    node: LexborNode
    rise: float  # of its baseline, in ems


def read_katex(node: LexborNode) -> Element:
    return Element("math", _children(node, None, 0))


def _classes(node: LexborNode) -> list[str]:
    return (node.attributes.get("class") or "").split()


def _ems(node: LexborNode, name: str) -> float:
    length = re.search(rf"(?<![-\w]){name}: ?(-?\d*\.?\d+)em", node.attributes.get("style") or "")
    return float(length[1]) if length else 0.0


def _children(node: LexborNode, variant: str | None, depth: int, *, in_text: bool = False) -> list[Element]:
    if depth > MAX_DEPTH:
        raise UnreadableMathError("too many levels")
    row: list[Element] = []
    for child in node.iter(include_text=True):
        if child.is_text_node:
            row += _tokens(child.text(), _classes(node), variant, in_text=in_text)
        elif "msupsub" in (classes := _classes(child) if child.is_element_node else ["strut"]):
            row = [_scripted(Element("mrow", row), child, depth)]
        elif _UNSEEN.isdisjoint(classes) and "transparent" not in (child.attributes.get("style") or ""):
            own = next((_VARIANTS[name] for name in classes if name in _VARIANTS), variant)
            is_text = "text" in classes or (in_text and own != "")
            row += _element(child, classes, own, depth + 1, in_text=is_text)
    return _negated(row)


def _tokens(text: str, classes: list[str], variant: str | None, *, in_text: bool) -> list[Element]:
    text = text.strip("\n\u200b").translate(_PRIVATE_LETTERS)
    if in_text or "mspace" in classes:
        return [Element("mtext", text=text.replace(" ", "\xa0"), attributes={"mathvariant": variant or ""})]
    if "mop" in classes:
        return [Element("mo", text=text)]
    grows = "true" if "delimsizing" in classes or "delimcenter" in classes else "false"
    style = {"mathvariant": "normal" if variant is None else variant}
    text = text.replace("∣", "∣" if "mrel" in classes else "|")
    return [
        Element("mi" if char.isalnum() else "mo", text=char, attributes=style | {"stretchy": grows})
        for char in text
        if not char.isspace()
    ]


def _negated(row: list[Element]) -> list[Element]:
    """KaTeX draws ≠ as a slash and then the sign."""
    for index in range(len(row) - 2, -1, -1):
        if row[index].symbol == _NEGATION_SLASH and (sign := row[index + 1].symbol):
            row[index : index + 2] = [Element("mo", text=_STRUCK_THROUGH.get(sign, sign + "\u0338"))]
        elif row[index + 1].get("overlaps") and row[index + 1].symbol == "/" and row[index].symbol == "∈":
            row[index : index + 2] = [Element("mo", text="∉")]
    return row


def _element(node: LexborNode, classes: list[str], variant: str | None, depth: int, *, in_text: bool) -> list[Element]:
    if "newline" in classes:
        return [Element("mspace", attributes={"linebreak": "newline"})]
    if "mspace" in classes and not node.text():
        width = _ems(node, "margin-right")  # thinner spaces are KaTeX's own, around operators
        return [Element("mspace", attributes={"width": f"{width}em"})] if width > 0.9 else []
    if "mtable" in classes:
        return [_table(node, depth)]
    if "mult" in classes:
        drawn = next((BRACKET_PIECES[char] for char in node.text() if char in BRACKET_PIECES), "")
        return [Element("mo", text=drawn or _drawn(node))]
    if node.tag == "svg" or "stretchy" in classes:
        raise UnreadableMathError("a drawing")
    stack = next((child for child in node.iter() if "vlist-t" in _classes(child)), None)
    if stack is not None:
        return [_stacked(node, classes, _items(stack), depth)]
    children = _children(node, variant, depth, in_text=in_text)
    if "mop" in classes and len(children) > 1 and all(child.tag == "mi" for child in children):
        return [*children, Element("mo", text="\u2061")]
    if "llap" in classes or "vbox" in classes:
        return [Element("mrow", children, attributes={"overlaps": "true"})]
    return (
        children if len(children) < 2 or "base" in classes or "katex-html" in classes else [Element("mrow", children)]
    )


def _items(stack: LexborNode) -> list[_Item]:
    column = stack.css_first(".vlist")
    items = [(item, item.css_first(".pstrut")) for item in column.iter()] if column else []
    return [_Item(item, -_ems(item, "top") - _ems(strut, "height")) for item, strut in items if strut]


def _content(item: _Item, depth: int) -> Element:
    return Element("mrow", _children(item.node, None, depth + 1))


def _is_a(item: _Item, *names: str) -> bool:
    return any(name in _classes(child) for child in item.node.iter() for name in names)


def _drawn(node: LexborNode) -> str:
    outlines = [path.attributes.get("d") or "" for path in node.css("path")]
    for symbol, pattern in _PATHS.items():
        if len(outlines) == 1 and re.match(pattern, outlines[0], re.DOTALL):
            return symbol
    raise UnreadableMathError("a drawing")


def _scripted(base: Element, scripts: LexborNode, depth: int) -> Element:
    items = _items(scripts)
    tag = "msubsup" if len(items) == 2 else "msup" if items and items[0].rise > 0 else "msub"
    return Element(tag, [base, *(_content(item, depth) for item in items)])


def _stacked(node: LexborNode, classes: list[str], items: list[_Item], depth: int) -> Element:
    if not items:
        raise UnreadableMathError("an unknown layout")
    first, last = items[0], items[-1]
    if "mfrac" in classes:
        bar = {} if len(items) == 3 else {"linethickness": "0"}
        return Element("mfrac", [_content(last, depth), _content(first, depth)], attributes=bar)
    if "sqrt" in classes:
        degree = [_content(item, depth) for child in node.iter() if "root" in _classes(child) for item in _items(child)]
        return Element("mroot" if degree else "msqrt", [_content(first, depth), *degree])
    if "accent" in classes:
        mark = last.node.text().strip() or _drawn(last.node)
        return Element("mover", [_content(first, depth), Element("mo", text=mark)])
    if "overline" in classes or ("mover" in classes and _is_a(last, "stretchy")):
        return Element("mover", [_content(first, depth), Element("mo", text="⏞" if "mover" in classes else "‾")])
    if "underline" in classes or ("munder" in classes and _is_a(first, "stretchy")):
        return Element("munder", [_content(last, depth), Element("mo", text="⏟" if "munder" in classes else "_")])
    if not {"op-limits", "mover", "munder", "x-arrow"}.isdisjoint(classes):
        return _with_limits(items, depth)
    if _is_a(last, "fbox") or _is_a(first, "fbox"):
        inner = first if _is_a(last, "fbox") else last
        return Element("menclose", [_content(inner, depth)], attributes={"notation": "box"})
    if len(items) == 2 and last.node.css_first("line"):
        return Element("menclose", [_content(first, depth)], attributes={"notation": "updiagonalstrike"})
    if len(items) == 1 or all(_is_a(item, "hline", "hdashline") for item in items[1:]):
        return _content(first, depth)
    raise UnreadableMathError("an unknown layout")


def _with_limits(items: list[_Item], depth: int) -> Element:
    base = min(items, key=lambda item: ("svg-align" not in _classes(item.node), abs(item.rise)))
    place = items.index(base)
    tag = "m" + "under" * (place > 0) + "over" * (place < len(items) - 1)
    core = (
        Element("mo", text=_drawn(base.node))
        if "svg-align" in _classes(base.node) and base.node.css_first(".hide-tail")
        else _content(base, depth)
    )
    return core if tag == "m" else Element(tag, [core, *(_content(item, depth) for item in items if item is not base)])


def _table(node: LexborNode, depth: int) -> Element:
    columns: list[dict[float, Element]] = []
    alignments: list[str] = []
    lines: list[str] = []
    for child in node.iter():
        classes = _classes(child)
        if alignment := next((name[-1] for name in classes if name.startswith("col-align-")), ""):
            columns.append({round(item.rise, 2): _content(item, depth) for item in _items(child)})
            alignments.append(alignment)
            lines.append("none")
        elif "vertical-separator" in classes and lines:
            lines[-1] = "solid"
    rises = sorted({rise for column in columns for rise in column}, reverse=True)
    rows = [Element("mtr", [column.get(rise, Element("mtd")) for column in columns]) for rise in rises]
    return Element("mtable", rows, attributes={"columnalign": " ".join(alignments), "columnlines": " ".join(lines)})
