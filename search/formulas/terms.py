"""The terms under which an index files a formula, and those by which a query looks for it.

A term is a letter for its family and a digest, in plain ASCII. Stored terms must be made again when these change.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from search.formulas.grammar import parse
from search.formulas.tree import COMMUTATIVE, LETTER_HEAD, Node, Role, digest, is_short, pair_digests

MOST_STORED = 300
MOST_ASKED = 60
_MOST_PAIRED = 5


@dataclass(frozen=True, slots=True)
class Posting:
    """What is stored of a distinct formula. `size` counts the nodes of its tree."""

    normal: str
    size: int
    terms: str


@dataclass(frozen=True, slots=True)
class Probe:
    """The terms of a query, by what they say of a formula that has them.

    verbatim  it is the query, or holds it in the query's own letters
    renamed   it is very likely the query in other letters
    required  with all of them, it may contain the query
    others    it resembles the query
    """

    verbatim: tuple[str, ...]
    renamed: tuple[str, ...]
    required: tuple[str, ...]
    others: tuple[str, ...]


def posting(normal: str) -> Posting:
    tree = parse(normal)
    terms = _Terms(tree)
    distinct = list(dict.fromkeys(terms.whole + terms.parts + terms.links))
    return Posting(normal, tree.size, " ".join(_spread(distinct, MOST_STORED, keep=4)))


def probe(query: Node) -> Probe:
    terms = _Terms(query)
    parts, links = list(dict.fromkeys(terms.parts)), list(dict.fromkeys(terms.links))
    same, renamed = terms.whole
    verbatim = () if query.has_wildcard else (same, *parts[:1])
    # The query may be some of the operands of a longer sum, whose own shape is then another.
    inner = query.children if query.label in COMMUTATIVE or query.has_wildcard else (query,)
    shapes = [f"s{node.shape:x}" for part in inner for node in _settled(part)]
    # A shape implies the links within it, whose long lists would only slow the search for all at once.
    required = _spread(list(dict.fromkeys(shapes + links * (query.has_wildcard or not shapes))), MOST_ASKED // 4)
    others = _spread([term for term in (*parts, *links) if term not in verbatim], MOST_ASKED)
    if is_short(query):
        return Probe(verbatim, (), (), (*others, renamed, *_as_vectors(query)))
    return Probe(verbatim, () if query.has_wildcard else (renamed,), tuple(required), tuple(others))


def _as_vectors(query: Node) -> list[str]:
    """The terms of the letters in bold and with an arrow, which set a law's vector form apart from its shape."""
    letters = sorted({node.label for node in query.walk() if node.role is Role.LETTER})[:_MOST_PAIRED]
    return [f"l{Node(f'{style} {letter}').lettered:x}" for letter in letters for style in (r"\mathbf", r"\vec")]


def _settled(node: Node) -> list[Node]:
    """The largest subexpressions that have no wildcard."""
    if node.has_wildcard:
        return [part for child in node.children for part in _settled(child)]
    return [node] if node.children else []


def _spread(terms: list[str], most: int, keep: int = 0) -> list[str]:
    """The first `keep`, then those of the lowest digests, so that two long formulas keep the same ones."""
    return terms if len(terms) <= most else terms[:keep] + sorted(terms[keep:], key=lambda term: term[:0:-1])[:most]


class _Terms:
    """Those of a tree, in the order in which they are stored.

    whole   the formula, and its shape with how often its letters recur
    parts   subexpressions and pairs of commutative operands, with their letters and without, and unusual symbols
    links   paths of two and three steps down the tree, which survive a change anywhere else
    """

    def __init__(self, tree: Node) -> None:
        self.parts: list[str] = []
        self.links: list[str] = []
        self._letters = [tree.label] if tree.is_letter else []
        if tree.children:
            self._add(tree, "")
        elif not tree.has_wildcard:
            self.parts.append(f"l{tree.lettered:x}")
        repeats = sorted(map(self._letters.count, set(self._letters)))
        self.whole = [f"x{tree.lettered:x}", f"w{digest(f'{tree.shape}{repeats}'):x}"]

    def _add(self, node: Node, above: str) -> None:
        label, children, parts = node.label, node.children, self.parts
        if not node.has_wildcard:
            parts += f"l{node.lettered:x}", f"s{node.shape:x}"
        is_ordered = label not in COMMUTATIVE
        if not is_ordered and len(children) > 2:
            for one, other in combinations([child for child in children[:_MOST_PAIRED] if not child.has_wildcard], 2):
                shape, lettered = pair_digests(label, one, other)
                parts += f"l{lettered:x}", f"s{shape:x}"
        links: list[str] = []
        place = 0
        for child in children:
            if child.role is not Role.WILDCARD:
                step, paths = _step(above, label, place, child.head)
                links += paths
                if child.children:
                    self._add(child, step)
                elif len(child.label) > 1:
                    parts.append(f"l{child.lettered:x}")
                if child.head == LETTER_HEAD:
                    self._letters.append(child.label)
            place += is_ordered
        links.append(_link(label))
        if children[0].lettered == children[1].lettered if len(children) == 2 else _has_twins(children):
            links.append(_link(f"{label} twice"))
        self.links[:0] = links


def _has_twins(operands: tuple[Node, ...]) -> bool:
    return len(operands) > 1 and len({operand.lettered for operand in operands}) < len(operands)


@lru_cache(maxsize=10_000)
def _step(above: str, label: str, place: int, head: str) -> tuple[str, list[str]]:
    """The step from an operator to an operand, and the links that end with it."""
    step = f"{label} {place} "
    return step, [_link(step + head)] * (head != LETTER_HEAD) + [_link(above + step + head)] * bool(above)


@lru_cache(maxsize=2000)
def _link(path: str) -> str:
    return f"p{digest(path):x}"
