"""Compare a query with a formula."""

from dataclasses import dataclass
from typing import Literal

from extraction.tex.normal import normal_form
from extraction.tex.tokens import tokenize
from search.formulas import notation, wildcards
from search.formulas.grammar import parse
from search.formulas.resemblance import Resemblance, Views
from search.formulas.terms import Probe, probe
from search.formulas.tree import INDEX, POWER, PRODUCT, Node, Role
from search.formulas.unifier import Unifier

Kind = Literal["same", "renamed", "contains", "similar"]

LEAST_RESEMBLANCE = 0.25
# A shorter query, such as x or x², is found in too many formulas once its letters may change.
_SMALLEST_RENAMED_PART = 5
_BELOW_RENAMED = 0.89
_SAME_LETTERS = 0.978
_CONTAINS_LIFT, _CONTAINS_RENAMED_LIFT = 0.2, 0.15


@dataclass(frozen=True, slots=True)
class Match:
    """The same formula scores 0.99 to 1, a renamed one 0.9 to 0.98, and the other two kinds less.

    BA is only similar to AB, as they may be matrices; but it may as well be the law that was meant, and scores so.
    """

    kind: Kind
    score: float


class Pattern:
    """A query, read once for all the formulas that it is compared with."""

    def __init__(self, tex: str) -> None:
        self._normal = normal_form(wildcards.as_commands(tex))
        self._tree = parse(self._normal)
        self._views = Views(self._tree)
        self._resemblance = Resemblance(self._views)
        self._skeleton = _without_letters(self._normal)

    @property
    def has_wildcard(self) -> bool:
        return self._tree.has_wildcard

    @property
    def probe(self) -> Probe:
        return probe(self._tree)

    def match(self, normal: str) -> Match | None:
        """Takes a normal form. A query with wildcards asks for a form, so nothing merely resembles it."""
        if not self._normal:
            return None
        if normal == self._normal:
            return Match("same", 1.0)
        query, formula = self._tree, parse(normal)
        is_equal = Unifier(may_rename=False).equals(query, formula)
        is_renamed = not is_equal and bool(query.children) and Unifier(may_rename=True).equals(query, formula)
        lift = 0.0 if is_equal or is_renamed else self._containment(formula)
        if query.has_wildcard and not (is_equal or is_renamed or lift):
            return None
        views = Views(formula)
        alike = self._resemblance.of(views)
        if is_equal:
            if query.has_wildcard:
                return Match("same", 0.99 + 0.01 * alike)
            if _matrix_products(formula) != _matrix_products(query) or self._confuses_products(normal):
                return Match("similar", _SAME_LETTERS)
            return Match("same", 0.99) if views.labels == self._views.labels else Match("renamed", 0.98)
        if is_renamed:
            # The query's own letters tell most, as in a vector form; then that it is written in the same way.
            kept = self._resemblance.of_letters(views) ** 3
            written_alike = _without_letters(normal) == self._skeleton
            return Match("renamed", 0.9 + 0.04 * kept + 0.02 * written_alike + 0.015 * alike)
        if lift:
            return Match("contains", _BELOW_RENAMED * (lift + (1 - lift) * alike))
        return Match("similar", _BELOW_RENAMED * alike) if alike >= LEAST_RESEMBLANCE else None

    def _confuses_products(self, normal: str) -> bool:
        signs = [{r"\times", r"\cdot"} & set(tokenize(each)) for each in (normal, self._normal)]
        return all(signs) and signs[0] != signs[1] and bool(_matrix_products(self._tree))

    def _containment(self, formula: Node) -> float:
        query = self._tree
        if formula.size <= query.size:
            return 0.0
        if Unifier(may_rename=False).is_within(query, formula):
            return _CONTAINS_LIFT
        if query.size >= _SMALLEST_RENAMED_PART and Unifier(may_rename=True).is_within(query, formula):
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


def _without_letters(normal: str) -> list[str]:
    return ["" if token.isalpha() or token in notation.LETTERS else token for token in tokenize(normal)]
