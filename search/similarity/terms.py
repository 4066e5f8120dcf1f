"""The terms under which an index files a formula, and those by which a query looks for it.

A term is a letter for its family and a digest, in plain ASCII. Stored terms must be made again when these change.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from search.similarity.grammar import parse
from search.similarity.tree import COMMUTATIVE, Node, Role, digest

MOST_STORED = 300
MOST_ASKED = 60
_MOST_PAIRED = 5


@dataclass(frozen=True, slots=True)
class Filing:
    """What is stored of a distinct formula. `size` counts the nodes of its tree."""

    normal: str
    size: int
    terms: str


@dataclass(frozen=True, slots=True)
class Probe:
    """A formula with a `decisive` term very likely matches; one that contains the query has every `required` term."""

    decisive: tuple[str, ...]
    required: tuple[str, ...]
    others: tuple[str, ...]
    size: int


def filing(normal: str) -> Filing:
    tree = parse(normal)
    terms = dict.fromkeys((*_whole(tree), *_parts(tree), *_links(tree)))
    return Filing(normal, tree.size, " ".join(_spread(list(terms), MOST_STORED, keep=4)))


def probe(query: Node) -> Probe:
    links = list(dict.fromkeys(_links(query)))
    parts = list(dict.fromkeys(_parts(query)))
    decisive = [] if query.has_wildcard else [*_whole(query), *parts[:1]]
    # The query may be some of the operands of a longer sum, whose own shape is then another.
    inner = query.children if query.label in COMMUTATIVE or query.has_wildcard else (query,)
    shapes = [_term("s", node.shape) for part in inner for node in part.walk() if _is_settled(node)]
    required = _spread(list(dict.fromkeys((*shapes, *links))), MOST_ASKED // 4)
    others = _spread([term for term in (*parts, *links) if term not in decisive], MOST_ASKED)
    return Probe(tuple(decisive), tuple(required), tuple(others), query.size)


def _term(family: str, value: int) -> str:
    return f"{family}{value:x}"


def _is_settled(node: Node) -> bool:
    return bool(node.children) and not node.has_wildcard


def _spread(terms: list[str], most: int, keep: int = 0) -> list[str]:
    """The first `keep`, then those of the lowest digests, so that two long formulas keep the same ones."""
    return terms if len(terms) <= most else terms[:keep] + sorted(terms[keep:], key=lambda term: term[:0:-1])[:most]


def _whole(tree: Node) -> list[str]:
    repeats = sorted(Counter(node.label for node in tree.walk() if node.is_letter).values())
    return [_term("x", tree.lettered), _term("w", digest(f"{tree.shape}{repeats}"))]


def _parts(tree: Node) -> list[str]:
    """Subexpressions and pairs of commutative operands, with their letters and without, and unusual symbols."""
    terms: list[str] = []
    for node in tree.walk():
        if _is_settled(node):
            terms += (_term("l", node.lettered), _term("s", node.shape))
        elif node.role is not Role.WILDCARD and not node.children and (len(node.label) > 1 or node is tree):
            terms.append(_term("l", node.lettered))
        if node.label in COMMUTATIVE and len(node.children) > 2:
            operands = [child for child in node.children[:_MOST_PAIRED] if not child.has_wildcard]
            for pair in (Node(node.label, pair) for pair in combinations(operands, 2)):
                terms += (_term("l", pair.lettered), _term("s", pair.shape))
    return terms


def _links(tree: Node) -> list[str]:
    """Paths of two and three steps down the tree, which survive a change anywhere else."""
    terms = []
    pending = [(tree, "")]
    while pending:
        node, above = pending.pop()
        for place, child in enumerate(node.children):
            if child.role is Role.WILDCARD:
                continue
            step = f"{node.head} {0 if node.label in COMMUTATIVE else place} "
            if not child.is_letter:
                terms.append(_term("p", digest(step + child.head)))
            if above:
                terms.append(_term("p", digest(above + step + child.head)))
            pending.append((child, step))
        if node.children:
            terms.append(_term("p", digest(node.head)))
        if len({child.lettered for child in node.children}) < len(node.children):
            terms.append(_term("p", digest(f"{node.head} twice")))
    return terms
