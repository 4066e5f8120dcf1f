"""How alike two formulas are, from 0 to 1: the mean overlap of several views of them."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from extraction.tex.vocabulary import commands
from search.formulas.notation import LARGE_OPERATORS, LEVEL_OF
from search.formulas.spelling import in_order, overlap, spelling
from search.formulas.tree import COMMUTATIVE, EQUALS, NOTHING, Node, Role, leaf

_SIDE_LIFT = 0.12
_FRAGMENT_SHARE = 0.9  # for a formula that breaks off, as one line of a derivation does
# What a symbol says of a formula's subject, as against a number: coth says much, and a comma little.
_RARE_WEIGHT, _LETTER_WEIGHT, _SIGN_WEIGHT, _JOINT_WEIGHT = 1.5, 0.6, 0.55, 0.25
_LIMIT_SHARE = 0.4
_EVERYDAY = commands("sum int lim sqrt sin cos log ln partial infty pi dots times hat bar")
# Relations, and whatever joins statements.
_JOINTS = frozenset({"gathered", *(symbol for symbol, level in LEVEL_OF.items() if level <= LEVEL_OF[EQUALS])})
_MOST_PAIRED = 6
# Letters that authors use for the same kind of thing: coefficients, functions, indices.
_ALPHABETS = ("abcde", "fgh", "ijklmn")
_NEAR_SYNONYMS = {
    **dict.fromkeys((r"\subseteq", r"\subsetneq"), r"\subset"),
    **dict.fromkeys((r"\leq", r"< \leq"), "<"),
    **dict.fromkeys((r"\equiv", r"\approx", r"\cong"), "="),
    r"\ln": r"\log",
}
_INFINITY = leaf(r"\infty", Role.SYMBOL)


class Views:
    """`labels` are the symbols in order, and `parents` the operators that each variable stands under.

    A variable is the same with or without its bold or arrow. Each of `paths` is a table, as its columns, with a row
    for each of `nodes`: the last steps down to it, and what it is. The first step is empty for a node too near the top.
    """

    __slots__ = ("bags", "labels", "nodes", "parents", "paths", "shares", "sides", "spelling")

    def __init__(self, normal: str, tree: Node) -> None:
        self.spelling = spelling(normal)
        self.sides = list(_sides(tree))
        self.parents: dict[str, list[str]] = {}
        rows = []
        pending = [(tree, 1.0, "", "", "")]
        while pending:
            node, share, parent, second, third = pending.pop()
            label = head = kind = alphabet = node.label
            if node.role is Role.LETTER:
                letter, alphabet = _letter_and_alphabet(label)
                head = kind = node.head
                self.parents.setdefault(letter, []).append(parent)
            elif node.role is Role.NUMBER:
                kind = alphabet = "number"
            elif operands := node.children:
                head = kind = alphabet = _NEAR_SYNONYMS.get(label, label)
                is_ordered, limit_share = label not in COMMUTATIVE, share
                if label in LARGE_OPERATORS:
                    operands, limit_share = _with_both_limits(node), share * _LIMIT_SHARE
                for place in range(len(operands) - 1, -1, -1):
                    step = f"{head}{place}" if is_ordered else head
                    pending.append((operands[place], limit_share if place else share, step, parent, second))
            rows.append((node, share, label, head, kind, alphabet, parent, second, third))
        self.nodes, self.shares, self.labels, heads, kinds, alphabets, *steps = zip(*rows, strict=True)
        one, two, three = steps
        self.paths = (one, heads), (one, alphabets), (one, two, kinds), (three, two, one, heads)
        repeats = [pair for places in self.parents.values() for pair in combinations(sorted(places)[:_MOST_PAIRED], 2)]
        tokens = self.spelling
        self.bags: tuple[Collection[Hashable], ...] = repeats, list(zip(tokens, tokens[1:], tokens[2:], strict=False))


class _Wanted:
    """A bag of the query's features, each with a weight."""

    def __init__(self, features: Iterable[tuple[Hashable, float]]) -> None:
        self._counts: dict[Hashable, int] = {}
        self._weights: dict[Hashable, float] = {}
        for feature, weight in features:
            if weight:
                self._counts[feature] = self._counts.get(feature, 0) + 1
                self._weights[feature] = self._weights.get(feature, 0) + weight
        self.total = sum(self._weights.values())
        for feature, count in self._counts.items():
            self._weights[feature] /= count * self.total

    def overlap(self, offered: Iterable[Hashable], count: int) -> float:
        left, weights, shared, recall = self._counts.copy(), self._weights, 0, 0.0
        for feature in filter(left.get, offered):
            left[feature] -= 1
            shared += 1
            recall += weights[feature]
        return shared and overlap(recall, shared / count)


