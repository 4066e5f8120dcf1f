"""MediaWiki's source, through mwparserfromhell. It becomes a page, so that it is read as the wiki's own would be."""

import re
from dataclasses import replace
from html import escape

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from extraction.document import Document
from extraction.html import read_html
from extraction.tex.mediawiki import from_mediawiki
from extraction.text.source import decoded, tidied

_KEPT_TAGS = frozenset({"i", "b", "em", "strong", "var", "sub", "sup", "code", "pre", "table", "tr", "td", "th", "div"})
_UNREAD_TAGS = frozenset({"ref", "references", "gallery", "syntaxhighlight", "source", "timeline", "score", "graph"})
_LINE_STARTS = {"li": "<li>", "dt": "<li>", "dd": "<p>", "br": "<br>", "hr": "<p>"}
_NOT_A_LINK = re.compile(r"\s*(?:file|image|category|ファイル|画像|[a-z]{2,3})\s*:", re.IGNORECASE)
_TEMPLATES = {
    "math": '<span class="texhtml">{}</span>',
    "mvar": "<i>{}</i>",
    "nowrap": "{}",
    "sub": "<sub>{}</sub>",
    "sup": "<sup>{}</sup>",
    "abs": "|{}|",
    "=": "=",
    "!": "|",
    "pi": "π",
}
_NOTES = re.compile(r"cite|citation|sfn|efn|harv|ref|main|see also|short description|use |anchor|.*-stub")


def read_mediawiki(data: bytes) -> Document:
    page = "<body><p>" + _html(mwparserfromhell.parse(tidied(decoded(data))))
    return replace(
        read_html(page.encode(errors="replace"), content_type="text/html; charset=utf-8"), format="mediawiki"
    )


def _html(code: Wikicode | None) -> str:
    parts, in_line = [], False  # an indented line or an item ends with its line
    for node in code.nodes if code else ():
        if isinstance(node, nodes.Text):
            text = re.sub(r"\n\s*\n", "<p>", escape(re.sub(r"__[A-Z]+__", "", node.value)))
            if in_line and "\n" in node.value:
                text, in_line = re.sub(r"\n|<p>", "</li><p>", text, count=1), False
            parts.append(text)
        else:
            in_line |= isinstance(node, nodes.Tag) and node.wiki_markup in (":", "*", "#", ";")
            parts.append(_element(node))
    return "".join(parts)


def _element(node: nodes.Node) -> str:
    if isinstance(node, nodes.Tag):
        return _tag(node)
    if isinstance(node, nodes.Template):
        return _template(node)
    if isinstance(node, nodes.Heading):
        return f"<h{node.level}>{_html(node.title)}</h{node.level}><p>"
    if isinstance(node, nodes.Wikilink):
        return "" if _NOT_A_LINK.match(str(node.title)) else _html(node.text or node.title)
    if isinstance(node, nodes.ExternalLink):
        return _html(node.title)
    return escape(node.normalize()) if isinstance(node, nodes.HTMLEntity) else ""


def _formula(tex: str, display: bool = False) -> str:
    return f'<span data-tex="{{{escape(from_mediawiki(tex))}}}" data-display="{str(display).lower()}"></span>'


def _tag(tag: nodes.Tag) -> str:
    name = str(tag.tag).strip().lower()
    if name in ("math", "chem", "ce"):
        display = tag.has("display") and str(tag.get("display").value) == "block"
        return _formula(str(tag.contents) if name == "math" else rf"\ce{{{tag.contents}}}", display)
    if name in _UNREAD_TAGS:
        return ""
    if name in _LINE_STARTS:
        return _LINE_STARTS[name] + _html(tag.contents)
    name = "code" if name == "nowiki" else name
    return f"<{name}>{_html(tag.contents)}</{name}>" if name in _KEPT_TAGS else _html(tag.contents)


def _template(template: nodes.Template) -> str:
    name = str(template.name).strip().lower()
    values = {str(each.name).strip(): each.value for each in template.params}
    if name == "tmath":
        return _formula(str(values.get("1", "")).replace("{{!}}", "|").replace("{{=}}", "="))
    if name in _TEMPLATES:
        return _TEMPLATES[name].format(_html(values.get("1")))
    if name == "numblk":
        number = re.search(r"\d[\d.]*[a-z]?", str(values.get("3", "")))
        return f"<p>{_html(values.get('2'))} {f'({number[0]})' if number else ''}<p>"
    if with_math := [value for value in values.values() if "<math" in value]:
        return "".join(f"<p>{_html(value)}" for value in with_math) + "<p>"
    # Whatever it shows may be part of a formula, which must not close over the gap.
    return "" if _NOTES.match(name) else "<code>…</code>"
