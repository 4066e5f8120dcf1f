"""A formula as operators and their operands."""

from collections.abc import Iterable, Iterator
from zlib import crc32

from extraction.choices import Choice

SUM, PRODUCT, EQUALS, NEGATIVE, FRACTION, POWER, INDEX, CALL = "+", "*", "=", "-", "/", "^", "_", "call"
LETTER_HEAD = "letter"
_MOST_SIGNS_OF_A_SHORT_FORMULA = 4
COMMUTATIVE = frozenset({SUM, PRODUCT, EQUALS, r"\neq", r"\approx", r"\equiv", r"\Leftrightarrow", r"\cup", r"\cap"})


class Role(Choice):
    OPERATOR = "operator"
    LETTER = "letter"
    CONSTANT = "constant"  # a letter with a meaning of its own: π, the e of a power, the d of a derivative
    NUMBER = "number"
    SYMBOL = "symbol"
    WILDCARD = "wildcard"


_LETTERS, _WILDCARD = (Role.LETTER, Role.CONSTANT), Role.WILDCARD


class Node:
    """`shape` is a digest that is blind to letters, and `lettered` one that is not. Both ignore commutative order.

    `head` is the label, or the same mark for every letter. Digests are stored, so they are equal in every process.
    """

    __slots__ = ("_lettered", "_shape", "children", "has_wildcard", "head", "label", "role", "size")

    def __init__(self, label: str, children: Iterable["Node"] = (), role: Role = Role.OPERATOR) -> None:
        self.label = label
        self.children = tuple(children)
        self.role = role
        self.head = LETTER_HEAD if role in _LETTERS else label
        self.size = 1
        self.has_wildcard: bool = role is _WILDCARD
        self._shape = self._lettered = 0  # most formulas are turned down before either is needed
        for child in self.children:
            self.size += child.size
            self.has_wildcard |= child.has_wildcard

    @property
    def shape(self) -> int:
        if not self._shape:
            self._shape = self._digest(self.head, [child._shape or child.shape for child in self.children])
        return self._shape

    @property
    def lettered(self) -> int:
        if not self._lettered:
            self._lettered = self._digest(self.label, [child._lettered or child.lettered for child in self.children])
        return self._lettered

    def _digest(self, name: str, operands: list[int]) -> int:
        if self.label in COMMUTATIVE:
            operands.sort()
        return crc32(f"{name}{operands}".encode("utf-8", "replace"))

    @property
    def is_letter(self) -> bool:
        return self.head == LETTER_HEAD

    def walk(self) -> Iterator["Node"]:
        """Each operator before its operands, in the order written."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += node.children[::-1]

    def __repr__(self) -> str:
        return f"({self.label} {' '.join(map(repr, self.children))})" if self.children else self.label


def is_short(formula: Node) -> bool:
    """Whether its letters say more than its shape: V = IR and A = QR have one shape, and nothing else in common."""
    variables = {node.label for node in formula.walk() if node.role is Role.LETTER}
    signs = sum(
        1 + node.label.startswith("\\") for node in formula.walk() if not node.is_letter
    )  # a command tells more
    return len(variables) > 1 and signs <= _MOST_SIGNS_OF_A_SHORT_FORMULA and not formula.has_wildcard


def digest(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


NOTHING = Node("", role=Role.SYMBOL)
