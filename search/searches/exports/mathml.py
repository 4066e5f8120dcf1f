"""A formula as a MathML tree, from which its Typst, its Word equation and its plain text are written."""

import re
from xml.etree.ElementTree import Element, fromstring

from extraction.rendering import RenderError, to_mathml

ROWS = frozenset({"math", "mrow", "mpadded", "mstyle", "mtd"})
TOKENS = frozenset({"mi", "mn", "mo", "mtext"})
SCRIPTED = frozenset({"msub", "msup", "msubsup", "munder", "mover", "munderover"})
LARGE_OPERATORS = frozenset("∑∏∐∫∬∭∮∯∰⋃⋂⋁⋀⨁⨂")
OPENING, CLOSING = "([{⟨⌊⌈", ")]}⟩⌋⌉"
PAIRS = dict(zip(OPENING, CLOSING, strict=True))
LINE = "\u0305"
# The combining form of each accent. The converter marks an overline with a low line.
_ACCENTS = dict(
    zip(
        "ˆ^˜~¯˙¨ˇ˘´ˊ`ˋ˚→←\u0332_‾",
        "\u0302\u0302\u0303\u0303\u0304\u0307\u0308\u030c\u0306\u0301\u0301\u0300\u0300\u030a\u20d7\u20d6" + LINE * 3,
        strict=True,
    )
)
_INVISIBLE = re.compile("[\u2061-\u2064\u200b\ufe00-\ufe0f]")
_WIDE_EM = 0.9


def parse(tex: str) -> Element:
    """With no namespace, and nothing that only adjusts spacing. Raises RenderError."""
    root = fromstring(to_mathml(tex))
    for node in reversed(list(root.iter())):
        node.tag, node.text = node.tag.rpartition("}")[2], _INVISIBLE.sub("", node.text or "").replace("\xa0", " ")
        if node.tag in ROWS or node.tag in ("msqrt", "menclose"):
            node[:] = [part for child in node for part in _flattened(child)]
        else:
            node[:] = [child[0] if child.tag == "mrow" and len(child) == 1 else child for child in node]
    return root


def _flattened(node: Element) -> list[Element]:
    if node.tag == "mspace":
        width = re.match(r"[\d.]+(?=em)", node.get("width", ""))
        return [node] if width and float(width[0]) > _WIDE_EM else []
    if node.tag in ROWS and not any(fences(node)):
        return list(node)
    return [] if node.tag == "mphantom" or (node.tag in TOKENS and not (node.text or "").strip()) else [node]


def fences(row: Element) -> tuple[str, str]:
    """The brackets at the ends of a row that grow with it."""

    def bracket(node: Element) -> str:
        is_fence = node.tag == "mo" and node.get("stretchy") != "false" and "minsize" not in node.attrib
        return (node.text or "") if is_fence and node.text in (*OPENING, *CLOSING, "|", "‖", "∣", "∥") else ""

    return (bracket(row[0]), bracket(row[-1])) if row.tag == "mrow" and len(row) > 1 else ("", "")


def inside(row: Element) -> list[Element]:
    opening, closing = fences(row)
    return list(row)[bool(opening) : len(row) - bool(closing)]


def scripts(node: Element) -> tuple[Element, Element | None, Element | None]:
    """The base, what is below, and what is above."""
    below = None if node.tag in ("msup", "mover") else node[1]
    return node[0], below, None if node.tag in ("msub", "munder") else node[-1]


def accent(node: Element) -> str:
    """The combining character or the brace that is put on the base, if any."""
    if node.tag not in ("mover", "munder") or "true" not in (node.get("accent"), node.get("accentunder")):
        return ""
    return _ACCENTS.get(node[1].text or "", node[1].text or "")


def is_aligned(table: Element) -> bool:
    """Rows of equations, and not a matrix."""
    return table.get("displaystyle") == "true"


def unknown(node: Element) -> RenderError:
    return RenderError(f"The formula has a part that cannot be converted: {node.tag}.")
