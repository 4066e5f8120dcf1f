"""Binds a row of operands and operators into one tree."""

from operator import attrgetter

from search.formulas import notation
from search.formulas.tree import CALL, FRACTION, INDEX, NEGATIVE, NOTHING, POWER, PRODUCT, SUM, Node, Role, leaf

_MOST_NESTED = 6  # of operators in a row, such as sums of sums; any more stand side by side
_BEFORE_A_SIGNED_FACTOR = notation.TIMES | notation.OVER
_INFIXES = frozenset(notation.LEVEL_OF)
_OPERATOR = attrgetter("operator")
_EULER = leaf("e", Role.CONSTANT)


class Item:
    """An operand, or with no `node` an operator, and its scripts. `scripted` is all that as one operand."""

    __slots__ = ("above", "below", "is_bracketed", "node", "operator", "scripted")

    def __init__(
        self,
        node: Node | None,
        operator: str = "",
        below: Node | None = None,
        above: Node | None = None,
        is_bracketed: bool = False,
    ) -> None:
        self.node, self.operator, self.is_bracketed = node, operator, is_bracketed
        self.below, self.above = below, above
        scripted = node or leaf(operator, Role.SYMBOL)
        if below:
            scripted = Node(INDEX, (scripted, below))
        if above:
            is_exponential = scripted.label == "e" and above.role is not Role.NUMBER
            scripted = Node(POWER, (_EULER if is_exponential else scripted, above))
        self.scripted = scripted


def expression(items: list[Item]) -> Node:
    if len(items) < 2:
        return items[0].scripted if items else NOTHING
    present = set(map(_OPERATOR, items))
    if infixes := _INFIXES & present:
        if len(infixes) > 1:
            infixes &= notation.INFIX_LEVELS[min(map(notation.LEVEL_OF.__getitem__, infixes))]
        return _chain(items, infixes)
    if "!" in present:
        items = _with_factorials(items)
    return _product(items, 0) if notation.SIGNS.isdisjoint(present) else _sum(items)


def called(function: Item, argument: Node) -> Node | None:
    """A letter before a bracket is a function, unless the bracket holds a sum, as in n(n+1)."""
    node = function.node
    if node is None or function.is_bracketed or (function.above and function.above.role is Role.NUMBER):
        return None
    if argument.label == SUM or not (node.is_letter or node.role is Role.WILDCARD):
        return None
    return Node(
        CALL, (function.scripted, *argument.children) if argument.label == "()" else (function.scripted, argument)
    )


def _chain(items: list[Item], operators: frozenset[str]) -> Node:
    operands, start = [], 0
    for place, item in enumerate(items):
        if item.operator in operators:
            operands.append(expression(items[start:place]))
            start = place + 1
    operands.append(expression(items[start:]))
    if operators <= notation.MIRRORED.keys():
        return Node(" ".join(sorted(map(notation.MIRRORED.__getitem__, operators))), tuple(operands[::-1]))
    return Node(" ".join(sorted(operators)), tuple(operands))


def _sum(items: list[Item]) -> Node:
    terms, sign, start = [], "+", 0
    for place, item in enumerate(items):
        if item.operator in notation.SIGNS and not (place and items[place - 1].operator in _BEFORE_A_SIGNED_FACTOR):
            if place:
                terms.append(_term(sign, items[start:place]))
            sign, start = item.operator, place + 1
    last = _term(sign, items[start:])
    return Node(SUM, (*terms, last)) if terms else last


def _term(sign: str, factors: list[Item]) -> Node:
    term = factors[0].scripted if len(factors) == 1 and factors[0].node else _product(factors, 0)
    return term if sign == "+" and term is not NOTHING else Node(NEGATIVE if sign == "-" else f"sign {sign}", (term,))


def _with_factorials(items: list[Item]) -> list[Item]:
    result: list[Item] = []
    for item in items:
        if item.operator == "!" and result and result[-1].node and result[-1].node.label != "!":
            result[-1] = Item(Node("!", (result[-1].scripted,)), "", item.below, item.above)
        else:
            result.append(item)
    return result


def _product(items: list[Item], depth: int) -> Node:
    factors: list[Node] = []
    place = 0
    while place < len(items):
        item = items[place]
        place += 1
        if not item.operator:
            factors.append(item.scripted)
        elif item.operator in notation.PREFIXES and depth < _MOST_NESTED:
            end = _end_of_argument(items, place)
            factors.append(_applied(item, _product(items[place:end], depth + 1)))
            place = end
        elif item.operator in notation.OVER and factors and depth < _MOST_NESTED:
            end = _end_of_denominator(items, place, factors)
            depth += 1
            factors = [Node(FRACTION, (_multiplied(factors), _product(items[place:end], depth)))]
            place = end
        elif item.operator == r"\times" and factors and _is_vector(factors[-1]) and depth < _MOST_NESTED:
            return Node(r"\times", (_multiplied(factors), _product(items[place:], depth + 1)))
        elif item.operator not in notation.TIMES or place in (1, len(items)):
            factors.append(item.scripted)
    return _multiplied(factors)


def _end_of_argument(items: list[Item], start: int) -> int:
    if items[start - 1].operator in notation.LARGE_OPERATORS or start == len(items):
        return len(items)
    if items[start].is_bracketed:
        return start + 1
    for place in range(start + 1, len(items)):
        node = items[place].node
        if node is None or (node.label == "d" and node.role is Role.CONSTANT):
            return place
    return len(items)


def _end_of_denominator(items: list[Item], start: int, numerator: list[Node]) -> int:
    """h/2π is over both factors, while 1/2 mv² is a half."""
    first = items[start].node if start < len(items) else None
    if first and (items[start].is_bracketed or (first.role is numerator[-1].role is Role.NUMBER)):
        return start + 1
    return next((place for place in range(start + 1, len(items)) if items[place].node is None), len(items))


def _is_vector(node: Node) -> bool:
    return (node.children[0] if node.children else node).label.startswith(notation.VECTOR_MARKS)


def _multiplied(factors: list[Node]) -> Node:
    return Node(PRODUCT, tuple(factors)) if len(factors) > 1 else factors[0] if factors else NOTHING


def _applied(item: Item, argument: Node) -> Node:
    if item.operator == r"\exp":
        return Node(POWER, (_EULER, argument))
    if item.operator in notation.LARGE_OPERATORS:
        return Node(item.operator, (argument, *filter(None, (item.below, item.above))))
    applied = Node(item.operator, (argument, item.below) if item.below else (argument,))
    return Node(POWER, (applied, item.above)) if item.above else applied
