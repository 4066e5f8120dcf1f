"""Joins the glyphs that together draw one symbol. As a rule they are painted one after another."""

import unicodedata
from dataclasses import replace
from itertools import pairwise
from math import inf

from extraction.pdf.model import MATH_STYLE, SCRIPT_RATIO, Alphabet, Node, Role, Rule, bounds
from extraction.pdf.overprints import without_overprints
from extraction.pdf.symbols import NEGATION, UNKNOWN_GLYPH, command_for, role_of

_SAME_COLUMN = 0.3  # em
_MAGNIFIED = 1.5  # em
_ON_AXIS = 0.1  # em
_TOUCHING = 0.12  # em
_JOINED = 0.08  # em; the least overlap of an arrow's parts
_TURNSTILE_JOINED = 0.13  # em; the bar of a modulus may be set tight against an equals sign
_ACCENT_GAP = 0.4  # em

_DASH_OVERLAP = 0.02  # em
_SHORTEST_MINUS_BAR = 1.1  # em
_STRETCHED = 0.95  # em high, which no bracket of a script is
_OFF_AXIS = 0.2  # em
_GLYPHS_BEFORE = 4  # glyphs from which a magnified delimiter takes its size
_GLYPHS_FROM = 5  # glyphs, likewise, from itself on
_OPEN_STACKS = 12  # delimiters to which a piece may belong
_BRACE_STEP = 0.1  # em up or down between the parts of a brace
_STACKED_OVERLAP = 0.2  # em
_LEAST_STACKED_RISE = 0.1  # em
_MOST_STACKED_RISE = 0.7  # em
_SAME_BASELINE = 0.15  # em
_WIDEST_TAIL = 0.25  # em, of the bar that makes an arrow "maps to"
_MOSTLY = 0.5  # share of the narrower glyph's width
_DOUBLE_STRUCK = 0.13  # em by which an I overlaps the letter that it doubles
_SAME_RIGHT_EDGE = 0.6  # em
_LEAST_SHIFT = 0.02  # em; with less, a piece is only painted twice
_LEAST_DOT_STEP = 0.15  # em
_MOST_DOT_STEP = 0.6  # em
_UNEVEN_DOTS = 0.1  # em
_DIAGONAL_STEP = 0.1  # em
_DIAGONAL_RISE = 0.1  # em by which the last of three diagonal dots is over the baseline
_BRACE_HEIGHT = 0.5  # em
_BRACE_TIPS = 4  # glyphs

_SIDE_BY_SIDE = {
    "−→": "⟶", "−⟶": "⟶", "←−": "⟵", "⟵−": "⟵", "←→": "⟷", "⟵→": "⟷", "−−": "−",
    "=⇒": "⟹", "⇐=": "⟸", "⇐⇒": "⟺", "⟸⇒": "⟺", "==": "=", "↦→": "↦", "→↦": "↦",
    "╞→": "↦",  "╞−": "╞", "╞⟶": "⟼", "╘→": "↪", "←╛": "↩", "|=": "⊨", "▷◁": "⋈", "⊥⊥": "⫫", "¯h": "ℏ",
    "⎯⎯": "⎯", "⎯→": "⟶", "←⎯": "⟵", "⟵⎯": "⟵", "∫∫": "∬", "∬∫": "∭",
}  # fmt: skip
_SHAFT = "⎯"
_DASHES = ("-", "_", "–", "—", "‐")
_STACKED = {"∼=": "≅", "=∼": "≅", ".=": "≐"}
_STRAIGHT = "-−_¯⎴⎵–" + UNKNOWN_GLYPH
_AS_PIECES = str.maketrans("⌈⌊⌉⌋", "⎡⎣⎤⎦")
_BRACES = {"╰╮╭╯": "⏟", "╭╯╰╮": "⏞"}
# A tall delimiter is the first of these whose pieces are all present.
_ASSEMBLIES = (
    ("⎨", "{"), ("⎬", "}"), ("⎧⎩", "{"), ("⎫⎭", "}"), ("⎛", "("), ("⎝", "("), ("⎞", ")"), ("⎠", ")"),
    ("[", "["), ("]", "]"), ("⎡⎣", "["), ("⎤⎦", "]"), ("⎡", "⌈"), ("⎣", "⌊"), ("⎤", "⌉"), ("⎦", "⌋"),
    ("⎷", "√"), ("⌠", "∫"),
)  # fmt: skip
_WRITING = frozenset((Role.LETTER, Role.CJK, Role.DIGIT))
_STACKABLE = frozenset((Role.PIECE, Role.BAR, Role.OPEN, Role.CLOSE, Role.RADICAL))


