"""A page's nodes while structures are built of them: found by place, or by the order of painting."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from extraction.pdf.model import MATH_STYLE, Kind, Node, Role, Row, Rule, bounds

_BAND = 12  # points
_MOST_BANDS = 200  # bands that one node is filed under


class Sheet:
    def __init__(self, glyphs: list[Node]) -> None:
        """`glyphs` are in painting order, and each one's `order` is its index."""
        self._slots: list[Node | None] = list(glyphs)
        self._bands: defaultdict[int, list[Node]] = defaultdict(list)
        for glyph in glyphs:
            if (band := int(glyph.top // _BAND)) == glyph.bottom // _BAND:
                self._bands[band].append(glyph)
            else:
                self._index(glyph)

    def __iter__(self) -> Iterator[Node]:
        return filter(None, self._slots)

    def __contains__(self, node: Node) -> bool:
        return self._slots[node.order] is node

    def within(self, left: float, top: float, right: float, bottom: float) -> list[Node]:
        """The nodes that reach into a box, in painting order."""
        slots = self._slots
        found = {
            node.order: node
            for band in range(int(top // _BAND), int(bottom // _BAND) + 1)
            for node in self._bands.get(band, ())
            if node.right > left and node.left < right and node.bottom > top and node.top < bottom
            if slots[node.order] is node
        }
        return [found[order] for order in sorted(found)]

    def onwards(self, node: Node, step: int) -> Iterator[Node]:
        """The nodes painted after this one, or with a step of -1 before it, nearest first."""
        for order in range(node.order + step, len(self._slots) if step > 0 else -1, step):
            if neighbour := self._slots[order]:
                yield neighbour

    def run_around(self, seed: Node, belongs: Callable[[Node], bool]) -> list[Node]:
        """The seed, and the unbroken run of belonging nodes that were painted around it."""
        run = [seed]
        for step in (-1, 1):
            for node in self.onwards(seed, step):
                if not belongs(node):
                    break
                run.append(node)
            if step < 0:
                run.reverse()
        return run

    def are_consecutive(self, nodes: Iterable[Node]) -> bool:
        orders = {node.order for node in nodes}
        return all(order in orders or not self._slots[order] for order in range(min(orders), max(orders)))

    def collapse(
        self, kind: Kind, text: str, parts: tuple[Row, ...], others: Iterable[Node | Rule], like: Node | Row
    ) -> Node:
        """Put one node, on the baseline of `like`, in the place of its parts' nodes and the others."""
        items = [*(node for part in parts for node in part.nodes), *others]
        nodes = [item for item in items if isinstance(item, Node)]
        for node in nodes:
            self._slots[node.order] = None
        left, top, right, bottom = bounds(items)
        order, confidence = min(node.order for node in nodes), min(node.confidence for node in nodes)
        whole = Node(text, Role.STRUCTURE, MATH_STYLE, left, right, top, bottom, like.y, like.size, order)
        whole.centred, whole.confidence, whole.kind, whole.parts = like.centred, confidence, kind, parts
        self._slots[order] = whole
        self._index(whole)
        return whole

    def _index(self, node: Node) -> None:
        first, last = int(node.top // _BAND), int(node.bottom // _BAND)
        for band in range(max(first, -1), min(last, first + _MOST_BANDS) + 1):
            self._bands[band].append(node)