class Resemblance:
    def __init__(self, query: Views) -> None:
        self._query = query
        weights = [share * _weight(node) for node, share in zip(query.nodes, query.shares, strict=True)]
        self._symbols = _Wanted(dict(sorted(zip(query.labels, weights, strict=True))).items())
        self._paths = [
            _Wanted((path, weight) for path, weight in zip(zip(*table, strict=True), weights, strict=True) if path[0])
            for table in query.paths
        ]
        self._bags = [_Wanted((feature, 1) for feature in bag) for bag in query.bags]
        self._sides = [side for side in query.sides if side.children]

    def of(self, formula: Views) -> float:
        symbols = set(formula.labels)
        overlaps = [in_order(self._query.labels, formula.labels), self._symbols.overlap(symbols, len(symbols))]
        for wanted, table in zip(self._paths, formula.paths, strict=True):
            if wanted.total:
                overlaps.append(wanted.overlap(zip(*table, strict=True), len(table[0]) - table[0].count("")))
        for wanted, bag in zip(self._bags, formula.bags, strict=True):
            if wanted.total:
                overlaps.append(wanted.overlap(bag, len(bag)))
        # Rounded, since a sum's last digit depends on the order of a set, and would break ties by chance.
        alike = round(sum(overlaps) / len(overlaps), 9)
        alike += (1 - alike) * _SIDE_LIFT * self._of_sides(formula)
        return alike * _FRAGMENT_SHARE if NOTHING in formula.sides and NOTHING not in self._query.sides else alike

    def of_letters(self, formula: Views) -> float:
        """The share of the query's variables that the formula also uses."""
        letters = self._query.parents.keys()
        return len(letters & formula.parents.keys()) / len(letters) if letters else 1.0

    def of_letters_in_place(self, formula: Views) -> float:
        """Likewise, under the same operators: I = VR has only the R of V = IR in place."""
        parents = self._query.parents
        in_place = sum(sorted(parents[letter]) == sorted(formula.parents.get(letter, ())) for letter in parents)
        return in_place / len(parents) if parents else 1.0

    def _of_sides(self, formula: Views) -> float:
        """The share of the query that stands as whole sides of the formula, which then says something of it."""
        shapes = {side.shape for side in formula.sides}
        stated = sum(side.size for side in self._sides if side.shape in shapes)
        return stated and stated / sum(side.size for side in self._sides)


def _weight(node: Node) -> float:
    if node.role is Role.WILDCARD or not node.label:
        return 0.0
    if node.role is Role.NUMBER or node.label in _EVERYDAY:
        return 1.0
    if node.role is Role.LETTER:
        return _LETTER_WEIGHT
    return _JOINT_WEIGHT if _is_joint(node) else _RARE_WEIGHT if node.label.startswith("\\") else _SIGN_WEIGHT


def _is_joint(node: Node) -> bool:
    return bool(node.children) and node.label.partition(" ")[0] in _JOINTS


def _sides(node: Node) -> Iterator[Node]:
    if _is_joint(node):
        for child in node.children:
            yield from _sides(child)
    else:
        yield node


def _with_both_limits(node: Node) -> tuple[Node, ...]:
    """A sum over n ≥ 1 runs from n = 1 to infinity."""
    term, *limits = node.children
    if node.label in (r"\sum", r"\prod") and [(limit.label, len(limit.children)) for limit in limits] == [(r"\leq", 2)]:
        start, index = limits[0].children
        if start.role is Role.NUMBER:
            return term, Node(EQUALS, (index, start)), _INFINITY
    return node.children


@lru_cache(maxsize=1000)
def _letter_and_alphabet(label: str) -> tuple[str, str]:
    letter = label.rpartition(" ")[2]
    if len(letter) > 1 or letter.isupper():
        return letter, "greek" if len(letter) > 1 else "capital"
    return letter, next((letters for letters in _ALPHABETS if letter in letters), "unknown")
