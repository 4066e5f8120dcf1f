"""reStructuredText, through docutils. What Sphinx adds is first put in terms of what docutils knows."""

import re

from docutils import core, nodes
from docutils.parsers.rst.languages import en

from extraction.boxes import box_kind
from extraction.document import Document
from extraction.text.source import Math, decoded, tidied
from extraction.text.transcript import Transcript

_DIRECTIVE = re.compile(
    r"^(?P<indent>[ \t]*+(?:[-*+] +|#?\d*\. +)?)\.\. +(?P<name>[\w:.-]+?) ?::(?=\s)(?P<argument>.*)\n"
    r"(?P<options>(?:[ \t]++:[\w-]++:(?: .*)?\n)*+)",
    re.MULTILINE,
)
_ROLE = re.compile(r"(?<![\w`]):(?P<name>[\w.:+-]{1,40}):`(?P<text>[^`]{1,500})`")
_NOT_PROSE = re.compile(
    r"code.*|.*code|.*include|toctree|highlight|plot|i?python|doctest|test.*|auto.*|.*module|index|graphviz|tikz|uml"
    r"|jupyter.*|.*gallery|bibliography|raw|contents|date"
)
_UNSPACED = re.compile("[ぁ-ヿ一-鿿]")
_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "line_length_limit": 100_000,
}
_UNREAD = (
    nodes.literal_block, nodes.doctest_block, nodes.comment, nodes.system_message, nodes.substitution_definition,
    nodes.footnote_reference, nodes.label,
)  # fmt: skip


def read_rst(data: bytes) -> Document:
    transcript, source = Transcript(), tidied(decoded(data)) + "\n"
    source = _ROLE.sub(_known_role, _DIRECTIVE.sub(lambda match: _known_directive(match, transcript), source))
    settings = _SETTINGS | {"character_level_inline_markup": _UNSPACED.search(source) is not None}
    tree = core.publish_doctree(source, settings_overrides=settings)
    for message in tree.findall(nodes.system_message):
        if message["level"] >= 3 and (":math:" in (text := message.astext()) or "math::" in text or "limit" in text):
            transcript.warn(f"A passage was left out. {message.children[0].astext()[:200]}")
    _write(tree, transcript, 0)
    return transcript.document("rst")


def _known_directive(match: re.Match[str], transcript: Transcript) -> str:
    indent, name, argument = match["indent"], match["name"].lower(), match["argument"].strip()
    if name == "include":
        transcript.warn(f"The document takes in another file, {argument[:80]}, which was not read.")
    if name == "math":
        gap = "\n" * bool(match["options"])
        return f"{indent}.. math:: {argument}\n{gap}"
    if _NOT_PROSE.fullmatch(name):
        return f"{indent}.. {name}\n"
    if name in en.directives:
        return match[0]
    kind = name.rpartition(":")[2]
    title = f"{kind.title()} {argument}" if box_kind(kind) else argument
    return f"{indent}.. container:: {kind}\n\n{' ' * len(indent)}   {title}\n\n".replace(
        f"\n{' ' * len(indent)}   \n", ""
    )


def _known_role(match: re.Match[str]) -> str:
    """As long as it was, since it may stand in a table that is drawn with characters."""
    if match["name"].lower() in (*en.roles, "m") or "\\" in match["text"]:
        return match[0]
    return ("``" + match["text"].partition(" <")[0].strip().lstrip("~")).ljust(len(match[0]) - 2, "\u200b") + "``"


def _write(node: nodes.Node, transcript: Transcript, level: int, emphasised: bool = False) -> None:
    if isinstance(node, nodes.Text):
        transcript.text(node.astext(), emphasised=emphasised)
    elif isinstance(node, nodes.math | nodes.math_block):
        transcript.formula(Math(node.astext(), isinstance(node, nodes.math_block)))
    elif isinstance(node, nodes.Element) and not isinstance(node, _UNREAD):
        is_heading = isinstance(node, nodes.title) and isinstance(node.parent, nodes.section)
        is_box = isinstance(node, nodes.Admonition | nodes.container | nodes.topic)
        if is_heading:
            transcript.start_heading(min(level, 6))
        elif is_box:
            names = [each.astext() for each in node.children[:1] if isinstance(each, nodes.title)]
            transcript.start_box(next(filter(None, map(box_kind, [*names, *node["classes"], node.tagname])), None))
        emphasised = emphasised or isinstance(node, nodes.emphasis | nodes.strong | nodes.term)
        for child in node.children:
            _write(child, transcript, level + isinstance(node, nodes.section), emphasised)
        if is_heading:
            transcript.end_heading()
        elif is_box:
            transcript.end_box()
        elif not isinstance(node, nodes.Inline):
            transcript.end_paragraph(is_item=isinstance(node.parent, nodes.list_item | nodes.entry))
    if isinstance(node, nodes.math_block):
        transcript.end_paragraph()
