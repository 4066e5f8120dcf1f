"""Joins the glyphs that together draw one symbol. They are always painted one after another."""

import unicodedata
from dataclasses import replace
from itertools import pairwise

from extraction.pdf.model import MATH_STYLE, Alphabet, Node, Role, bounds
from extraction.pdf.symbols import NEGATION, UNKNOWN_GLYPH, command_for, role_of

# Tolerances, in em.
_OVERPRINT = 0.07  # poor man's bold paints a glyph again this near
_SAME_COLUMN = 0.3
_TOUCHING = 0.12
_JOINED = 0.08  # the least overlap of an arrow's parts

_SIDE_BY_SIDE = {
    "−→": "⟶", "−⟶": "⟶", "←−": "⟵", "⟵−": "⟵", "←→": "⟷", "⟵→": "⟷", "−−": "−",
    "=⇒": "⟹", "⇐=": "⟸", "⇐⇒": "⟺", "⟸⇒": "⟺", "==": "=",
    "╞→": "↦", "╞−": "╞", "╞⟶": "⟼", "╘→": "↪", "←╛": "↩", "|=": "⊨", "▷◁": "⋈", "⊥⊥": "⫫", "¯h": "ℏ",
    "∫∫": "∬", "∬∫": "∭",
}  # fmt: skip
_STACKED = {"∼=": "≅", "=∼": "≅", ".=": "≐"}
_BRACES = {"╰╮╭╯": "⏟", "╭╯╰╮": "⏞"}
# A tall delimiter is the first of these whose pieces are all present.
_ASSEMBLIES = (
    ("⎨", "{"), ("⎬", "}"), ("⎧⎩", "{"), ("⎫⎭", "}"), ("⎛", "("), ("⎝", "("), ("⎞", ")"), ("⎠", ")"),
    ("⎡⎣", "["), ("⎤⎦", "]"), ("⎡", "⌈"), ("⎣", "⌊"), ("⎤", "⌉"), ("⎦", "⌋"), ("⎷", "√"), ("⌠", "∫"),
)  # fmt: skip
_STACKABLE = (Role.PIECE, Role.BAR, Role.OPEN, Role.CLOSE, Role.RADICAL)


def join_glyphs(glyphs: list[Node]) -> list[Node]:
    joined: list[Node] = []
    for glyph in _without_overprints(glyphs):
        if joined and (glyph.role is not Role.LETTER or glyph.left < joined[-1].right - _JOINED * glyph.size):
            if symbol := _joined(joined[-1], glyph):
                joined[-1] = symbol
                continue
            if glyph.text in ".╯╮" and (symbol := _dots(joined[-2:], glyph) or _brace(joined[-3:], glyph)):
                joined[-2 if glyph.text == "." else -3 :] = [symbol]
                continue
        joined.append(glyph)
    for order, node in enumerate(joined):
        node.order = order
        if node.role is Role.PIECE:
            _assemble(node)
    return joined


def _without_overprints(glyphs: list[Node]) -> list[Node]:
    kept: list[Node] = []
    places: dict[tuple[str, int], Node] = {}
    for glyph in glyphs:
        column, near = int(glyph.left), _OVERPRINT * glyph.size
        for key in ((glyph.text, column), (glyph.text, column - 1), (glyph.text, column + 1)):
            twin = places.get(key)
            if twin and abs(twin.y - glyph.y) < near and abs(twin.left - glyph.left) < near and not glyph.centred:
                if twin.left != glyph.left:
                    twin.style = replace(twin.style, bold=True)
                break
        else:
            places[glyph.text, column] = glyph
            kept.append(glyph)
    return kept


def _joined(first: Node, second: Node) -> Node | None:
    size, pair = second.size, first.text + second.text
    if second.left > first.right + _TOUCHING * size:
        return None
    if first.role in _STACKABLE and second.role in _STACKABLE and _is_stacked(first, second):
        stack = _merged(first, second, pair, Role.PIECE)
        stack.centred, stack.y = True, (stack.top + stack.bottom) / 2
        return stack
    overlap = min(first.right, second.right) - max(first.left, second.left)
    if pair in _STACKED and overlap > 0.2 * size and 0.1 * size < abs(first.y - second.y) < 0.7 * size:
        lower, upper = (first, second) if first.y > second.y else (second, first)
        return _merged(lower, upper, _STACKED[pair])
    if abs(first.y - second.y) > 0.15 * size:
        return None
    if pair in _SIDE_BY_SIDE and (overlap > _JOINED * size or first.role is Role.PART or second.role is Role.PART):
        return _merged(first, second, _SIDE_BY_SIDE[pair])
    for slash, symbol in ((first, second), (second, first)):
        crossed = symbol.left < slash.middle < symbol.right
        if crossed and (slash.text == NEGATION or (slash.text in "/|" and symbol.role is Role.RELATION)):
            negated = unicodedata.normalize("NFC", symbol.text.replace("|", "∣").replace("‖", "∥") + NEGATION)
            return _merged(symbol, slash, negated if command_for(negated) else symbol.text + NEGATION, Role.RELATION)
    if first.text in "I1" and second.text in "RNPEHFDKl" and overlap > 0.13 * size and not first.style.italic:
        letter = _merged(first, second, "1" if second.text == "l" else second.text)
        letter.style = replace(MATH_STYLE, alphabet=Alphabet.BLACKBOARD)
        return letter
    if first.role is second.role is Role.BRACE and first.text == second.text:
        return _merged(first, second, first.text)
    return None


def _is_stacked(first: Node, second: Node) -> bool:
    size = second.size
    aligned = abs(first.left - second.left) < _SAME_COLUMN * size and abs(first.right - second.right) < 0.6 * size
    overlap = min(first.right, second.right) - max(first.left, second.left)
    gap = max(first.top, second.top) - min(first.bottom, second.bottom)
    shifted = abs(first.top - second.top) + abs(first.bottom - second.bottom) > 0.02 * size
    return aligned and overlap > 0.5 * min(first.width, second.width) and gap < _TOUCHING * size and shifted


def _assemble(stack: Node) -> None:
    whole = next((c for c in stack.text if role_of(c) is not Role.PIECE and c != UNKNOWN_GLYPH), "|")
    stack.text = next((name for pieces, name in _ASSEMBLIES if all(p in stack.text for p in pieces)), whole)
    stack.role = role_of(stack.text)


def _dots(before: list[Node], last: Node) -> Node | None:
    """Three dots that step evenly down the page."""
    if len(before) < 2 or any(dot.text != "." for dot in before):
        return None
    (across, down), (next_across, next_down) = ((b.left - a.left, b.y - a.y) for a, b in pairwise((*before, last)))
    size = last.size
    if not 0.15 * size < down < 0.6 * size or abs(across - next_across) + abs(down - next_down) > 0.1 * size:
        return None
    dots = _merged(last, before[0], "⋱" if across > 0.1 * size else "⋮")
    dots.y += 0.1 * size * (dots.text == "⋱")
    return dots


def _brace(before: list[Node], last: Node) -> Node | None:
    name = _BRACES.get("".join(tip.text for tip in (*before, last)))
    return _merged(_merged(last, before[0], name), before[1], name) if name else None


def _merged(main: Node, other: Node, text: str, role: Role | None = None) -> Node:
    left, top, right, bottom = bounds((main, other))
    confidence = min(main.confidence, other.confidence)
    role = role or role_of(text)
    return Node(text, role, MATH_STYLE, left, right, top, bottom, main.y, main.size, 0, main.centred, confidence)
