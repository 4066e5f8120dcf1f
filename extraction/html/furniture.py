"""The parts of a page that are not its content: navigation, side bars, footers, controls and hidden twins."""

import re
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extraction.html.images import Attributes

_NEVER_CONTENT = frozenset({
    "head", "style", "noscript", "template", "iframe", "button", "select", "textarea", "dialog", "canvas", "video",
    "audio", "map", "rt", "rp", "epub:default", "d-bibliography", "dt-bibliography",
})  # fmt: skip
_ROLES = frozenset({"navigation", "search", "banner", "contentinfo", "dialog", "menu", "menubar", "toolbar", "doc-toc"})
_NAMES = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|navbox|navheader|navfooter|navpath|menu|sidebar|sphinxsidebar|sidenav|toc"
    r"|toctree|tableofcontents|table-of-contents|breadcrumbs?|footer|masthead|topbar|toolbar|pagination|pager"
    r"|prev-next|crosslinks|related|share|sharing|sharedaddy|social|cookies?|advert|ads|comments|comment-list"
    r"|commentlist|catlinks|printfooter|noprint|skip-link|book-summary|onlyprint|navrow|tooltip|dropdown-menu"
    r"|sample-code|linenos|ace_editor|codemirror|syntaxhighlighter|crayon-syntax)"
    r"(?![a-z])"
)
_NAMED = frozenset({"div", "aside", "ul", "ol", "table", "td", "header", "section", "form", "details"})
_AROUND_NAME = re.compile(r"^(?:site|page|main|top|left|right|global|mw)[-_]?|[-_]?\d+$")
_ORNAMENTS = re.compile(
    r"(?:^| )(?:headerlink|header-anchor|heading-anchor|anchorjs-link|anchor-section|hash-link|permalink|autopermalink"
    r"|mw-editsection|mw-cite-backlink|mw-jump-link|mw-ref|footnote-ref(?:erence)?|footnote-back(?:ref)?|sr-only"
    r"|visually-hidden|screen-reader-text|viewcode-link"
    r"|material-icons|material-symbols\S*|ltx_note_mark|ltx_ERROR)(?: |$)"
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOLDED = re.compile(r"collaps|fold|toggle|spoiler|knowl|solution|answer|proof|hint|tab", re.IGNORECASE)
_PERMALINK_SIGNS = frozenset("¶#§🔗↩")
# Each of these tests reads a whole subtree, so their number is bounded.
_MOST_WRAPPERS = 30
_MOST_LISTS = 300
_PROSE_SHARE, _LINK_SHARE = 0.8, 0.9


class Furniture:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._page = tree.body
        self._wrappers = self._lists = 0
        self._main_line: set[int] = set()
        self._main_id = 0
        mains = tree.css("main, [role=main]") or tree.css("#content, #main, #main-content, article:has(h1)")
        if mains and self._holds_most_prose(mains[0]):
            self._main_id = mains[0].mem_id
            node: LexborNode | None = mains[0]
            while node:
                self._main_line.add(node.mem_id)
                node = node.parent
        self.around_main = self._main_line - {self._main_id}

    def is_beside_main(self, node: LexborNode) -> bool:
        """Whether a child of an element `around_main` lies outside the main content."""
        return node.mem_id not in self._main_line and node.tag != "script"

    def includes(self, node: LexborNode, tag: str, attributes: Attributes) -> bool:
        if tag in _NEVER_CONTENT:
            return True
        classes = attributes.get("class") or ""
        if _is_ornament(classes) or (tag == "sup" and _is_note_mark(node, classes)):
            return True
        if tag in ("span", "i") and (attributes.get("aria-hidden") == "true" or classes == "type"):
            return _is_decoration(node, classes)
        if tag == "summary":
            return node.css_first(".collapsed + .expanded") is not None
        if tag == "a":
            words = node.text().strip() if "#" in (attributes.get("href") or "") else ""
            return words.strip("\ufe0e") in _PERMALINK_SIGNS or words.startswith("Skip to ")
        if tag in ("body", "html") or node.mem_id in self._main_line:
            return False
        if (
            tag in ("nav", "footer")
            or attributes.get("role") in _ROLES
            or (tag in _NAMED and _is_named(tag, classes, attributes.get("id")))
        ):
            return not (self._is_wrapper(node) or self._is_margin_note(node, classes))
        if tag in ("ul", "ol", "table") and self._is_list_of_links(node):
            return True
        style = attributes.get("style")
        if "hidden" in attributes or "hidden" in classes.split() or (style and _HIDDEN_STYLE.search(style)):
            return not (_FOLDED.search(f"{classes} {attributes.get('id')}") or node.css_first("p, math"))
        return False

    def _is_list_of_links(self, node: LexborNode) -> bool:
        self._lists += 1
        if (
            self._lists > _MOST_LISTS
            or len(links := node.css("a[href]")) < 3
            or node.css_first("math, img[alt*='\\\\']")
        ):
            return False
        return sum(len(link.text(strip=True)) for link in links) > _LINK_SHARE * len(node.text(strip=True))

    def _is_margin_note(self, node: LexborNode, classes: str) -> bool:
        """A side bar of prose within the main content is part of the text."""
        is_aside = bool(self._main_id) and "sidebar" in classes.split() and node.css_first("p") is not None
        return is_aside and _prose_length(node) > _PROSE_SHARE * len(node.text(strip=True))

    def _is_wrapper(self, node: LexborNode) -> bool:
        """A name such as "with-sidebar" may be on the element that holds the whole article."""
        if self._wrappers < _MOST_WRAPPERS and not self._holds_most_prose(node):
            return False
        self._wrappers += 1
        return True

    def _holds_most_prose(self, node: LexborNode) -> bool:
        length = len(node.text(strip=True))
        return 2 * length > self._prose_length and 2 * (length - _other_length(node)) > self._prose_length

    @cached_property
    def _prose_length(self) -> int:
        return _prose_length(self._page) if self._page else 0


def _is_decoration(node: LexborNode, classes: str) -> bool:
    """An icon or a visual twin; or the word "Section", which PreTeXt writes into a heading and then hides."""
    if classes == "type":
        return node.text() in ("Section", "Subsection", "Subsubsection")
    return node.css_first("img, math, svg") is None


def _is_note_mark(superscript: LexborNode, classes: str) -> bool:
    link = superscript.first_child
    return "reference" in classes or (
        link is not None and link.tag == "a" and "#" in (link.attributes.get("href") or "")
    )


def _prose_length(node: LexborNode) -> int:
    return len(node.text(strip=True)) - _other_length(node)


def _other_length(node: LexborNode) -> int:
    return sum([len(other.text(strip=True)) for other in node.css("a[href], script, style, option")])


@lru_cache(maxsize=4096)
def _is_ornament(classes: str) -> bool:
    return bool(_ORNAMENTS.search(classes))


@lru_cache(maxsize=4096)
def _has_named_class(classes: str) -> bool:
    return bool(_NAMES.search(classes.lower()))


def _is_named(tag: str, classes: str, identifier: str | None) -> bool:
    """An id counts only as a whole and not on a section, as it is often made from a heading: "related-rates"."""
    if _has_named_class(classes):
        return True
    if not identifier or tag == "section" or "section" in classes:
        return False
    return bool(_NAMES.fullmatch(_AROUND_NAME.sub("", identifier.lower())))
