"""Compare a query with a formula."""

from dataclasses import dataclass
from typing import Literal

from extraction.tex.normal import normal_form
from search.formulas import wildcards
from search.formulas.grammar import parse
from search.formulas.resemblance import Resemblance, Views
from search.formulas.spelling import skeleton
from search.formulas.tree import EQUALS, INDEX, POWER, PRODUCT, Node, Role, is_short
from search.formulas.unifier import Unifier, possible_places

Kind = Literal["same", "renamed", "contains", "similar"]

_LEAST_RESEMBLANCE = 0.2
# A shorter query, such as x or x², is found in too many formulas once its letters may change.
_SMALLEST_RENAMED_PART = 5
MOST_OF_A_RESEMBLANCE = 0.89
_SAME_LETTERS = 0.978
_CONTAINS_LIFT, _CONTAINS_RENAMED_LIFT = 0.12, 0.1
_AKIN_BY_SHAPE = 0.6


@dataclass(frozen=True, slots=True)
class Match:
    """At a score of 0.9 or more the formula is the query, or states it. One that `is_akin` is alike not by chance.

    BA is only similar to AB, as they may be matrices; but it may as well be the law that was meant, and scores so.
    """

    kind: Kind
    score: float
    is_akin: bool = True


class Pattern:
    """A query, read once for all the formulas that it is compared with."""

    def __init__(self, tex: str) -> None:
        self.normal = normal_form(wildcards.as_commands(tex))
        self.tree = parse(self.normal)
        self.is_short = is_short(self.tree)
        self._views = Views(self.normal, self.tree)
        self._resemblance = Resemblance(self._views)
        self._skeleton = skeleton(self.normal)

    def match(self, normal: str) -> Match | None:
        """Takes a normal form. A query with wildcards asks for a form, so nothing merely resembles it."""
        if not self.normal:
            return None
        if normal == self.normal:
            return Match("same", 1.0)
        query, formula = self.tree, parse(normal)
        if query.size == formula.size or query.has_wildcard:
            if Unifier(may_rename=False).equals(query, formula):
                return self._equal(normal, formula)
            if query.children and Unifier(may_rename=True).equals(query, formula):
                return self._renamed(normal, formula)
        lift = self._containment(formula)
        return None if query.has_wildcard and not lift else self._partial(normal, formula, lift)

    def _equal(self, normal: str, formula: Node) -> Match:
        views = Views(normal, formula)
        if self.tree.has_wildcard:
            return Match("same", 0.99 + 0.01 * self._resemblance.of(views))
        if _matrix_products(formula) != _matrix_products(self.tree) or self._confuses_products(views):
            return Match("similar", _SAME_LETTERS)
        return Match("same", 0.99) if views.labels == self._views.labels else Match("renamed", 0.98)

    def _renamed(self, normal: str, formula: Node) -> Match:
        """The query's own letters tell most, as in a vector form; then that it is written in the same way."""
        views = Views(normal, formula)
        kept = self._resemblance.of_letters_in_place(views)
        is_akin = kept > 0.5 or not self.is_short
        manner = 0.015 * (skeleton(normal) == self._skeleton) + 0.012 * self._resemblance.of(views)
        return Match("renamed", (0.9 if is_akin else 0.7) + 0.05 * kept**3 + manner, is_akin)

    def _partial(self, normal: str, formula: Node, lift: float) -> Match | None:
        views = Views(normal, formula)
        alike, shared = self._resemblance.of(views), self._resemblance.of_letters(views)
        if not lift and alike < _LEAST_RESEMBLANCE:
            return None
        if self.is_short and lift == _CONTAINS_LIFT:
            return Match("contains", 0.945 + 0.01 * alike)
        if self.is_short and shared == 1 and self.tree.label == EQUALS:
            doubt = 0.15 if self.normal in normal else 0.5  # ΔE = hf spells out E = hf, and f = E/h has its letters
            alike = 1 - doubt * (1 - alike)
        score = MOST_OF_A_RESEMBLANCE * (lift + (1 - lift) * alike)
        is_akin = shared > 0.5 or (score >= _AKIN_BY_SHAPE and not self.is_short)
        return Match("contains" if lift else "similar", score, is_akin)

    def _confuses_products(self, views: Views) -> bool:
        signs = [{r"\times", r"\cdot"} & set(each.spelling) for each in (views, self._views)]
        return all(signs) and signs[0] != signs[1] and bool(_matrix_products(self.tree))

    def _containment(self, formula: Node) -> float:
        query = self.tree
        if formula.size <= query.size or not (places := possible_places(query, formula)):
            return 0.0
        if Unifier(may_rename=False).is_among(query, places):
            return _CONTAINS_LIFT
        if query.size >= _SMALLEST_RENAMED_PART and Unifier(may_rename=True).is_among(query, places):
            return _CONTAINS_RENAMED_LIFT
        return 0.0


def _matrix_products(tree: Node) -> set[tuple[int, ...]]:
    """The order of the factors that may be matrices or operators, in each product that has several."""
    products = (node.children for node in tree.walk() if node.label == PRODUCT)
    orders = (tuple(factor.lettered for factor in factors if _may_be_a_matrix(factor)) for factors in products)
    return {order for order in orders if len(order) > 1}


def _may_be_a_matrix(factor: Node) -> bool:
    while factor.label in (POWER, INDEX):
        factor = factor.children[0]
    return factor.role is Role.LETTER and (factor.label[-1].isupper() or " " in factor.label)  # as "bold x" is
