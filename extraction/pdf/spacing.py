"""What goes between the tokens of a formula: spaces, alignment marks and delimiter sizes."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.pdf.model import Kind, Node, Role
from extraction.pdf.words import SPACE, WORD_SPACE

QUAD = 0.85  # em
_SAME_HEIGHT = 0.1  # em
_QUAD_BY_RELATION = 1.2  # em
_TWO_QUADS = 1.9  # em
_HAIR = 0.08  # em
_ALIGNED = 0.12  # em
_MOST_RELATIONS = 60  # relations tried as the place of alignment


@dataclass(slots=True)
class Token:
    tex: str
    first: Node
    last: Node
    role: Role
    is_text: bool = False


def size_delimiters(tokens: list[Token]) -> None:
    """Enlarged delimiters become \\left and \\right where they pair up."""
    waiting: list[Token] = []
    for token in tokens:
        node = token.first
        if not node.centred or node.kind is not Kind.GLYPH or token.role not in (Role.OPEN, Role.CLOSE, Role.BAR):
            continue
        alike = [other for other in waiting if abs(other.first.height - node.height) < _SAME_HEIGHT * node.size]
        if token.role is Role.BAR:
            alike = [other for other in alike[-1:] if other.first.text == node.text]
        elif node.text != "⟩":
            alike = [other for other in alike if other.role is Role.OPEN]
        if token.role is Role.OPEN or not alike:
            if token.role is not Role.CLOSE:
                waiting.append(token)
            continue
        opener = next((other for other in reversed(alike) if other.role is Role.OPEN), alike[-1])
        del waiting[next(index for index, other in enumerate(waiting) if other is opener) :]
        opener.tex, token.tex = r"\left" + opener.tex, r"\right" + token.tex
        opener.role, token.role = Role.OPEN, Role.CLOSE


def space_between(left: Token, right: Token, earlier: Token | None) -> str:
    gap = (right.first.left - left.last.right) / max(left.last.size, right.first.size)
    if (gap > QUAD and Role.RELATION not in (left.role, right.role)) or gap > _QUAD_BY_RELATION:
        return r" \qquad " if gap > _TWO_QUADS else r" \quad "
    if left.tex == ":" and right.tex == "=":
        return ""
    unary = earlier is None or earlier.role in (Role.OPEN, Role.RELATION, Role.BINARY) or earlier.tex == ","
    if left.role is Role.BINARY:
        return " " * (not unary and gap > _HAIR)
    if right.role is Role.BINARY:
        return " " * (left.role is not Role.OPEN and gap > _HAIR)
    if Role.RELATION in (left.role, right.role):
        return " " * (gap > _HAIR)
    if right.tex in ("d", r"\mathrm{d}") and gap > SPACE and left.role not in (Role.OPERATOR, Role.SIGN):
        return r"\,"
    if right.role in (Role.OPEN, Role.BAR) and not left.is_text and gap < WORD_SPACE and not left.first.centred:
        return ""
    if left.role is Role.OPERATOR and right.role is not Role.SIGN:
        return " "
    if left.role is Role.LETTER and gap < WORD_SPACE and not (left.last.below or left.last.above or right.is_text):
        return " " * (right.role is Role.OPERATOR)  # the gap is only room for the letter's slant
    scripted = bool(left.last.below or left.last.above) and right.role not in (Role.CLOSE, Role.SIGN, Role.OPEN)
    return " " * (
        scripted or left.is_text or right.is_text or (gap > SPACE and right.role not in (Role.CLOSE, Role.SIGN))
    )


def alignment(rows: Sequence[list[Node]]) -> list[int] | None:
    """For each row, the index of the node before which & goes."""
    relations = [node for nodes in rows for node in nodes if node.role is Role.RELATION]
    near = _ALIGNED * rows[0][0].size

    def support(node: Node) -> int:
        return sum(abs(other.left - node.left) < near for other in relations)

    best = max(relations[:_MOST_RELATIONS], key=support, default=None)
    if best is None or (support(best) < 2 and all(nodes[0].role is not Role.BINARY for nodes in rows[1:])):
        flush = all(abs(nodes[0].left - rows[0][0].left) < near for nodes in rows)
        return [0] * len(rows) if flush else None
    places = [sum(node.left < best.left - near for node in nodes) for nodes in rows]
    return [at - (at > 0 and nodes[at - 1].text == ":") for nodes, at in zip(rows, places, strict=True)]
