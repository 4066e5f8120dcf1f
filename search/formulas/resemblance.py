"""How alike two formulas are, from 0 to 1: the mean overlap of several views of their trees."""

from collections import Counter
from collections.abc import Hashable
from functools import cache
from itertools import combinations

from rapidfuzz.distance import LCSseq

from search.formulas.tree import COMMUTATIVE, Node, Role

# To lack a part of the query counts this much, and to have more than the query counts the rest.
RECALL_SHARE = 0.85
_MOST_PAIRED = 6
# Letters that authors use for the same kind of thing: coefficients, functions, indices.
_CUSTOMS = ("abcde", "fgh", "ijklmn")


class Views:
    """`labels` are the symbols in order, and `letters` the variables among them, without their bold or arrow."""

    __slots__ = ("bags", "labels", "letters")

    def __init__(self, tree: Node) -> None:
        self.labels: list[str] = []
        self.letters: list[str] = []
        steps: list[Hashable] = []
        customs: list[Hashable] = []
        paths: list[Hashable] = []
        long_paths: list[Hashable] = []
        siblings: list[Hashable] = []
        uses: dict[str, list[str]] = {}
        pending = [(tree, "", "", "")]
        while pending:
            node, parent, second, third = pending.pop()
            role, head = node.role, _head(node)
            if role is Role.WILDCARD:
                continue
            kind = "number" if role is Role.NUMBER else head
            self.labels.append(node.label)
            if role is Role.LETTER:
                self.letters.append(node.label.rpartition(" ")[2])
                uses.setdefault(node.label, []).append(parent)
            if parent:
                steps.append((parent, head))
                customs.append((parent, _custom(self.letters[-1]) if role is Role.LETTER else kind))
                paths.append((second, parent, kind))
            if third:
                long_paths.append((third, second, parent, head))
            if children := node.children:
                is_ordered = node.label not in COMMUTATIVE
                for place in reversed(range(len(children))):
                    pending.append((children[place], f"{head}{place}" if is_ordered else head, parent, second))
                siblings += [(head, pair) for pair in combinations(sorted(map(_head, children))[:_MOST_PAIRED], 2)]
        repeats: list[Hashable] = [
            pair for places in uses.values() for pair in combinations(sorted(places)[:_MOST_PAIRED], 2)
        ]
        self.bags = (steps, customs, paths, long_paths, siblings, repeats)


class Resemblance:
    def __init__(self, query: Views) -> None:
        self._query = query
        self._wanted = [Counter(bag) for bag in query.bags]

    def of(self, formula: Views) -> float:
        labels = self._query.labels
        overlaps = [_overlap(LCSseq.similarity(labels, formula.labels), len(labels), len(formula.labels))]
        for wanted, own, offered in zip(self._wanted, self._query.bags, formula.bags, strict=True):
            if wanted:
                left = dict(wanted)
                shared = 0
                for feature in offered:
                    if left.get(feature):
                        left[feature] -= 1
                        shared += 1
                overlaps.append(_overlap(shared, len(own), len(offered)))
        return sum(overlaps) / len(overlaps)

    def of_letters(self, formula: Views) -> float:
        """The share of the query's variables that the formula also uses."""
        letters = set(self._query.letters)
        return len(letters.intersection(formula.letters)) / len(letters) if letters else 1.0


def _overlap(shared: int, wanted: int, offered: int) -> float:
    return shared and shared / (RECALL_SHARE * wanted + (1 - RECALL_SHARE) * offered)


def _head(node: Node) -> str:
    return node.label if node.role is Role.CONSTANT else node.head


@cache
def _custom(letter: str) -> str:
    if len(letter) > 1 or letter.isupper():
        return "greek" if len(letter) > 1 else "capital"
    return next((letters for letters in _CUSTOMS if letter in letters), "unknown")
