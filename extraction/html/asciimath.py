"""AsciiMath to MathML."""

import re

from extraction.html.mathml.symbols import FUNCTIONS, GREEK
from extraction.html.mathml.tree import MAX_DEPTH, Element, UnreadableMathError

# Each entry is a character followed by the way it is typed.
_TYPED = r"""
    ⋅* ∗** ⋆*** /// ×xx ÷-: ∘@ ⊕o+ ⊗ox ⊙o. ∑sum ∏prod ∧^^ ⋀^^^ ∨vv ⋁vvv ∩nn ⋂nnn ∪uu ⋃uuu ∫int ∮oint ∂del
    ∂partial ∇grad ∇nabla ±+- ∓-+ ∅O/ ∞oo ∞infty ℵaleph ∴:. ∵:' …... …ldots ⋯cdots ⋮vdots ⋱ddots ∠/_ ⌊|__ ⌋__|
    ⌈|~ ⌉~| ℂCC ℕNN ℚQQ ℝRR ℤZZ ≠!= ≠ne <lt >gt ≤<= ≤le ≥>= ≥ge ≺-< ≻>- ∈in ∉!in ⊂sub ⊃sup ⊆sube ⊇supe ≡-=
    ≡equiv ≅~= ≈~~ ≈approx ∼~ ∝prop ¬not ⇒=> ⇔<=> ⇔iff ∀AA ∃EE ⊥_|_ ⊤TT ⊢|-- ⊨|== ↑uarr ↓darr →rarr →-> →to ↦|->
    ←larr ↔harr ⇒rArr ⇐lArr ⇔hArr ×times ⋅cdot ÷div ±pm ℏhbar ϕphi εepsilon εepsi
"""
_SYMBOLS = {name[1:]: char for char, name in GREEK.items() if name[0] == "\\"} | {
    entry[1:]: entry[0] for entry in _TYPED.split()
}
_OPENING = {"(": "(", "[": "[", "{": "{", "(:": "⟨", "<<": "⟨", "{:": ""}
_CLOSING = {")": ")", "]": "]", "}": "}", ":)": "⟩", ">>": "⟩", ":}": ""}
_ACCENTS = {"hat": "^", "bar": "¯", "overline": "‾", "vec": "→", "dot": "˙", "ddot": "¨", "tilde": "~", "obrace": "⏞"}
_FONTS = {"bb": "bold", "bbb": "double-struck", "cc": "script", "tt": "monospace", "fr": "fraktur", "sf": "sans-serif"}
_PAIRS = {"abs": "||", "norm": "‖‖", "floor": "⌊⌋", "ceil": "⌈⌉"}
_BINARY = {"frac": "mfrac", "root": "mroot", "stackrel": "mover", "overset": "mover", "underset": "munder"}
_WORDS = frozenset({"and", "or", "if", "mod"})
_NAMES = (
    *_SYMBOLS, *_OPENING, *_CLOSING, *_ACCENTS, *_FONTS, *_PAIRS, *_BINARY, *FUNCTIONS, *_WORDS, "sqrt", "quad", "ul",
)  # fmt: skip
_TOKEN = re.compile(
    "|".join(
        (r'"[^"]*"|text\([^)]*\)|\d+(?:\.\d+)?', *map(re.escape, sorted(_NAMES, key=len, reverse=True)), r"[^\s\\]")
    )
)


def read_asciimath(source: str) -> Element:
    tokens = _TOKEN.findall(source)[::-1]
    row = _expression(tokens, 0)
    while tokens:
        row += (Element("mo", text=_CLOSING[tokens.pop()]), *_expression(tokens, 0))
    return Element("math", row)


def _expression(tokens: list[str], depth: int) -> list[Element]:
    row = []
    while tokens and tokens[-1] not in _CLOSING:
        term = _scripted(tokens, depth)
        if tokens[-1:] == ["/"]:
            tokens.pop()
            term = Element("mfrac", [_bare(term), _bare(_scripted(tokens, depth))])
        row.append(term)
    return row


