"""What a page shows of how it was set."""

from collections import Counter
from dataclasses import dataclass

from extraction.pdf.model import LETTER_ROLES, Alphabet, Kind, Node, Role, Row

_SAMPLE = 400  # letters by which a page is judged
_USUAL_SIZE = 10  # points
_SAME_END = 0.3  # points
_WORD_GAP = 0.2  # em


@dataclass(frozen=True, slots=True)
class Habits:
    size: float
    sans: bool
    gothic_is_bold: bool  # Japanese text in Mincho takes Gothic for emphasis
    upright_capitals: bool  # as in French mathematics, where they are variables like any other
    text_variables: bool  # variables are in the text's italic, as with Times and on many slides
    line_ends: list[float]

    @classmethod
    def of(cls, rows: list[Row]) -> "Habits":
        letters = [node for row in rows for node in row.nodes if node.role in LETTER_ROLES]
        sample = [node for node in letters[:: 1 + len(letters) // _SAMPLE] if node.style.alphabet is not Alphabet.MONO]
        sizes: Counter[float] = Counter()
        for exact, count in Counter([node.size for node in sample or letters]).items():
            sizes[round(exact, 1)] += count
        size = sizes.most_common(1)
        text = [node.style.alphabet for node in sample if not node.style.math and node.role is Role.LETTER]
        sans = 2 * text.count(Alphabet.SANS) > len(text)
        japanese = [node.style.alphabet is Alphabet.SANS for node in sample if node.role is Role.CJK]
        variables = {
            (node.text, node.style.italic)
            for node in letters
            if node.style.math and not node.style.bold and node.style.alphabet is Alphabet.PLAIN
            if node.text.isascii() and node.kind is Kind.GLYPH
        }
        math_italic = any(italic for _, italic in variables)
        italic_capitals = any(italic and letter.isupper() for letter, italic in variables)
        upright_capitals = math_italic and not italic_capitals and len(_capitals_in_formulas(rows)) > 1
        return cls(
            size[0][0] if size else _USUAL_SIZE,
            sans,
            2 * sum(japanese) < len(japanese),
            upright_capitals,
            not math_italic,
            [row.right for row in rows],
        )

    def is_at_margin(self, row: Row) -> bool:
        """Whether another row ends just where this one does, or none reaches further."""
        alike = [end for end in self.line_ends if -_SAME_END < end - row.right < _SAME_END]
        return len(alike) > 1 or (len(self.line_ends) > 1 and row.right >= max(self.line_ends))

    def is_bold(self, node: Node) -> bool:
        return node.style.bold or (
            self.gothic_is_bold and node.role is Role.CJK and node.style.alphabet is Alphabet.SANS
        )


def _capitals_in_formulas(rows: list[Row]) -> set[str]:
    """The upright capitals that stand alone beside mathematics."""
    return {
        node.text
        for row in rows
        for before, node, after in zip([row.nodes[-1], *row.nodes], row.nodes, row.nodes[1:], strict=False)
        if "A" <= node.text <= "Z"
        and not (node.style.italic or node.style.bold)
        and node.style.alphabet is Alphabet.PLAIN
        if after.style.math or after.role in (Role.RELATION, Role.BINARY, Role.OPEN)
        if before.style.math or before.role is not Role.LETTER or abs(node.left - before.right) > _WORD_GAP * node.size
    }
