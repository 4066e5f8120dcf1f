"""How alike two formulas are, from 0 to 1, when neither is the other renamed."""

from collections import Counter

from search.similarity.tree import COMMUTATIVE, Node, Role

Bag = Counter[object]

# The weight of each view of a formula, and how much more it counts to lack a part of the query than to have extra.
WEIGHTS = {"symbols": 1.0, "paths": 1.0, "shapes": 1.0, "lettered": 1.0, "repeats": 1.0}
RECALL_SHARE = 0.7


def views(tree: Node) -> dict[str, Bag]:
    """Bags of a formula's features. Only `lettered` and `letters` see which letters it uses."""
    symbols: list[object] = []
    letters: list[object] = []
    paths: list[object] = []
    shapes: list[object] = []
    lettered: list[object] = []
    repeats: list[object] = []
    uses: dict[str, list[tuple[str, str]]] = {}
    pending = [(tree, "", "")]
    while pending:
        node, parent, grandparent = pending.pop()
        if node.role is Role.WILDCARD:
            continue
        head = node.label if node.role is Role.CONSTANT else node.head
        if node.role is not Role.LETTER:
            symbols.append(head)
        if parent:
            paths.append((parent, head))
        if grandparent:
            paths.append((grandparent, parent, head))
        if node.children:
            shapes.append(node.shape)
            lettered.append(node.lettered)
            is_ordered = node.label not in COMMUTATIVE
            pending += [(child, f"{head}{at * is_ordered}", parent) for at, child in enumerate(node.children)]
        else:
            letters.append(node.label)
            lettered.append((parent, node.label))
            if node.role is Role.LETTER:
                uses.setdefault(node.label, []).append((parent, grandparent))
    for places in uses.values():
        kinds = sorted(parent for parent, _ in places)[:8]
        repeats += [(one, other) for at, one in enumerate(kinds) for other in kinds[:at]]
    bags = {
        "symbols": symbols,
        "letters": letters,
        "paths": paths,
        "shapes": shapes,
        "lettered": lettered,
        "repeats": repeats,
    }
    return {name: Counter(features) for name, features in bags.items()}


def resemblance(query: dict[str, Bag], formula: dict[str, Bag]) -> float:
    total = weights = 0.0
    for name, weight in WEIGHTS.items():
        if wanted := query[name]:
            offered = formula[name]
            shared = sum(min(wanted[feature], offered[feature]) for feature in wanted.keys() & offered.keys())
            total += weight * shared / (RECALL_SHARE * wanted.total() + (1 - RECALL_SHARE) * offered.total())
            weights += weight
    return total / weights if weights else 0.0
