"""A formula as operators and their operands."""

from collections.abc import Iterable, Iterator
from enum import Enum
from zlib import crc32

SUM, PRODUCT, EQUALS, NEGATIVE, FRACTION, POWER, INDEX, CALL = "+", "*", "=", "-", "/", "^", "_", "call"
COMMUTATIVE = frozenset({SUM, PRODUCT, EQUALS, r"\neq", r"\approx", r"\equiv", r"\Leftrightarrow", r"\cup", r"\cap"})


class Role(Enum):
    OPERATOR = "operator"
    LETTER = "letter"
    CONSTANT = "constant"  # a letter with a meaning of its own: π, the e of a power, the d of a derivative
    NUMBER = "number"
    SYMBOL = "symbol"
    WILDCARD = "wildcard"


class Node:
    """`shape` is a digest that is blind to letters, and `lettered` one that is not. Both ignore commutative order.

    `head` is the label, or the same mark for every letter. Digests are stored, so they are equal in every process.
    """

    __slots__ = ("children", "has_wildcard", "head", "label", "lettered", "role", "shape", "size")

    def __init__(self, label: str, children: Iterable["Node"] = (), role: Role = Role.OPERATOR) -> None:
        self.label = label
        self.children = tuple(children)
        self.role = role
        self.head = "letter" if role is Role.LETTER or role is Role.CONSTANT else label
        self.size = 1
        self.has_wildcard: bool = role is Role.WILDCARD
        shapes, lettereds = [], []
        for child in self.children:
            self.size += child.size
            self.has_wildcard |= child.has_wildcard
            shapes.append(child.shape)
            lettereds.append(child.lettered)
        if label in COMMUTATIVE:
            shapes.sort()
            lettereds.sort()
        self.shape: int = digest(f"{self.head}{shapes}")
        self.lettered: int = digest(f"{label}{lettereds}")

    @property
    def is_letter(self) -> bool:
        return self.head == "letter"

    def walk(self) -> Iterator["Node"]:
        """Each operator before its operands, in the order written."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]

    def __repr__(self) -> str:
        return f"({self.label} {' '.join(map(repr, self.children))})" if self.children else self.label


def digest(text: str) -> int:
    return crc32(text.encode(errors="replace"))


NOTHING = Node("", role=Role.SYMBOL)