def join_glyphs(glyphs: list[Node]) -> tuple[list[Node], list[Rule]]:
    """The symbols, and the bars that were typed as overlapping dashes."""
    joined: list[Node] = []
    for glyph in without_overprints(glyphs):
        if not joined:
            joined.append(glyph)
            continue
        last = joined[-1]
        if glyph.role in _WRITING and glyph.left >= last.right - _JOINED * glyph.size:
            joined.append(glyph)
            continue
        for sign, letter in ((last, glyph), (glyph, last)) if "~" in (last.text, glyph.text) else ():
            if sign.text == "~" and _lies_on(sign, letter):
                sign.text, sign.role = "˜", Role.ACCENT
        if last.role is Role.LETTER and glyph.left >= last.right - _JOINED * glyph.size:
            joined.append(glyph)
        elif symbol := _joined(last, glyph):
            joined[-1] = symbol
        elif glyph.text == "." and (symbol := _dots(joined[-2:], glyph)):
            joined[-2:] = [symbol]
        elif not (glyph.text in "╯╮" and _close_brace(joined, glyph)):
            joined.append(glyph)
    symbols = [(order, node) for order, node in enumerate(joined) if node.role not in _WRITING]
    dashes = {node: None for _, node in symbols if node.text in "⎯−" and _is_bar(node)}
    gone = _join_scattered_pieces([node for _, node in symbols]).union(dashes)
    for order, node in symbols:
        if node.role is Role.PIECE:
            _assemble(node)
        elif node.role in _STACKABLE and not node.centred:
            _centre_if_magnified(node, joined[max(order - _GLYPHS_BEFORE, 0) : order + _GLYPHS_FROM])
    bars = [Rule(node.left, node.top, node.right, node.bottom) for node in dashes]
    return [node for node in joined if node not in gone] if gone else joined, bars


def _is_bar(dash: Node) -> bool:
    return dash.text == _SHAFT or dash.width > _SHORTEST_MINUS_BAR * dash.size


def _lies_on(sign: Node, letter: Node) -> bool:
    """Office programs raise an ordinary tilde to make the accent."""
    return sign.left < letter.middle < sign.right and 0 < letter.top - sign.bottom < _ACCENT_GAP * letter.size


def _join_scattered_pieces(nodes: list[Node]) -> set[Node]:
    """A browser paints the middle of a delimiter long after its ends. Returns the pieces that were used up."""
    stacks: list[Node] = []
    gone: set[Node] = set()
    for piece in sorted(
        (n for n in nodes if n.role is Role.PIECE or (n.role is Role.BAR and n.centred)), key=lambda n: n.top
    ):
        stack = next(
            (
                s
                for s in stacks[-_OPEN_STACKS:]
                if Role.PIECE in (s.role, piece.role) and not _is_whole(s) and _is_stacked(s, piece)
            ),
            None,
        )
        if stack is None:
            stacks.append(piece)
        else:
            stack.text, stack.role, stack.bottom = stack.text + piece.text, Role.PIECE, max(stack.bottom, piece.bottom)
            stack.y = (stack.top + stack.bottom) / 2
            gone.add(piece)
    return gone


def _is_whole(stack: Node) -> bool:
    return any(foot in stack.text for foot in "⎝⎠⎣⎦⎩⎭⎷") or stack.text.strip("|‖") == ""


def _joined(first: Node, second: Node) -> Node | None:
    size, pair = second.size, first.text + second.text
    touching = second.left < first.right + _TOUCHING * size
    lengthens = second.role is Role.BRACE or (touching and second.text in _STRAIGHT)
    if (
        first.role is Role.BRACE
        and lengthens
        and first.top - _BRACE_STEP * size < second.bottom
        and second.top < first.bottom + _BRACE_STEP * size
    ):
        return _merged(first, second, first.text)
    if not touching:
        return None
    if first.role in _STACKABLE and second.role in _STACKABLE and _is_stacked(first, second):
        stack = _merged(first, second, pair, Role.PIECE)
        stack.centred, stack.y = True, (stack.top + stack.bottom) / 2
        return stack
    overlap = min(first.right, second.right) - max(first.left, second.left)
    if (
        pair in _STACKED
        and overlap > _STACKED_OVERLAP * size
        and _LEAST_STACKED_RISE * size < abs(first.y - second.y) < _MOST_STACKED_RISE * size
    ):
        lower, upper = (first, second) if first.y > second.y else (second, first)
        return _merged(lower, upper, _STACKED[pair])
    if abs(first.y - second.y) > _SAME_BASELINE * size:
        return None
    least = _JOINED if pair != "|=" else _TURNSTILE_JOINED if first.size == second.size else inf
    if pair in _SIDE_BY_SIDE and (overlap > least * size or first.role is Role.PART or second.role is Role.PART):
        return _merged(first, second, _SIDE_BY_SIDE[pair])
    if second.text in _DASHES and first.text in (second.text, _SHAFT) and overlap > _DASH_OVERLAP * size:
        return _merged(first, second, _SHAFT)
    if second.text == "→" and first.width < _WIDEST_TAIL * size and overlap > _MOSTLY * first.width:
        return _merged(second, first, "↦")
    for slash, symbol in ((first, second), (second, first)):
        crossed = symbol.left < slash.middle < symbol.right
        if crossed and (slash.text == NEGATION or (slash.text in "/|" and symbol.role is Role.RELATION)):
            negated = unicodedata.normalize("NFC", symbol.text.replace("|", "∣").replace("‖", "∥") + NEGATION)
            return _merged(symbol, slash, negated if command_for(negated) else symbol.text + NEGATION, Role.RELATION)
    if first.text in "I1" and second.text in "RNPEHFDKl" and overlap > _DOUBLE_STRUCK * size and not first.style.italic:
        letter = _merged(first, second, "1" if second.text == "l" else second.text)
        letter.style = replace(MATH_STYLE, alphabet=Alphabet.BLACKBOARD)
        return letter
    return None


