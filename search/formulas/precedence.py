"""Binds a row of operands and operators into one tree."""

from dataclasses import dataclass

from search.formulas import notation
from search.formulas.tree import CALL, FRACTION, INDEX, NEGATIVE, NOTHING, POWER, PRODUCT, SUM, Node, Role

_MOST_NESTED = 6  # of operators in a row, such as sums of sums; any more stand side by side
_BEFORE_A_SIGNED_FACTOR = notation.TIMES | notation.OVER
_EULER = Node("e", role=Role.CONSTANT)


@dataclass(slots=True)
class Item:
    """An operand, or with no `node` an operator, and its scripts."""

    node: Node | None
    operator: str = ""
    below: Node | None = None
    above: Node | None = None
    is_bracketed: bool = False


def expression(items: list[Item]) -> Node:
    if len(items) < 2:
        return _scripted(items[0]) if items else NOTHING
    present = {item.operator for item in items}
    if present == {""}:
        return _multiplied(list(map(_scripted, _with_calls(items))))
    infixes = notation.LEVEL_OF.keys() & present
    if not infixes:
        return _sum(items)
    loosest = min(map(notation.LEVEL_OF.__getitem__, infixes))
    cuts = [place for place, item in enumerate(items) if notation.LEVEL_OF.get(item.operator) == loosest]
    operands = [expression(items[start + 1 : end]) for start, end in zip([-1, *cuts], [*cuts, len(items)], strict=True)]
    operators = list(dict.fromkeys(items[place].operator for place in cuts))
    if all(operator in notation.MIRRORED for operator in operators):
        operators, operands = [notation.MIRRORED[operator] for operator in operators], operands[::-1]
    return Node(" ".join(sorted(operators)), operands)


def _sum(items: list[Item]) -> Node:
    terms: list[tuple[str, list[Item]]] = [("+", [])]
    for item in items:
        factors = terms[-1][1]
        if item.operator in notation.SIGNS and not (factors and factors[-1].operator in _BEFORE_A_SIGNED_FACTOR):
            terms.append((item.operator, []))
        else:
            factors.append(item)
    if len(terms) > 1 and not terms[0][1]:
        del terms[0]
    signed = [_signed(sign, _product(_with_calls(factors), 0)) for sign, factors in terms]
    return signed[0] if len(signed) == 1 else Node(SUM, signed)


def _signed(sign: str, term: Node) -> Node:
    return term if sign == "+" and term is not NOTHING else Node(NEGATIVE if sign == "-" else f"sign {sign}", [term])


def _with_calls(items: list[Item]) -> list[Item]:
    """A letter before a bracket is a function, unless the bracket holds a sum, as in n(n+1)."""
    result: list[Item] = []
    for item in items:
        last = result[-1] if result and (item.is_bracketed or item.operator == "!") else None
        if last and last.node and item.operator == "!" and last.node.label != "!":
            result[-1] = Item(Node("!", [_scripted(last)]), "", item.below, item.above)
        elif last and _can_be_called(last) and item.node and item.is_bracketed and item.node.label != SUM:
            arguments = item.node.children if item.node.label == "()" else [item.node]
            result[-1] = Item(Node(CALL, [_scripted(last), *arguments]), "", item.below, item.above)
        else:
            result.append(item)
    return result


def _can_be_called(item: Item) -> bool:
    if item.node is None or item.is_bracketed or (item.above and item.above.role is Role.NUMBER):
        return False
    return item.node.is_letter or item.node.role is Role.WILDCARD


def _product(items: list[Item], depth: int) -> Node:
    factors: list[Node] = []
    place = 0
    while place < len(items):
        item = items[place]
        place += 1
        if not item.operator:
            factors.append(_scripted(item))
        elif item.operator in notation.PREFIXES and depth < _MOST_NESTED:
            end = _end_of_argument(items, place)
            factors.append(_applied(item, _product(items[place:end], depth + 1)))
            place = end
        elif item.operator in notation.OVER and factors and depth < _MOST_NESTED:
            end = _end_of_denominator(items, place, factors)
            depth += 1
            factors = [Node(FRACTION, [_multiplied(factors), _product(items[place:end], depth)])]
            place = end
        elif item.operator == r"\times" and factors and _is_vector(factors[-1]) and depth < _MOST_NESTED:
            return Node(r"\times", [_multiplied(factors), _product(items[place:], depth + 1)])
        elif item.operator not in notation.TIMES or place in (1, len(items)):
            factors.append(_scripted(item))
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
    return Node(PRODUCT, factors) if len(factors) > 1 else factors[0] if factors else NOTHING


def _applied(item: Item, argument: Node) -> Node:
    if item.operator == r"\exp":
        return Node(POWER, [_EULER, argument])
    if item.operator in notation.LARGE_OPERATORS:
        return Node(item.operator, [argument, *(limit for limit in (item.below, item.above) if limit)])
    applied = Node(item.operator, [argument, item.below] if item.below else [argument])
    return Node(POWER, [applied, item.above]) if item.above else applied


def _scripted(item: Item) -> Node:
    node = item.node or Node(item.operator, role=Role.SYMBOL)
    if item.below:
        node = Node(INDEX, [node, item.below])
    if item.above:
        is_exponential = node.label == "e" and item.above.role is not Role.NUMBER
        node = Node(POWER, [_EULER if is_exponential else node, item.above])
    return node
