"""Whether a formula is the query with its letters renamed, its wildcards filled in and its operands reordered."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from search.formulas.notation import LARGE_OPERATORS
from search.formulas.tree import COMMUTATIVE, EQUALS, LETTER_HEAD, Node, Role

MOST_STEPS = 3000
MOST_NODES = 250  # the search nests a few calls for each node of the query

# A letter's new name, the old name under "from <new name>", and the digest of what a wildcard stands for.
Bindings = dict[str, str | int]


class Unifier:
    """Gives up, finding no match, after MOST_STEPS: commutative matching takes exponential time at worst."""

    def __init__(self, *, may_rename: bool) -> None:
        self._may_rename = may_rename
        self._steps_left = MOST_STEPS

    def equals(self, query: Node, formula: Node) -> bool:
        if query.size > MOST_NODES:
            return query.lettered == formula.lettered or (self._may_rename and _renamed_in_order(query, formula))
        if self._may_rename and not query.has_wildcard and not _may_be_renamed(query, formula):
            return False
        return next(self._unify(query, formula, {}), None) is not None

    def is_among(self, query: Node, parts: Sequence[Node]) -> bool:
        """As one of them, or as some of the terms of a sum, the factors of a product or the sides of a chain."""
        for part in parts:
            if query.label in COMMUTATIVE and query.size <= MOST_NODES:
                if next(self._assign(_hardest_first(query), part.children, {}, None), None) is not None:
                    return True
            elif self.equals(query, part):
                return True
        return False

    def _unify(self, query: Node, formula: Node, bound: Bindings) -> Iterator[Bindings]:
        self._steps_left -= 1
        if self._steps_left < 0:
            return
        if query.role is Role.WILDCARD:
            if formula.label and bound.get(query.label, formula.lettered) == formula.lettered:
                yield bound | {query.label: formula.lettered}
        elif query.head != formula.head or (not query.has_wildcard and query.size != formula.size):
            return
        elif not query.has_wildcard and not self._may_rename:
            if query.lettered == formula.lettered:
                yield bound
        elif not query.has_wildcard and query.shape != formula.shape:
            return
        elif query.is_letter:
            if (renamed := _renaming(query, formula, bound)) is not None:
                yield renamed
        elif query.label in COMMUTATIVE:
            yield from self._assign(_hardest_first(query), formula.children, bound, query.label)
        elif len(query.children) == len(formula.children) or _leaves_limits_open(query):
            yield from self._in_order(query.children, formula.children, bound)

    def _in_order(self, wanted: Sequence[Node], offered: Sequence[Node], bound: Bindings) -> Iterator[Bindings]:
        if not wanted:
            yield bound
            return
        for extended in self._unify(wanted[0], offered[0], bound) if offered else ():
            yield from self._in_order(wanted[1:], offered[1:], extended)

    def _assign(
        self, wanted: Sequence[Node], offered: Sequence[Node], bound: Bindings, operator: str | None
    ) -> Iterator[Bindings]:
        """With an `operator` every operand must be used, and a wildcard may take several, joined by it."""
        if not wanted:
            if not offered or operator is None:
                yield bound
            return
        spare = len(offered) - len(wanted)
        if spare < 0:
            return
        takes_several = wanted[0].role is Role.WILDCARD and operator not in (None, EQUALS)
        for count in range(1, spare + 2 if takes_several else 2):
            if takes_several and len(wanted) == 1 and count < len(offered):
                continue
            for places in combinations(range(len(offered)), count):
                if self._steps_left < 0:
                    return
                taken = offered[places[0]] if count == 1 else Node(operator or "", tuple(offered[at] for at in places))
                for extended in self._unify(wanted[0], taken, bound):
                    rest = [operand for at, operand in enumerate(offered) if at not in places]
                    yield from self._assign(wanted[1:], rest, extended, operator)


def possible_places(query: Node, formula: Node) -> list[Node]:
    """The subexpressions that may hold the query, by their size and their shapes."""
    places, pending = [], [formula]
    shapes = {operand.shape for operand in query.children if not operand.has_wildcard}
    while pending:
        part = pending.pop()
        if part.size >= query.size:
            if part.head == query.head and shapes.issubset([operand.shape for operand in part.children]):
                places.append(part)
            pending += part.children[::-1]
    return places


def _leaves_limits_open(query: Node) -> bool:
    """A sum of ?a is any sum, whatever its limits."""
    return query.has_wildcard and query.label in LARGE_OPERATORS and len(query.children) == 1


def _hardest_first(query: Node) -> list[Node]:
    return sorted(query.children, key=lambda operand: (operand.role is Role.WILDCARD, -operand.size))


def _may_be_renamed(query: Node, formula: Node) -> bool:
    """Counting the letters spares a search through every order of the operands."""
    if query.shape != formula.shape:
        return False
    letters = [[node for node in tree.walk() if node.head == LETTER_HEAD] for tree in (query, formula)]
    old, new = (Counter([node.label for node in nodes]) for nodes in letters)
    constants = {node.label for nodes in letters for node in nodes if node.role is Role.CONSTANT}
    return sorted(old.values()) == sorted(new.values()) and all(old[label] == new[label] for label in constants)


def _renaming(old: Node, new: Node, bound: Bindings) -> Bindings | None:
    """One to one, and a constant keeps its name."""
    if old.label != new.label and Role.CONSTANT in (old.role, new.role):
        return None
    inverse = f"from {new.label}"
    if bound.get(old.label, new.label) != new.label or bound.get(inverse, old.label) != old.label:
        return None
    return bound if old.label in bound else bound | {old.label: new.label, inverse: old.label}


def _renamed_in_order(query: Node, formula: Node) -> bool:
    if query.shape != formula.shape or query.size != formula.size:
        return False
    bound: Bindings | None = {}
    for old, new in zip(query.walk(), formula.walk(), strict=True):
        if bound is None or old.head != new.head:
            return False
        bound = _renaming(old, new, bound) if old.is_letter else bound
    return bound is not None
