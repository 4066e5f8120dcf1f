"""A page's nodes while structures are built of them: found by place, or by the order of painting."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from math import floor

from extraction.pdf.model import MATH_STYLE, Kind, Node, Role, Row, Rule, bounds

_BAND = 12.0  # points
_MOST_BANDS = 200  # bands that one node is filed under


class Sheet:
    def __init__(self, glyphs: list[Node], bars: list[Rule]) -> None:
        """`glyphs` are in painting order. Each one's `order` is set to its index."""
        self._slots: list[Node | None] = list(glyphs)
        self._bars = bars
        self._confidences = [glyph.confidence for glyph in glyphs]
        self._sources: dict[Node, list[Node | Rule]] = {}
        self._bands = bands = defaultdict[int, list[Node]](list)
        for order, glyph in enumerate(glyphs):
            glyph.order = order
            if glyph.bottom - glyph.top < _BAND:  # filed by its top alone, so a search starts one band early
                bands[floor(glyph.top / _BAND)].append(glyph)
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
            for band in range(floor(top / _BAND) - 1, floor(bottom / _BAND) + 1)
            for node in self._bands.get(band, ())
            if node.left < right and node.right > left and node.bottom > top and node.top < bottom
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

    def is_barred(self, x: float, top: float, bottom: float) -> bool:
        """Whether a bar crosses the way between two heights."""
        return any(top < bar.top and bar.bottom < bottom and bar.left < x < bar.right for bar in self._bars)

    def marks_of(self, nodes: Iterable[Node]) -> tuple[list[Node], list[Rule]]:
        """Fresh copies of the glyphs that nodes were built of, and their bars."""
        glyphs: list[Node] = []
        bars: list[Rule] = []
        waiting: list[Node | Rule] = list(nodes)
        while waiting:
            item = waiting.pop()
            if isinstance(item, Rule):
                bars.append(item)
            elif item.kind is Kind.GLYPH:
                glyphs.append(item.copy())
                glyphs[-1].confidence = self._confidences[item.order]
            else:
                waiting += self._sources.get(item, ())
        return glyphs, bars

    def remove(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self._slots[node.order] = None

    def collapse(
        self, kind: Kind, text: str, parts: tuple[Row, ...], others: Iterable[Node | Rule], like: Node | Row
    ) -> Node:
        """Put one node, on the baseline of `like`, in the place of its parts' nodes and the others."""
        items = [*(node for part in parts for node in part.nodes), *others]
        nodes = [item for item in items if isinstance(item, Node)]
        self.remove(nodes)
        left, top, right, bottom = bounds(items)
        order, confidence = min(node.order for node in nodes), min(node.confidence for node in nodes)
        whole = Node(text, Role.STRUCTURE, MATH_STYLE, left, right, top, bottom, like.y, like.size, order)
        whole.centred, whole.confidence, whole.kind, whole.parts = like.centred, confidence, kind, parts
        self._slots[order] = whole
        self._sources[whole] = items
        self._index(whole)
        return whole

    def _index(self, node: Node) -> None:
        first, last = floor(node.top / _BAND), floor(node.bottom / _BAND)
        for band in range(max(first, -1), min(last, first + _MOST_BANDS) + 1):
            self._bands[band].append(node)
