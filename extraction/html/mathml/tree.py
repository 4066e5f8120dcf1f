"""A small MathML tree, made from a page's own MathML or from what a renderer drew."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

MAX_DEPTH = 100
_LONGEST_ROW = 2000
TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
GROUPS = frozenset({"math", "mrow", "mstyle", "mpadded", "mtd", "semantics"})
_INVISIBLE_OPERATORS = "\u2061\u2062\u2063\u2064\u200b"


class UnreadableMathError(Exception):
    """The markup holds something that cannot be put into TeX without a risk of getting it wrong."""


@dataclass(slots=True)
class Element:
    tag: str
    children: list["Element"] = field(default_factory=list)
    text: str = ""
    attributes: dict[str, str] = field(default_factory=dict)

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    @property
    def core(self) -> "Element":
        """The element itself, or the one thing that its wrappers hold."""
        element = self
        while element.tag in GROUPS:
            shown = [child for child in element.children if not child.is_blank]
            if len(shown) != 1:
                break
            element = shown[0]
        return element

    @property
    def symbol(self) -> str:
        """The text of a lone token, or nothing."""
        core = self.core
        return core.text.strip() if core.tag in TOKENS else ""

    @property
    def is_blank(self) -> bool:
        if self.tag in GROUPS:
            return all(child.is_blank for child in self.children)
        if self.tag in TOKENS:
            return not self.children and not self.text.strip().strip(_INVISIBLE_OPERATORS)
        return self.tag in ("mspace", "none", "mphantom", "maligngroup", "malignmark")


def from_node(node: LexborNode, variant: str = "", depth: int = 0) -> Element:
    """Copy a parsed <math> element, handing an inherited `mathvariant` down to its tokens."""
    if depth > MAX_DEPTH:
        raise UnreadableMathError("too many levels")
    tag = node.tag or ""
    attributes: dict[str, str] = {}
    if given := node.attributes:
        attributes = {name: value or "" for name, value in given.items()}
        variant = given.get("mathvariant") or ("bold" if given.get("fontweight") == "bold" else variant)
    children = [child for child in node.iter() if child.is_element_node]
    if len(children) > _LONGEST_ROW:
        raise UnreadableMathError("too many symbols")
    if tag in TOKENS and not (children and any((child.tag or "").startswith("m") for child in children)):
        if variant:
            attributes["mathvariant"] = variant
        return Element(tag, [], node.text(), attributes)
    if tag in TOKENS or not children:
        return _mixed(node, attributes, variant, depth)
    if tag in ("semantics", "maction"):
        children = [child for child in children if not (child.tag or "").startswith("annotation")]
        children = children[:1] if tag == "maction" else children
        tag = "mrow"
    return Element(tag, [from_node(child, variant, depth + 1) for child in children], attributes=attributes)


def _mixed(node: LexborNode, attributes: dict[str, str], variant: str, depth: int) -> Element:
    """A leaf, or a token that holds elements among its text, as some converters write."""
    tag = node.tag or ""
    if tag not in TOKENS:
        return Element(tag, text=node.text(), attributes=attributes)
    parts = [
        from_node(child, variant, depth + 1) if child.is_element_node else Element(tag, text=child.text())
        for child in node.iter(include_text=True)
        if not child.is_comment_node
    ]
    return Element("mrow", parts)