def _scripted(tokens: list[str], depth: int) -> Element:
    parts, tag = [_simple(tokens, depth + 1)], "m"
    for sign, name in (("_", "sub"), ("^", "sup")):
        if tokens[-1:] == [sign]:
            tokens.pop()
            minus = [Element("mo", text=tokens.pop())] if tokens[-1:] == ["-"] else []
            parts.append(Element("mrow", [*minus, _bare(_simple(tokens, depth + 1))]))
            tag += name
    term = Element(tag, parts) if len(parts) > 1 else parts[0]
    # A function keeps its argument, so that sin(x)/x is a fraction of the two.
    is_function = parts[0].symbol in FUNCTIONS - {"lim", "max", "min"} or parts[0].symbol in ("f", "g")
    if is_function and tokens and (tokens[-1] == "(" or (len(parts[0].symbol) > 1 and tokens[-1].isalnum())):
        return Element("mrow", [term, _scripted(tokens, depth + 1)])
    return term


def _simple(tokens: list[str], depth: int) -> Element:
    if depth > MAX_DEPTH // 2:
        raise UnreadableMathError("too many levels")
    token = tokens.pop() if tokens and tokens[-1] not in _CLOSING else ""
    if token in _OPENING:
        inner = _expression(tokens, depth)
        brackets = {"open": _OPENING[token], "close": _CLOSING[tokens.pop()] if tokens else "", "separators": ""}
        return Element("mfenced", _matrix(inner) or inner, attributes=brackets)
    if token in _BINARY:
        first, second = (_bare(_simple(tokens, depth + 1)) for _ in range(2))
        return Element(_BINARY[token], [first, second] if token == "frac" else [second, first])
    if token in _ACCENTS or token in _FONTS or token in _PAIRS or token in ("sqrt", "ul"):
        return _applied(token, _bare(_simple(tokens, depth + 1)))
    if token.startswith(('"', "text(")):
        return Element("mtext", text=token.removeprefix("text")[1:-1].replace(" ", "\xa0"))
    if token in _WORDS or token == "quad":
        return Element("mtext", text="\u2003" if token == "quad" else f"\xa0{token}\xa0")
    if token == "d" and tokens[-1:] in (["x"], ["y"], ["z"], ["t"]):
        return Element("mrow", [Element("mi", text=token), Element("mi", text=tokens.pop())])
    text = _SYMBOLS.get(token, token)
    return Element("mi" if text.isalpha() else "mo", text=text)


def _applied(name: str, argument: Element) -> Element:
    if name in _ACCENTS or name == "ul":
        return Element("munder" if name == "ul" else "mover", [argument, Element("mo", text=_ACCENTS.get(name, "_"))])
    if name in _PAIRS:
        return Element("mrow", [Element("mo", text=_PAIRS[name][0]), argument, Element("mo", text=_PAIRS[name][1])])
    if name == "sqrt":
        return Element("msqrt", [argument])
    for token in (argument, *argument.children):
        token.attributes["mathvariant"] = _FONTS[name]
    return argument


def _bare(element: Element) -> Element:
    """Brackets around an argument only group it."""
    is_group = element.tag == "mfenced" and not any(child.tag == "mtable" for child in element.children)
    return Element("mrow", element.children) if is_group else element


def _matrix(items: list[Element]) -> list[Element]:
    """[(a, b), (c, d)] is a matrix if its rows are equally long."""
    if len(items) < 3 or any(row.tag != "mfenced" for row in items[::2]) or any(c.text != "," for c in items[1::2]):
        return []
    rows = []
    for row in items[::2]:
        cells = [Element("mtd")]
        for child in row.children:
            if child.text == ",":
                cells.append(Element("mtd"))
            else:
                cells[-1].children.append(child)
        rows.append(Element("mtr", cells))
    return [Element("mtable", rows)] if len({len(row.children) for row in rows}) == 1 else []
