"""Tell-tales of a misread: things that the layout stages can produce, and that people hardly ever write."""

from collections.abc import Sequence

from extraction.pdf.model import Kind, Node, Role, Row

_INTERVAL_ENDS = "[]"  # "]0, 1[" is an open interval in French
_MATCHING = ("()", "[]", "{}", "||", "‖‖", "⟨⟩", "⌊⌋", "⌈⌉")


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
        return any(n.role in (Role.RELATION, Role.OPERATOR) or n.parts for script in scripts for n in script.nodes)
    if node.role is Role.OPEN and node.text not in _INTERVAL_ENDS and sum(len(s.nodes) for s in scripts) > 3:
        return True
    return node.kind is not Kind.BRACED and any(map(_is_cut_short, scripts))


def has_lost_bracket(nodes: Sequence[Node]) -> bool:
    """Round and square brackets pair up, as in a half-open interval. One with limits may mean "evaluated at"."""
    brackets = [node for node in nodes if node.kind is Kind.GLYPH and node.text in ("(", ")", "[", "]")]
    return len(brackets) % 2 == 1 and not any(node.text == "]" and (node.below or node.above) for node in brackets)


def _is_cut_short(row: Row) -> bool:
    ends = sorted(row.nodes, key=lambda node: node.left)
    dangling = len(ends) > 1 and any(end.text == "=" and end.kind is Kind.GLYPH for end in (ends[0], ends[-1]))
    return dangling or has_lost_bracket(row.nodes)
