"""A formula in Office Math Markup Language, which Word edits as its own equations."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape, quoteattr

from search.searches.exports import mathml

NAMESPACE = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'

# What else stands in a run is marked as text: LibreOffice would read | as "or", and a name as a keyword of its own.
_N_ARY = frozenset("∑∏∐∫∬∭∮∯∰")
_PLAIN = re.compile(r"[^\W_]|[\d.]+|[-+−±∓=<>≤≥≠≈≡×⋅/,∂∇∞]|sin|cos|tan|exp|ln|log")


def as_omml(tex: str, *, display: bool) -> str:
    """Raises RenderError."""
    body = _row(list(mathml.parse(tex)))
    if display:
        return f"<m:oMathPara {NAMESPACE}><m:oMath>{body}</m:oMath></m:oMathPara>"
    return f"<m:oMath {NAMESPACE}>{body}</m:oMath>"


def _tag(name: str, *parts: str, **properties: str) -> str:
    settings = "".join(f"<m:{key} m:val={quoteattr(value)}/>" for key, value in properties.items())
    return f"<m:{name}>{f'<m:{name}Pr>{settings}</m:{name}Pr>' if settings else ''}{''.join(parts)}</m:{name}>"


def _part(name: str, node: Element | None) -> str:
    return _tag(name, "" if node is None else _row([node]))


def _row(nodes: Sequence[Element]) -> str:
    """A sum or an integral holds what follows it, up to an equals sign. An empty place would be drawn as a box."""
    written: list[list[str]] = [[]]
    for node in reversed(_with_lone_signs_as_text(_with_brackets_paired(nodes))):
        base, below, above = mathml.scripts(node) if node.tag in mathml.SCRIPTED else (node, None, None)
        if base.tag == "mo" and base.text in _N_ARY:
            operand = _tag("e", "".join(reversed(written[-1])) or _run("\u200b"))
            place = "undOvr" if node.tag.startswith(("munder", "mover")) else "subSup"
            hidden = {"subHide": str(int(below is None)), "supHide": str(int(above is None))}
            limits = _part("sub", below), _part("sup", above)
            written[-1] = [_tag("nary", *limits, operand, chr=base.text or "", limLoc=place, **hidden)]
        elif node.text == "=":
            written += [[_written(node)], []]
        else:
            written[-1].append(_written(node))
    return "".join(part for run in reversed(written) for part in reversed(run)) or _run("\u200b")


def _with_brackets_paired(nodes: Sequence[Element]) -> list[Element]:
    """In TeX the power of (a + b)^2 belongs to the last bracket, and in Word to all that the brackets hold."""
    paired: list[Element] = []
    opened: list[int] = []
    for node in nodes:
        base = node[0] if node.tag in ("msub", "msup", "msubsup") else node
        if node.tag == "mo" and node.text in mathml.PAIRS:
            opened.append(len(paired))
        elif opened and base.tag == "mo" and base.text == mathml.PAIRS[paired[opened[-1]].text or ""]:
            (opening, *content), paired = paired[opened[-1] :], paired[: opened.pop()]
            group = Element("mrow")
            group[:] = [_token("mo", opening.text), *content, _token("mo", base.text)]
            scripted = Element(node.tag)
            scripted[:] = [group, *node[1:]]
            node = group if base is node else scripted
        paired.append(node)
    return paired


def _token(tag: str, text: str | None) -> Element:
    token = Element(tag)
    token.text = text
    return token


def _with_lone_signs_as_text(nodes: Sequence[Element]) -> list[Element]:
    """LibreOffice parses an equation's runs, and loses a sign that lacks an operand, as in x^+ or a row's first =."""
    is_sign = [True, *(node.tag == "mo" for node in nodes), True]
    changed = list(nodes)
    for place, node in enumerate(nodes):
        lacks_left = is_sign[place] and node.text not in ("+", "−", "±", "∓")
        if is_sign[place + 1] and (lacks_left or is_sign[place + 2]) and node.text not in _N_ARY:
            changed[place] = _token("mtext", node.text)
    return changed


def _run(text: str, style: str = "") -> str:
    return _tag("r", style and _tag("rPr", style), f'<m:t xml:space="preserve">{escape(text)}</m:t>')


def _written(node: Element) -> str:
    text = node.text or ""
    if node.tag in mathml.ROWS:
        opening, closing = mathml.fences(node)
        content = _row(mathml.inside(node))
        return _tag("d", _tag("e", content), begChr=opening, endChr=closing) if opening or closing else content
    if node.tag in mathml.SCRIPTED:
        return _scripted(node)
    match node.tag:
        case "mtext":
            return _run(text, "<m:nor/>")
        case "mi" | "mn" | "mo" if not _PLAIN.fullmatch(text):
            return _run(text, "<m:nor/>")
        case "mi" | "mn" | "mo":
            is_upright = node.get("mathvariant") == "normal" or (len(text) > 1 and node.tag != "mn")
            return _run(text, '<m:sty m:val="p"/>' * is_upright)
        case "mspace":
            return _run("\u2003")
        case "mfrac":
            kind = "noBar" if node.get("linethickness") == "0" else "bar"
            return _tag("f", _part("num", node[0]), _part("den", node[1]), type=kind)
        case "msqrt":
            return _tag("rad", _tag("deg"), _tag("e", _row(list(node))), degHide="1")
        case "mroot":
            return _tag("rad", _part("deg", node[1]), _part("e", node[0]))
        case "mtable" if mathml.is_aligned(node):
            return _tag("eqArr", *(_tag("e", _row([part for cell in row for part in cell])) for row in node))
        case "mtable":
            width = max(map(len, node), default=0)
            cells = ([*row, *[Element("mtd")] * (width - len(row))] for row in node)
            return _tag("m", *(_tag("mr", *(_part("e", cell) for cell in row)) for row in cells))
        case "menclose":
            struck = dict.fromkeys(("hideTop", "hideBot", "hideLeft", "hideRight", "strikeBLTR"), "1")
            return _tag(
                "borderBox", _tag("e", _row(list(node))), **(struck if "strike" in node.get("notation", "") else {})
            )
    raise mathml.unknown(node)


def _scripted(node: Element) -> str:
    base, below, above = mathml.scripts(node)
    body, mark, side = _part("e", base), mathml.accent(node), "bot" if above is None else "top"
    if mark == mathml.LINE:
        return _tag("bar", body, pos=side)
    if mark in ("⏞", "⏟"):
        return _tag("groupChr", body, chr=mark, pos=side, vertJc="top" if above is None else "bot")
    if mark and above is not None:
        return _tag("acc", body, chr=mark)
    if node.tag.startswith("msu"):
        name = {"msub": "sSub", "msup": "sSup", "msubsup": "sSubSup"}[node.tag]
        return _tag(name, body, *(_part(*each) for each in (("sub", below), ("sup", above)) if each[1] is not None))
    lowered = _row([base]) if below is None else _tag("limLow", body, _part("lim", below))
    return lowered if above is None else _tag("limUpp", _tag("e", lowered), _part("lim", above))
