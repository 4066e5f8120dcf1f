"""Compare a query with a formula."""

from dataclasses import dataclass
from typing import Literal

from extraction.tex.normal import normal_form
from search.similarity import wildcards
from search.similarity.grammar import parse
from search.similarity.resemblance import resemblance, views
from search.similarity.terms import Probe, probe
from search.similarity.tree import Node
from search.similarity.unifying import Unifier

Kind = Literal["same", "renamed", "contains", "similar"]

LEAST_RESEMBLANCE = 0.2
# A shorter query, such as x or x², is found in too many formulas once its letters may change.
_SMALLEST_RENAMED_PART = 5
_BELOW_RENAMED = 0.89
_CONTAINS_LIFT, _CONTAINS_RENAMED_LIFT = 0.3, 0.15


@dataclass(frozen=True, slots=True)
class Match:
    """The same formula scores 0.99 or 1, a renamed one 0.9 to 0.98, and the other two kinds less."""

    kind: Kind
    score: float


class Pattern:
    """A query, read once for all the formulas that it is compared with."""

    def __init__(self, tex: str) -> None:
        self._normal = normal_form(wildcards.as_commands(tex))
        self._tree = parse(self._normal)
        self._views = views(self._tree)

    @property
    def probe(self) -> Probe:
        return probe(self._tree)

    def match(self, normal: str) -> Match | None:
        """Takes a normal form. A query with wildcards asks for a form, so nothing merely resembles it."""
        query, formula = self._tree, parse(normal)
        if not self._normal:
            return None
        if normal == self._normal:
            return Match("same", 1.0)
        alike = resemblance(self._views, views(formula))
        if Unifier(may_rename=False).equals(query, formula):
            if query.has_wildcard:
                return Match("same", 0.99 + 0.01 * alike)
            return Match("same", 0.99) if _labels(query) == _labels(formula) else Match("renamed", 0.98)
        if query.children and Unifier(may_rename=True).equals(query, formula):
            in_order = [node.head for node in query.walk()] == [node.head for node in formula.walk()]
            return Match("renamed", 0.9 + 0.06 * alike + 0.01 * in_order)
        if lift := self._containment(formula):
            return Match("contains", _BELOW_RENAMED * (lift + (1 - lift) * alike))
        if query.has_wildcard or alike < LEAST_RESEMBLANCE:
            return None
        return Match("similar", _BELOW_RENAMED * alike)

    def _containment(self, formula: Node) -> float:
        query = self._tree
        if Unifier(may_rename=False).is_within(query, formula):
            return _CONTAINS_LIFT
        if query.size >= _SMALLEST_RENAMED_PART and Unifier(may_rename=True).is_within(query, formula):
            return _CONTAINS_RENAMED_LIFT
        return 0.0


def _labels(tree: Node) -> list[str]:
    return [node.label for node in tree.walk()]
