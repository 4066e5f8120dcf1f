"""Tell-tales of a misread: things that the layout stages can produce, and that people hardly ever write."""

from collections.abc import Sequence
from operator import attrgetter

from extraction.pdf.model import GUESSED, Kind, Node, Role, Row, Rule

_INTERVAL_ENDS = "[]"  # "]0, 1[" is an open interval in French
_MATCHING = ("()", "[]", "{}", "||", "‖‖", "⟨⟩", "⌊⌋", "⌈⌉")
_LEFT, _RIGHT = attrgetter("left"), attrgetter("right")
_LONGEST_BRACKET_SCRIPT = 3  # glyphs
_OFF_AXIS = 0.3  # em


def is_implausible(node: Node) -> bool:
    """Whether a node, with its scripts attached, is more likely misread than written so."""
    if node.kind is Kind.GRID and len(node.text) == 2 and "." not in node.text and node.text not in _MATCHING:
        return True
    if node.kind is Kind.FRACTION and any(_is_cut_short(part) for part in node.parts):
        return True
    scripts = [script for script in (node.below, node.above) if script]
    if not scripts:
        return False
    if not node.text and node.kind is Kind.GLYPH:
        # A real prescript is a few letters or digits.
        return any(
            n.role in (Role.RELATION, Role.OPERATOR, Role.CJK) or n.parts for script in scripts for n in script.nodes
        )
    if (
        node.role is Role.OPEN
        and node.text not in _INTERVAL_ENDS
        and sum(len(s.nodes) for s in scripts) > _LONGEST_BRACKET_SCRIPT
    ):
        return True
    return node.kind is not Kind.BRACED and any(map(_is_cut_short, scripts))


def is_fragment(nodes: Sequence[Node]) -> bool:
    """Whether a formula is only part of one, whose rest was lost or taken for words."""
    return len(nodes) > 1 and (nodes[-1].role is Role.RELATION or has_lost_bracket(nodes))


def has_lost_bracket(nodes: Sequence[Node]) -> bool:
    """Round and square brackets pair up, as in a half-open interval. One with limits may mean "evaluated at"."""
    brackets = [node for node in nodes if node.kind is Kind.GLYPH and node.text in ("(", ")", "[", "]")]
    return len(brackets) % 2 == 1 and not any(node.text == "]" and (node.below or node.above) for node in brackets)


def doubt_drawn_symbols(rows: Sequence[Row], drawings: Sequence[Rule]) -> list[Row]:
    """An arrow or the like that is drawn in a gap of a row is not read, and the formulas around it lack it."""
    doubted = []
    for drawing in drawings:
        for row in rows:
            if (
                row.left < drawing.left
                and drawing.right < row.right
                and abs(drawing.y - row.axis) < _OFF_AXIS * row.size
            ):
                before = [node for node in row.nodes if node.middle < drawing.left]
                after = [node for node in row.nodes if node.middle > drawing.right]
                is_in_gap = before and after and len(before) + len(after) == len(row.nodes)
                if is_in_gap and drawing.bottom - drawing.top < row.size:
                    doubt(max(before, key=_RIGHT), min(after, key=_LEFT))
                    doubted.append(row)
    return doubted


def doubt(*nodes: Node) -> None:
    for node in nodes:
        node.confidence = min(node.confidence, GUESSED)


def _is_cut_short(row: Row) -> bool:
    ends = sorted(row.nodes, key=_LEFT)
    dangling = len(ends) > 1 and any(end.text == "=" and end.kind is Kind.GLYPH for end in (ends[0], ends[-1]))
    return dangling or has_lost_bracket(row.nodes)
