"""A formula as operators and their operands."""

from collections.abc import Iterator
from functools import lru_cache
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


_LETTERS = (Role.LETTER, Role.CONSTANT)


class Node:
    """`shape` is a digest that is blind to letters, and `lettered` one that is not. Both ignore commutative order.

    `head` is the label, or the same mark for every letter. Digests are stored, so they are equal in every process.
    """

    __slots__ = ("children", "has_wildcard", "head", "label", "lettered", "role", "shape", "size")

    def __init__(self, label: str, children: tuple["Node", ...] = (), role: Role = Role.OPERATOR) -> None:
        self.label = label
        self.children = children
        self.role = role
        self.head = LETTER_HEAD if role in _LETTERS else label
        self.size: int
        self.has_wildcard: bool
        self.shape: int
        self.lettered: int
        if len(children) == 2:  # as most are, and this is the inner loop of indexing
            one, other = children
            self.size, self.has_wildcard = 1 + one.size + other.size, one.has_wildcard or other.has_wildcard
            self.shape, self.lettered = pair_digests(label, one, other)
            return
        if len(children) == 1:
            [only] = children
            self.size, self.has_wildcard = 1 + only.size, only.has_wildcard
            self.shape, self.lettered = digest(f"{label}[{only.shape}]"), digest(f"{label}[{only.lettered}]")
            return
        size, has_wildcard, shapes, lettered = 1, role is Role.WILDCARD, [], []
        for child in children:
            size += child.size
            has_wildcard = has_wildcard or child.has_wildcard
            shapes.append(child.shape)
            lettered.append(child.lettered)
        if label in COMMUTATIVE:
            shapes.sort()
            lettered.sort()
        self.size, self.has_wildcard = size, has_wildcard
        self.shape, self.lettered = digest(f"{self.head}{shapes}"), digest(f"{label}{lettered}")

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


@lru_cache(maxsize=2000)
def leaf(label: str, role: Role) -> Node:
    """Formulas share their leaves, and so the digests of these."""
    return Node(label, (), role)


def is_short(formula: Node) -> bool:
    """Whether its letters say more than its shape: V = IR and A = QR have one shape, and nothing else in common."""
    variables = {node.label for node in formula.walk() if node.role is Role.LETTER}
    signs = sum(
        1 + node.label.startswith("\\") for node in formula.walk() if not node.is_letter
    )  # a command tells more
    return len(variables) > 1 and signs <= _MOST_SIGNS_OF_A_SHORT_FORMULA and not formula.has_wildcard


def digest(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def pair_digests(label: str, one: Node, other: Node) -> tuple[int, int]:
    """The `shape` and the `lettered` of an operator with just these two operands."""
    is_commutative = label in COMMUTATIVE
    first, second = (other, one) if is_commutative and one.shape > other.shape else (one, other)
    shape = crc32(f"{label}[{first.shape}, {second.shape}]".encode())
    first, second = (other, one) if is_commutative and one.lettered > other.lettered else (one, other)
    return shape, crc32(f"{label}[{first.lettered}, {second.lettered}]".encode())


NOTHING = Node("", role=Role.SYMBOL)