def _is_stacked(first: Node, second: Node) -> bool:
    size = second.size
    aligned = (
        abs(first.left - second.left) < _SAME_COLUMN * size
        and abs(first.right - second.right) < _SAME_RIGHT_EDGE * size
    )
    overlap = min(first.right, second.right) - max(first.left, second.left)
    gap = max(first.top, second.top) - min(first.bottom, second.bottom)
    shifted = abs(first.top - second.top) + abs(first.bottom - second.bottom) > _LEAST_SHIFT * size
    return aligned and overlap > _MOSTLY * min(first.width, second.width) and gap < _TOUCHING * size and shifted


def _centre_if_magnified(delimiter: Node, around: list[Node]) -> None:
    """Office programs make a tall delimiter by setting an ordinary one in larger type."""
    top, bottom = delimiter.top, delimiter.bottom
    around = [n for n in around if n.top < bottom and top < n.bottom and n.role not in _STACKABLE and not n.centred]
    size = max([node.size for node in around]) if around else inf
    if delimiter.height > _MAGNIFIED * size:
        delimiter.centred, delimiter.y, delimiter.size = True, (delimiter.top + delimiter.bottom) / 2, size
    elif size < SCRIPT_RATIO * delimiter.size or (
        delimiter.size < SCRIPT_RATIO * size < inf and delimiter.height > _STRETCHED * size
    ):
        # Left at its own size, it would turn the rest of its line into a script, or pass for one.
        slack = _ON_AXIS if size < delimiter.size else _OFF_AXIS
        middle = (delimiter.top + delimiter.bottom) / 2
        for node in around:
            if node.size > SCRIPT_RATIO * size and abs(node.axis - middle) < slack * size:
                delimiter.y, delimiter.size = node.y, node.size
                return


def _assemble(stack: Node) -> None:
    whole = next((c for c in stack.text if role_of(c) is not Role.PIECE and c != UNKNOWN_GLYPH), "|")
    stack.text = next(
        (name for pieces, name in _ASSEMBLIES if set(pieces) <= set(stack.text.translate(_AS_PIECES))), whole
    )
    stack.role = role_of(stack.text)


def _dots(before: list[Node], last: Node) -> Node | None:
    """Three dots that step evenly down the page."""
    if len(before) < 2 or any(dot.text != "." for dot in before):
        return None
    (across, down), (next_across, next_down) = ((b.left - a.left, b.y - a.y) for a, b in pairwise((*before, last)))
    size = last.size
    if (
        not _LEAST_DOT_STEP * size < down < _MOST_DOT_STEP * size
        or abs(across - next_across) + abs(down - next_down) > _UNEVEN_DOTS * size
    ):
        return None
    dots = _merged(last, before[0], "⋱" if across > _DIAGONAL_STEP * size else "⋮")
    dots.y += _DIAGONAL_RISE * size * (dots.text == "⋱")
    return dots


def _close_brace(joined: list[Node], last: Node) -> bool:
    """A horizontal brace is four tips, with rules or dashes between them."""
    tips, brace = last.text, last
    for start in reversed(range(len(joined))):
        node = joined[start]
        if abs(node.top - last.top) > _BRACE_HEIGHT * last.size or len(tips) == _BRACE_TIPS:
            break
        tips = node.text + tips if node.role is Role.PART and node.text != _SHAFT else tips
        brace = _merged(brace, node, _BRACES.get(tips, last.text))
        if tips in _BRACES:
            joined[start:] = [brace]
            return True
    return False


def _merged(main: Node, other: Node, text: str, role: Role | None = None) -> Node:
    left, top, right, bottom = bounds((main, other))
    confidence = min(main.confidence, other.confidence)
    role = role or role_of(text)
    return Node(text, role, MATH_STYLE, left, right, top, bottom, main.y, main.size, 0, main.centred, confidence)
