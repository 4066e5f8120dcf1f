"""A formula as one line of Unicode, for a terminal. Brackets stand wherever the layout was needed to read it."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from extraction.rendering import RenderError
from search.searches.exports import mathml

_RAISED = dict(zip("0123456789+−=()niT′″‴*∗†∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀ′″‴**†°", strict=True))
_LOWERED = dict(zip("0123456789+−=()aeijkmnprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₚᵣₛₜₓ", strict=True))
_SIGNS = frozenset("=≈≠≡≤≥<>∼∝≃≅→↦⇒⟹⇔⟺←∈∉⊂⊆≪≫≜≔+−±∓")
_PRODUCTS = frozenset("×⋅∪∩∧∨⊗⊕")
_ONE_THING = re.compile(r"[\d.]+|∞|[^\W\d_][\u0300-\u036f\u20d7]?[₀-ₜᵢⱼᵣ]*[⁰-ⁿ¹²³′]*")


def readable(tex: str) -> str:
    """The TeX itself where there is no plainer way to write it."""
    try:
        return (
            re.sub(r"(?<=[(\[{]) | (?=[)\]},;])", "", re.sub(" +", " ", _row(list(mathml.parse(tex)))))
            .replace("\u2003", "   ")
            .strip()
        )
    except RenderError:
        return tex


def readable_unit(unit: str | None) -> str:
    """m/s² for m/s^2."""
    raised = re.sub(
        r"\^(-?\d+)(?![.\d])", lambda power: "".join(map(_RAISED.__getitem__, power[1].replace("-", "−"))), unit or ""
    )
    return raised.replace("*", "·")


def _row(nodes: Sequence[Element]) -> str:
    text = ""
    before = ["", *(node.text or node.tag for node in nodes)]
    for place, node in enumerate(nodes):
        part, after = _written(node), before[place + 2] if place + 1 < len(nodes) else ""
        is_first = before[place] in _SIGNS | {"", ",", *mathml.OPENING}
        if node.tag == "mfrac" and not (is_first and after in _SIGNS | {"", ",", ".", *mathml.CLOSING}):
            part = f"({part})"
        elif node.tag == "mo" and part in _SIGNS | _PRODUCTS and not (is_first and part in "+−±∓"):
            part = f" {part} "
        elif part in (",", ";"):
            part += " "
        elif _is_word(node):
            part = f" {part}" + " " * (after not in ("(", "["))
        text += part
    return text


def _is_word(node: Element) -> bool:
    if node.tag in mathml.SCRIPTED:
        return _is_word(node[0])
    return node.text in mathml.LARGE_OPERATORS or (node.tag != "mn" and len(node.text or "") > 1)


def _enclosed(node: Element) -> str:
    text = _row([node]).strip()
    return text if _ONE_THING.fullmatch(text) or _is_bracketed(node) else f"({text})"


def _is_bracketed(node: Element) -> bool:
    return all(mathml.fences(node))


def _written(node: Element) -> str:
    if node.tag in mathml.TOKENS:
        return node.text or ""
    if node.tag in mathml.SCRIPTED:
        return _scripted(node)
    if node.tag in mathml.ROWS:
        is_binomial = len(node) == 3 and node[1].get("linethickness") == "0" and mathml.fences(node) == ("(", ")")
        return f"({_enclosed(node[1][0])} choose {_enclosed(node[1][1])})" if is_binomial else _row(list(node))
    match node.tag:
        case "mfrac" if node.get("linethickness") != "0":
            return f"{_enclosed(node[0])}/{_enclosed(node[1])}"
        case "msqrt":
            return f"√({_row(list(node))})"
        case "mroot":
            return f"root({_written(node[0])}, {_written(node[1])})"
        case "mtable" if mathml.is_aligned(node):
            return "; ".join(_row([part for cell in row for part in cell]) for row in node)
        case "mtable":
            return "; ".join(", ".join(_written(cell).strip(" ,") for cell in row) for row in node)
        case "menclose" if node.get("notation") == "box":
            return _row(list(node))
        case "mspace":
            return "\u2003"
    raise mathml.unknown(node)


def _scripted(node: Element) -> str:
    base, below, above = mathml.scripts(node)
    is_whole = base.tag in mathml.TOKENS or mathml.accent(base) or (base.tag == "mrow" and not len(base))
    text = _written(base) if is_whole else _enclosed(base)
    if mark := mathml.accent(node):
        if above is None or len(text) > 1:  # a mark on the last letter alone would say something else
            raise mathml.unknown(node)
        return text + mark
    tail = ""
    for sign, small, part in (("_", _LOWERED, below), ("^", _RAISED, above)):
        if part is None:
            continue
        script = _row([part]).replace(" ", "")
        if set(script) <= small.keys() and not tail:
            text += "".join(map(small.__getitem__, script))
        else:
            is_name = len(script) == 1 or (sign == "_" and script.isalnum())
            text, tail = text + sign + (script if is_name else f"({_row([part]).strip()})"), " "
    return text + tail
