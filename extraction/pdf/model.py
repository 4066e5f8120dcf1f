"""The records that the stages hand to each other. Lengths are in points, and y grows down the page."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from enum import auto
from math import inf
from operator import attrgetter

from extraction.choices import Choice
from extraction.document import Rectangle

# How far above the baseline fraction bars and big operators are centred, in em.
AXIS_HEIGHT = 0.26
# A glyph under this share of another's size can be its script.
SCRIPT_RATIO = 0.9
# A delimiter higher than this many em has been enlarged.
TALL_DELIMITER = 1.13
# The confidence of a formula with an unknown glyph, and of one whose reading or layout is a guess.
UNKNOWN, GUESSED = 0.3, 0.6
# How many of a page's rules and drawings are looked at, for marks that a formula lacks.
MOST_STRAYS = 400


class Role(Choice):
    LETTER = auto()
    DIGIT = auto()
    CJK = auto()
    SIGN = auto()  # punctuation, and whatever else is at home in prose
    ORDINARY = auto()
    BINARY = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()
    OPERATOR = auto()
    RADICAL = auto()
    ACCENT = auto()
    BRACE = auto()
    PIECE = auto()  # of a tall delimiter
    PART = auto()  # of a symbol that is put together side by side
    STRUCTURE = auto()


LETTER_ROLES = frozenset((Role.LETTER, Role.CJK))


class Alphabet(Choice):
    PLAIN = auto()
    SANS = auto()
    MONO = auto()
    SCRIPT = auto()
    BLACKBOARD = auto()
    FRAKTUR = auto()


class Kind(Choice):
    """What a node is. The comments name its `parts`."""

    GLYPH = auto()
    FRACTION = auto()  # numerator, denominator
    ROOT = auto()  # radicand, and perhaps the index
    MARKED = auto()  # what is under the accent or line, whose command is the node's text
    BRACED = auto()  # what is braced; the label is a limit
    LIMITS = auto()  # what the limits are set on
    GRID = auto()  # the rows; the node's text is its two delimiters, with "." for a missing one
    PICTURE = auto()  # none: it is a formula that has no glyphs


@dataclass(frozen=True, slots=True)
class Style:
    bold: bool = False
    italic: bool = False
    alphabet: Alphabet = Alphabet.PLAIN
    math: bool = False  # the font, or the character itself, is only used in formulas


MATH_STYLE = Style(math=True)


class _Placed:
    """What a node and a row both work out from their sides and their baseline."""

    __slots__ = ()
    left: float
    right: float
    y: float
    size: float
    centred: bool

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def axis(self) -> float:
        return self.y if self.centred else self.y - AXIS_HEIGHT * self.size


@dataclass(slots=True, eq=False)
class Node(_Placed):
    """A glyph, or a structure built of glyphs.

    `left` and `right` follow the pen, `top` and `bottom` the ink. `order` is the place in the painting order.
    A `centred` node has no baseline of its own: `y` is then its axis, and `size` is only a hint.
    """

    text: str
    role: Role
    style: Style
    left: float
    right: float
    top: float
    bottom: float
    y: float
    size: float
    order: int
    centred: bool = False
    confidence: float = 1.0
    kind: Kind = Kind.GLYPH
    parts: tuple[Row, ...] = ()
    below: Row | None = None
    above: Row | None = None

    def copy(self) -> Node:
        return Node(*_FIELDS_OF_NODE(self))

    @property
    def height(self) -> float:
        return self.bottom - self.top


_FIELDS_OF_NODE = attrgetter(*(each.name for each in fields(Node)))


@dataclass(slots=True, eq=False)
class Row(_Placed):
    """The nodes that share a baseline, with their scripts still loose among them."""

    nodes: list[Node]
    y: float
    size: float
    centred: bool
    left: float
    right: float
    top: float
    bottom: float

    @classmethod
    def of(cls, node: Node) -> Row:
        return cls([node], node.y, node.size, node.centred, node.left, node.right, node.top, node.bottom)

    def add(self, node: Node) -> None:
        self.nodes.append(node)
        if node.left < self.left:
            self.left = node.left
        if node.right > self.right:
            self.right = node.right
        if node.top < self.top:
            self.top = node.top
        if node.bottom > self.bottom:
            self.bottom = node.bottom


@dataclass(frozen=True, slots=True)
class Rule:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(frozen=True, slots=True)
class Outline:
    """A small filled shape."""

    polygons: list[list[tuple[float, float]]]
    box: Rule


@dataclass(slots=True)
class Marks:
    """What is painted on a page."""

    width: float
    height: float
    glyphs: list[Node] = field(default_factory=list)
    bars: list[Rule] = field(default_factory=list)
    uprights: list[Rule] = field(default_factory=list)
    drawings: list[Rule] = field(default_factory=list)  # the bounds of curves and slanted lines
    outlines: list[Outline] = field(default_factory=list)
    turned_text: list[str] = field(default_factory=list)
    fills: list[Rule] = field(default_factory=list)  # those drawings and outlines that are filled, as letters are
    pictures: list[Rule] = field(default_factory=list)
    figures: list[Rule] = field(default_factory=list)  # graphics that were placed whole, with their labels
    has_pictures: bool = False

    @property
    def is_landscape(self) -> bool:
        return self.width > self.height


def bounds(items: Iterable[Node | Row | Rule]) -> Rectangle:
    left, top, right, bottom = inf, inf, -inf, -inf
    for item in items:
        left, right = item.left if item.left < left else left, item.right if item.right > right else right
        top, bottom = item.top if item.top < top else top, item.bottom if item.bottom > bottom else bottom
    return left, top, right, bottom
