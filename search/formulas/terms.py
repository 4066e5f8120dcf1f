"""The terms under which an index files a formula, and those by which a query looks for it.

A term is a letter for its family and a digest, in plain ASCII. Stored terms must be made again when these change.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from operator import attrgetter

from search.formulas.grammar import parse
from search.formulas.tree import COMMUTATIVE, LETTER_HEAD, Node, Role, digest, is_short

MOST_STORED = 300
MOST_ASKED = 60
_MOST_PAIRED = 5
_LETTERED = attrgetter("lettered")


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
    nodes = list(tree.walk())
    terms = dict.fromkeys((*_whole(nodes), *_parts(nodes), *_links(tree)))
    return Posting(normal, tree.size, " ".join(_spread(list(terms), MOST_STORED, keep=4)))


def probe(query: Node) -> Probe:
    nodes = list(query.walk())
    links = list(dict.fromkeys(_links(query)))
    parts = list(dict.fromkeys(_parts(nodes)))
    same, renamed = _whole(nodes)
    verbatim = () if query.has_wildcard else (same, *parts[:1])
    # The query may be some of the operands of a longer sum, whose own shape is then another.
    inner = query.children if query.label in COMMUTATIVE or query.has_wildcard else (query,)
    shapes = [f"s{node.shape:x}" for part in inner for node in part.walk() if _is_settled(node)]
    required = _spread(list(dict.fromkeys((*shapes, *links))), MOST_ASKED // 4)
    others = _spread([term for term in (*parts, *links) if term not in verbatim], MOST_ASKED)
    if is_short(query):
        return Probe(verbatim, (), (), (*others, renamed, *_as_vectors(nodes)))
    return Probe(verbatim, () if query.has_wildcard else (renamed,), tuple(required), tuple(others))


def _as_vectors(nodes: list[Node]) -> list[str]:
    """The terms of the letters in bold and with an arrow, which set a law's vector form apart from its shape."""
    letters = sorted({node.label for node in nodes if node.role is Role.LETTER})[:_MOST_PAIRED]
    return [f"l{Node(f'{style} {letter}').lettered:x}" for letter in letters for style in (r"\mathbf", r"\vec")]


def _is_settled(node: Node) -> bool:
    return bool(node.children) and not node.has_wildcard


def _spread(terms: list[str], most: int, keep: int = 0) -> list[str]:
    """The first `keep`, then those of the lowest digests, so that two long formulas keep the same ones."""
    return terms if len(terms) <= most else terms[:keep] + sorted(terms[keep:], key=lambda term: term[:0:-1])[:most]


def _whole(nodes: list[Node]) -> list[str]:
    """`nodes` is the walk of a tree, here and below."""
    repeats = sorted(Counter([node.label for node in nodes if node.head == LETTER_HEAD]).values())
    return [f"x{nodes[0].lettered:x}", f"w{digest(f'{nodes[0].shape}{repeats}'):x}"]


def _parts(nodes: list[Node]) -> list[str]:
    """Subexpressions and pairs of commutative operands, with their letters and without, and unusual symbols."""
    terms: list[str] = []
    for node in nodes:
        if not node.children:
            if (len(node.label) > 1 or len(nodes) == 1) and not node.has_wildcard:
                terms.append(f"l{node.lettered:x}")
            continue
        if not node.has_wildcard:
            terms += (f"l{node.lettered:x}", f"s{node.shape:x}")
        if len(node.children) > 2 and node.label in COMMUTATIVE:
            operands = [child for child in node.children[:_MOST_PAIRED] if not child.has_wildcard]
            for one, other in combinations(operands, 2):
                terms += (
                    _pair("l", node.label, one.lettered, other.lettered),
                    _pair("s", node.label, one.shape, other.shape),
                )
    return terms


@lru_cache(maxsize=20_000)
def _pair(family: str, label: str, one: int, other: int) -> str:
    """The term that a node of just these two operands would have."""
    return f"{family}{digest(f'{label}{sorted((one, other))}'):x}"


def _links(tree: Node) -> list[str]:
    """Paths of two and three steps down the tree, which survive a change anywhere else."""
    terms = []
    pending = [(tree, "")] if tree.children else []
    while pending:
        node, above = pending.pop()
        is_ordered, step = node.label not in COMMUTATIVE, f"{node.head} 0 "
        for place, child in enumerate(node.children):
            if child.role is Role.WILDCARD:
                continue
            if place and is_ordered:
                step = f"{node.head} {place} "
            if child.head != LETTER_HEAD:
                terms.append(_link(step + child.head))
            if above:
                terms.append(_link(above + step + child.head))
            if child.children:
                pending.append((child, step))
        terms.append(_link(node.head))
        if len(node.children) > 1 and len(set(map(_LETTERED, node.children))) < len(node.children):
            terms.append(_link(f"{node.head} twice"))
    return terms


@lru_cache(maxsize=20_000)
def _link(path: str) -> str:
    return f"p{digest(path):x}"
