"""Content MathML, which says what a formula means, as the presentation MathML that shows it."""

from extraction.html.mathml.symbols import FUNCTIONS
from extraction.html.mathml.tree import Element, UnreadableMathError

_RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
_INFIX = {
    **{name: (sign, _RELATION) for name, sign in {
        "eq": "=", "neq": "≠", "lt": "<", "gt": ">", "leq": "≤", "geq": "≥", "approx": "≈", "equivalent": "≡",
        "in": "∈", "notin": "∉", "subset": "⊆", "prsubset": "⊂", "tendsto": "→", "implies": "⇒",
    }.items()},
    "plus": ("+", _SUM), "minus": ("−", _SUM), "union": ("∪", _SUM), "intersect": ("∩", _SUM), "times": ("", _PRODUCT),
    "compose": ("∘", _PRODUCT), "scalarproduct": ("⋅", _PRODUCT), "vectorproduct": ("×", _PRODUCT),
}  # fmt: skip
_CONSTANTS = {"pi": "π", "exponentiale": "e", "imaginaryi": "i", "infinity": "∞", "emptyset": "∅", "reals": "ℝ"}
_LARGE = {"sum": "∑", "product": "∏", "int": "∫"}
_BRACKETS = {"abs": "||", "floor": "⌊⌋", "ceiling": "⌈⌉"}
_QUALIFIERS = frozenset({"bvar", "lowlimit", "uplimit", "degree", "logbase", "condition", "domainofapplication"})
CONTENT_TAGS = frozenset({"apply", "ci", "cn", *_CONSTANTS})


def presented(element: Element) -> Element:
    return _shown(element)[0]


def _shown(element: Element) -> tuple[Element, int]:
    """The presentation, and how tightly it binds."""
    if element.tag in ("ci", "cn") and element.children:
        return Element("mrow", element.children), _ATOM
    if element.tag in ("ci", "cn") or element.tag in _CONSTANTS:
        text = _CONSTANTS.get(element.tag, element.text.strip())
        return Element("mn" if element.tag == "cn" else "mi", text=text), _SUM if text.startswith("-") else _ATOM
    if element.tag != "apply" or len(element.children) < 2:
        raise UnreadableMathError(f"the element <{element.tag}>")
    head, *rest = element.children
    qualifiers = {child.tag: child for child in rest if child.tag in _QUALIFIERS}
    operands = [child for child in rest if child.tag not in _QUALIFIERS]
    if qualifiers:
        return _qualified(head.tag, qualifiers, operands)
    return _infix(head.tag, operands) if head.tag in _INFIX else _applied(head, operands)


def _sign(text: str) -> Element:
    return Element("mo", text=text)


def _operand(element: Element, least: int) -> Element:
    shown, binding = _shown(element)
    return shown if binding >= least else Element("mfenced", [shown])


def _infix(name: str, operands: list[Element]) -> tuple[Element, int]:
    sign, binding = _INFIX[name]
    row = [_sign(sign)] if len(operands) == 1 else []
    for index, operand in enumerate(operands):
        is_tighter = name == "minus" and (index > 0 or len(operands) == 1)
        shown = _operand(operand, binding + is_tighter)
        first = shown
        while first.children and first.tag in ("mrow", "msup"):
            first = first.children[0]
        row += [_sign(sign or "×" * (first.tag == "mn"))] * (index > 0) + [shown]
    return Element("mrow", row), binding


def _applied(head: Element, operands: list[Element]) -> tuple[Element, int]:
    match head.tag, operands:
        case "divide", [top, bottom]:
            return Element("mfrac", [presented(top), presented(bottom)]), _POWER
        case "power", [base, exponent]:
            return Element("msup", [_operand(base, _ATOM), presented(exponent)]), _POWER
        case "exp", [exponent]:
            return Element("msup", [Element("mi", text="e"), presented(exponent)]), _POWER
        case "root", [radicand]:
            return Element("msqrt", [presented(radicand)]), _POWER
        case "factorial", [number]:
            return Element("mrow", [_operand(number, _ATOM), _sign("!")]), _POWER
        case name, [inner] if name in _BRACKETS:
            return Element("mrow", [_sign(_BRACKETS[name][0]), presented(inner), _sign(_BRACKETS[name][1])]), _ATOM
    function = Element("mi", text=head.tag) if head.tag in FUNCTIONS else presented(head)
    return Element("mrow", [function, Element("mfenced", list(map(presented, operands)))]), _ATOM


def _qualified(name: str, qualifiers: dict[str, Element], operands: list[Element]) -> tuple[Element, int]:
    parts = {tag: Element("mrow", list(map(presented, each.children))) for tag, each in qualifiers.items()}
    if name == "root" and len(operands) == 1 and parts.keys() == {"degree"}:
        return Element("mroot", [presented(operands[0]), parts["degree"]]), _POWER
    if name not in _LARGE or len(operands) != 1 or "bvar" not in parts:
        raise UnreadableMathError(f"the element <{name}>")
    below = parts.get("lowlimit") or parts.get("condition") or parts.get("domainofapplication") or Element("none")
    if name != "int" and "condition" not in parts:
        sign = "=" if "lowlimit" in parts else "∈" if "domainofapplication" in parts else ""
        below = Element("mrow", [parts["bvar"], _sign(sign), below])
    large = Element("munderover", [_sign(_LARGE[name]), below, parts.get("uplimit", Element("none"))])
    differential = [Element("mi", text="d"), parts["bvar"]] if name == "int" else []
    return Element("mrow", [large, _operand(operands[0], _PRODUCT), *differential]), _SUM
