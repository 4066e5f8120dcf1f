"""The walk over a page's tree, in reading order and without recursion."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extraction.builder import DocumentBuilder
from extraction.html import elements, pieces, rows, wrappers
from extraction.html.config import read_config
from extraction.html.finishing import DEFINITION
from extraction.html.furniture import Furniture
from extraction.html.images import Attributes, read_image
from extraction.html.inline import inline_marks
from extraction.html.lines import LineWriter, text_of
from extraction.html.outline import Boxes, class_box
from extraction.html.pieces import Found, Literal, Piece, unmarked

Exit = Callable[[], None]

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_ITEMS = frozenset({"li", "td", "th", "dt", "caption", "figcaption", "summary", "legend"})
_CONTAINERS = frozenset({
    "div", "section", "article", "aside", "main", "blockquote", "details", "figure", "fieldset", "center", "table",
    "ul", "ol", "dl", "header", "footer", "form", "nav", "address",
})  # fmt: skip
_BLOCKS = _CONTAINERS | _ITEMS | _HEADINGS.keys() | {"p", "dd", "tr", "hr", "pre"}
_CODE = frozenset({"code", "tt", "kbd", "samp"})
_SOURCE_COMMENT = re.compile(r"\s*MATH\s(.+)", re.DOTALL)  # latex2html writes the TeX before its image
_LEAD_LENGTH = 60


class Walk:
    def __init__(self, tree: LexborHTMLParser, builder: DocumentBuilder) -> None:
        base = tree.css_first("base[href]")
        self._builder = builder
        self._config = read_config(tree)
        self._writer = LineWriter(builder, self._config, (base.attributes["href"] or "") if base else "")
        self._furniture = Furniture(tree)
        self._boxes = Boxes(builder)
        self._numbered = rows.numbered_holders(tree)
        self._line: list[Piece] = []
        self._last_line: list[Piece] = []
        self._image_source = ""
        self._depth = 0
        self._one_line_depth = 0  # inside a heading or a numbered row, where blocks do not break the line
        self._opens_item = False
        self._opens_frame = False

    def run(self, root: LexborNode) -> None:
        stack: list[tuple[LexborNode, Exit | None, bool]] = []
        node: LexborNode | None = root
        around_main, is_around_main = self._furniture.around_main, False  # whether the node's parent is
        while node is not None or stack:
            if node is None:
                node, leave, is_around_main = stack.pop()
                if leave:
                    leave()
            elif node.is_text_node:
                text = node.text_content or ""
                self._line.append(text if text.isascii() else pieces.MARK.sub("", text))
            elif not node.is_element_node:
                if source := _SOURCE_COMMENT.match(node.comment_content or ""):
                    self._image_source = source[1]
            elif (entered := self._enter(node, is_around_main)) is not False:
                stack.append((node, entered, is_around_main))
                is_around_main = node.mem_id in around_main
                node = node.first_child
                continue
            node = node.next
        self._end_line()
        self._writer.warn_of_skipped()

    def _enter(self, node: LexborNode, is_around_main: bool) -> Exit | pieces.Closed | None:
        """Begin an element. Returns what is to be done at its end, or False if its children are not to be read."""
        tag, attributes = node.tag or "", node.attributes
        classes = _class_names(attributes.get("class") or "")
        if is_around_main and self._furniture.is_beside_main(node):
            return self._pass_over(node, tag)
        if elements.may_hold_formula(tag, attributes, classes):
            piece = elements.read_formula(node, tag, attributes, classes)
            if piece is not None:
                return self._add(piece, tag)
        if self._furniture.includes(node, tag, attributes):
            return self._pass_over(node, tag)
        if tag in ("img", "object", "embed"):
            return self._image(node, attributes)
        if (piece := wrappers.read_wrapper(node, tag, attributes, classes, self._config)) is not None:
            return self._add(piece, tag)
        if tag in _CODE or tag == "pre" or "sig-param" in classes:
            return self._add(Literal(unmarked(node.text())) if tag != "pre" else "", tag)
        if tag == "br":
            return self._add(" " if self._one_line_depth else pieces.BREAK, tag)
        if tag in _BLOCKS:
            return self._block(node, tag, attributes, classes)
        if marks := inline_marks(tag, attributes.get("class") or "", attributes.get("style") or ""):
            self._line.append(marks[0])
            return partial(self._append, marks[1])
        return None

    def _append(self, piece: Piece) -> None:
        self._line.append(piece)

    def _add(self, piece: Piece, tag: str) -> pieces.Closed:
        if tag in _BLOCKS:
            self._end_line()
        self._line.append(piece)
        if tag in _BLOCKS:
            self._end_line()
        return False

    def _pass_over(self, node: LexborNode, tag: str) -> pieces.Closed:
        """Leave an element out, but for the macros that it defines."""
        if tag not in ("textarea", "style", "head") and DEFINITION.search(text := node.text()):
            self._end_line()
            self._writer.define(text)
        return self._add("", tag)

    def _image(self, node: LexborNode, attributes: Attributes) -> pieces.Closed:
        parents = [parent for parent in (node.parent, node.parent and node.parent.parent) if parent]
        if node.tag == "object":
            attributes = {**attributes, "alt": node.text()}
        found = read_image(
            attributes,
            in_math=any(wrappers.is_math_class(parent.attributes.get("class") or "") for parent in parents),
            is_link=any(parent.tag == "a" for parent in parents),
            lead=self._lead(),
            source=self._image_source,
        )
        self._image_source, self._last_line = "", []
        return self._add(found or "", "img")

    def _lead(self) -> str:
        """The words that lead up to here. A formula at the end of the last line has used up those before it."""
        last = [] if self._last_line and isinstance(self._last_line[-1], Found) else self._last_line[-3:]
        words = "".join(map(text_of, last)).rstrip() + "".join(map(text_of, self._line[-8:]))
        return words.rstrip()[-_LEAD_LENGTH:]

    def _block(
        self, node: LexborNode, tag: str, attributes: Attributes, classes: frozenset[str]
    ) -> Exit | pieces.Closed | None:
        self._end_line()
        if self._one_line_depth:
            return self._end_line
        if tag == "table" and (equations := rows.equation_table(node, classes)):
            for equation in equations:
                self._add(equation, tag)
            return False
        if tag in _HEADINGS:
            return self._heading(node, _HEADINGS[tag])
        if node.mem_id in self._numbered or (tag == "tr" and rows.is_numbered_row(node)):
            self._one_line_depth += 1
            return self._end_numbered
        self._opens_item = tag in _ITEMS or (self._opens_item and tag not in ("dd", "center"))
        if kind := class_box(attributes.get("class") or "") if tag != "section" or len(classes) < 4 else None:
            self._boxes.start(kind)
        if tag in _CONTAINERS:
            self._depth += 1
            self._opens_frame = tag in ("blockquote", "details", "fieldset") or wrappers.is_framed(attributes)
        return partial(self._end_block, tag, kind is not None)

    def _end_block(self, tag: str, is_box: bool) -> None:
        self._end_line()
        if tag in _ITEMS:
            self._opens_item = False
        if tag in _CONTAINERS:
            self._depth -= 1
            self._opens_frame = False
            self._boxes.leave_container(self._depth)
        if is_box:
            self._boxes.end()

    def _end_numbered(self) -> None:
        self._one_line_depth -= 1
        self._line = rows.as_one_equation(self._writer.read(self._line))
        self._opens_item = False
        self._write_line()

    def _heading(self, node: LexborNode, level: int) -> Exit:
        self._one_line_depth += 1
        # The title of a box is no heading for what follows the box.
        if self._boxes.is_inside and node.parent and node.parent.tag != "section" and level > 2:
            self._line.append(pieces.BOLD)
            return partial(self._end_heading, pieces.BOLD_END)
        self._boxes.end_labelled()
        self._builder.start_heading(level)
        return partial(self._end_heading, "")

    def _end_heading(self, mark: str) -> None:
        self._one_line_depth -= 1
        self._writer.write(self._writer.read([*self._line, mark]), can_display=False)
        self._line, self._last_line = [], []
        self._builder.end_heading()

    def _end_line(self) -> None:
        if self._one_line_depth:
            self._line.append(" ")
            return
        for piece in self._line:
            if not isinstance(piece, str) or piece.strip():
                self._line = self._writer.read(self._line)
                self._write_line()
                return
        self._line = []

    def _write_line(self) -> None:
        parts, self._line = self._line, []
        is_shown = any(isinstance(part, Found) or text_of(part).strip() for part in parts)
        if is_shown:
            self._boxes.before_line(parts, self._depth, self._opens_frame)
        # What stands alone in an exercise is one of its items, like the entry of a list.
        self._writer.write(parts, can_display=not (self._opens_item or self._boxes.is_in_exercise))
        if is_shown:
            self._opens_item = self._opens_frame = False
            self._last_line = parts


@lru_cache(maxsize=4096)
def _class_names(classes: str) -> frozenset[str]:
    return frozenset(classes.split())
