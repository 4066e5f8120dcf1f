"""A formula in Typst's notation. Every character that Typst could take for code is escaped."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from search.searches.exports import mathml

_ACCENTS = {
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "macron",
    "\u0307": "dot",
    "\u0308": "dot.double",
    "\u030c": "caron",
    "\u0306": "breve",
    "\u0301": "acute",
    "\u0300": "grave",
    "\u20d7": "arrow",
    mathml.LINE: "overline",
    "⏞": "overbrace",
    "⏟": "underbrace",
}
_OPERATORS = re.compile("(?:arc)?(?:sin|cos|tan)|sinh|cosh|tanh|cot|sec|csc|exp|ln|log|lim|max|min|sup|inf|det|arg|gcd")
_SPECIAL = re.compile(r"""[\\/_^&#$"@'*.:√∛∜]""")


def as_typst(tex: str) -> str:
    """Raises RenderError."""
    root = mathml.parse(tex)
    if len(root) == 1 and root[0].tag == "mtable" and mathml.is_aligned(root[0]):
        return "$ " + " \\\n  ".join(" & ".join(_row(list(cell)) for cell in row) for row in root[0]) + " $"
    return f"$ {_row(list(root), is_argument=False)} $"


def _row(nodes: Sequence[Element], *, is_argument: bool = True) -> str:
    """A bracket with no partner is escaped, and so is a comma that would end an argument."""
    signs = [(base.text or "") if base.tag in mathml.TOKENS else "" for base in map(_base, nodes)]
    paired: set[int] = set()
    opened: list[int] = []
    for place, sign in enumerate(signs):
        if sign in mathml.PAIRS and nodes[place].tag in mathml.TOKENS:
            opened.append(place)
        elif opened and sign == mathml.PAIRS[signs[opened[-1]]]:
            paired |= {opened.pop(), place}
    text, depth = "", 0
    for place, (node, sign) in enumerate(zip(nodes, signs, strict=True)):
        is_bare = place in paired or (sign in (",", ";") and (depth > 0 or not is_argument))
        is_tight = (is_bare and sign not in mathml.PAIRS) or (place - 1 in paired and signs[place - 1] in mathml.PAIRS)
        depth += (place in paired) * (1 if sign in mathml.PAIRS else -1)
        text += " " * (bool(text) and not is_tight) + _written(node, sign if is_bare else "")
    return text or '""'


def _base(node: Element) -> Element:
    return node[0] if node.tag in ("msub", "msup", "msubsup") else node


def _written(node: Element, bare: str = "") -> str:
    if node.tag in mathml.TOKENS:
        return bare or _token(node)
    if node.tag in mathml.ROWS:
        return _group(node)
    if node.tag in mathml.SCRIPTED:
        return _scripted(node, bare)
    match node.tag:
        case "mfrac":
            name = "vec(delim: #none, " if node.get("linethickness") == "0" else "frac("
            return f"{name}{_written(node[0])}, {_written(node[1])})"
        case "msqrt":
            return f"sqrt({_row(list(node))})"
        case "mroot":
            return f"root({_written(node[1])}, {_written(node[0])})"
        case "mtable":
            return f"mat(delim: #none, {'; '.join(', '.join(map(_written, row)) for row in node)})"
        case "menclose":
            return f"cancel({_row(list(node))})" if "strike" in node.get("notation", "") else _row(list(node))
        case "mspace":
            return "quad"
    raise mathml.unknown(node)


def _token(node: Element) -> str:
    text = node.text or ""
    if node.tag != "mtext" and (_OPERATORS.fullmatch(text) or re.fullmatch(r"\d+(?:\.\d+)?", text)):
        return text
    if node.tag == "mtext" or len(text) != 1 or text.isspace():
        return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'
    if _SPECIAL.match(text) or text in f"{mathml.OPENING}{mathml.CLOSING},;":
        return "\\" + text
    return f"upright({text})" if node.get("mathvariant") == "normal" and text.isalpha() else text.replace("−", "-")


def _group(row: Element) -> str:
    ends, parts = mathml.fences(row), mathml.inside(row)
    if len(parts) == 1 and ends == ("(", ")") and parts[0].get("linethickness") == "0":
        return f"binom({_written(parts[0][0])}, {_written(parts[0][1])})"
    if len(parts) == 1 and ends == ("{", "") and parts[0].tag == "mtable":
        return f"cases({', '.join(' & quad '.join(map(_written, line)) for line in parts[0])})"
    return f"lr({_row(list(row))})" if any(ends) and mathml.PAIRS.get(ends[0]) != ends[1] else _row(list(row))


def _scripted(node: Element, bare: str) -> str:
    base, below, above = mathml.scripts(node)
    text = _written(base, bare)
    if (mark := mathml.accent(node)) in _ACCENTS:
        return f"{'underline' if mark == mathml.LINE and above is None else _ACCENTS[mark]}({text})"
    if node.tag.startswith(("munder", "mover")) and text not in mathml.LARGE_OPERATORS:
        text = f"limits({text})"
    elif not (base.tag in mathml.TOKENS or mathml.accent(base) in _ACCENTS or any(mathml.fences(base))):
        corners = (f"{name}: {_written(part)}" for name, part in (("br", below), ("tr", above)) if part is not None)
        return f"attach({text}, {', '.join(corners)})"
    if above is not None and (above.text or "") in ("′", "″", "‴"):
        text, above = text + "'" * ("′″‴".index(above.text or "") + 1), None
    for sign, part in (("_", below), ("^", above)):
        if part is not None:
            script = _written(part)
            text += sign + (script if len(script) == 1 and script.isalnum() else f"({script})")
    return text
