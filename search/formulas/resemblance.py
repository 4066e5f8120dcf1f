"""How alike two formulas are, from 0 to 1: the mean overlap of several views of them."""

from collections import Counter
from collections.abc import Collection, Hashable
from functools import cache
from itertools import combinations

from rapidfuzz.distance import LCSseq

from extraction.tex.tokens import tokenize
from search.formulas.notation import LETTERS
from search.formulas.tree import COMMUTATIVE, Node, Role

# To lack a part of the query counts this much, and to have more than the query counts the rest.
_RECALL_SHARE = 0.85
_MOST_PAIRED = 6
_LONGEST_SPELLED = 2000
# Letters that authors use for the same kind of thing: coefficients, functions, indices.
_ALPHABETS = ("abcde", "fgh", "ijklmn")
_NEAR_SYNONYMS = {
    **dict.fromkeys((r"\subseteq", r"\subsetneq"), r"\subset"),
    **dict.fromkeys((r"\leq", r"< \leq"), "<"),
    **dict.fromkeys((r"\equiv", r"\approx", r"\cong"), "="),
    r"\ln": r"\log",
}


class Spelling:
    """A normal form's tokens: `shown` without the braces, and `skeleton` with every letter blank."""

    __slots__ = ("shown", "skeleton")

    def __init__(self, normal: str) -> None:
        tokens = tokenize(normal[:_LONGEST_SPELLED])
        self.shown = [token for token in tokens if token not in "{}"]
        self.skeleton = ["" if token in LETTERS else token for token in tokens]

    def likeness(self, formula: "Spelling") -> float:
        """A guess at the resemblance that needs no tree."""
        return (_in_order(self.shown, formula.shown) + _in_order(self.skeleton, formula.skeleton)) / 2


class Views:
    """`labels` are the symbols in order, and `parents` the operators that each variable stands under.

    A variable is the same with or without its bold or arrow.
    """

    __slots__ = ("bags", "labels", "parents", "spelling")

    def __init__(self, normal: str, tree: Node) -> None:
        self.spelling = Spelling(normal)
        self.labels: list[str] = []
        self.parents: dict[str, list[str]] = {}
        edges: list[Hashable] = []
        alphabet_edges: list[Hashable] = []
        paths: list[Hashable] = []
        long_paths: list[Hashable] = []
        siblings: list[Hashable] = []
        pending = [(tree, _head(tree), "", "", "")]
        while pending:
            node, head, parent, second, third = pending.pop()
            if node.role is Role.WILDCARD:
                continue
            kind = alphabet = "number" if node.role is Role.NUMBER else head
            self.labels.append(node.label)
            if node.role is Role.LETTER:
                letter = node.label.rpartition(" ")[2]
                alphabet = _alphabet(letter)
                self.parents.setdefault(letter, []).append(parent)
            if parent:
                edges.append((parent, head))
                alphabet_edges.append((parent, alphabet))
                paths.append((second, parent, kind))
            if third:
                long_paths.append((third, second, parent, head))
            if children := node.children:
                heads = list(map(_head, children))
                is_ordered = node.label not in COMMUTATIVE
                for place in reversed(range(len(children))):
                    step = f"{head}{place}" if is_ordered else head
                    pending.append((children[place], heads[place], step, parent, second))
                siblings += [(head, pair) for pair in combinations(sorted(heads)[:_MOST_PAIRED], 2)]
        repeats = [pair for places in self.parents.values() for pair in combinations(sorted(places)[:_MOST_PAIRED], 2)]
        tokens = self.spelling.shown
        trigrams = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
        self.bags: tuple[Collection[Hashable], ...]
        self.bags = (edges, alphabet_edges, paths, long_paths, siblings, repeats, trigrams, set(self.labels))


class Resemblance:
    def __init__(self, query: Views) -> None:
        self._query = query
        self._wanted = [Counter(bag) for bag in query.bags]

    def of(self, formula: Views) -> float:
        overlaps = [_in_order(self._query.labels, formula.labels)]
        for wanted, own, offered in zip(self._wanted, self._query.bags, formula.bags, strict=True):
            if wanted:
                left = dict(wanted)
                shared = 0
                for feature in filter(left.get, offered):
                    left[feature] -= 1
                    shared += 1
                overlaps.append(_overlap(shared, len(own), len(offered)))
        return sum(overlaps) / len(overlaps)

    def of_letters(self, formula: Views) -> float:
        """The share of the query's variables that the formula also uses."""
        letters = self._query.parents.keys()
        return len(letters & formula.parents.keys()) / len(letters) if letters else 1.0

    def of_letters_in_place(self, formula: Views) -> float:
        """Likewise, under the same operators: I = VR has only the R of V = IR in place."""
        parents = self._query.parents
        in_place = sum(sorted(parents[letter]) == sorted(formula.parents.get(letter, ())) for letter in parents)
        return in_place / len(parents) if parents else 1.0


def _in_order(wanted: list[str], offered: list[str]) -> float:
    return _overlap(LCSseq.similarity(wanted, offered), len(wanted), len(offered))


def _overlap(shared: int, wanted: int, offered: int) -> float:
    return shared and shared / (_RECALL_SHARE * wanted + (1 - _RECALL_SHARE) * offered)


def _head(node: Node) -> str:
    return node.label if node.role is Role.CONSTANT else _NEAR_SYNONYMS.get(node.head, node.head)


@cache
def _alphabet(letter: str) -> str:
    if len(letter) > 1 or letter.isupper():
        return "greek" if len(letter) > 1 else "capital"
    return next((letters for letters in _ALPHABETS if letter in letters), "unknown")
