"""The equations of a page that Word saved: Office Math in a conditional comment, with a picture for browsers."""

import re
from html import escape
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement

from extraction.html.pieces import Found
from extraction.office.omml import read_equations

_EQUATION = re.compile(
    r"""<!--\[if\ gte\ msEquation\ 12\]> (?P<math>(?:[^<]++|<(?!!))*+) <!\[endif\]-->
        (?:\s*+<!(?:--)?\[if\ !msEquation\](?:--)?>
           (?:[^<]++|<(?!!)
              |<!--\[if\ (?!gte\ msEq)(?:[^<]++|<(?!!))*+<!\[endif\]-->
              |<!(?:--)?\[if\ !vml\](?:--)?>(?:[^<]++|<(?!!))*+<!(?:--)?\[endif\](?:--)?>)*+
           <!(?:--)?\[endif\](?:--)?>)?""",
    re.VERBOSE,
)
_LINE_END = re.compile(r"[\r\n][ \r\n]*")


def with_equations(markup: str) -> str:
    """The page with each equation's TeX in place of its comment and picture. One that is unreadable stays a picture."""
    return _EQUATION.sub(_replacement, markup)


def _replacement(match: re.Match[str]) -> str:
    if "<m:" not in match["math"]:  # Word for the Mac may put MathML there
        return match["math"]
    parser = _Parser()
    parser.feed(match["math"])
    parser.close()
    read = [piece for node in parser.root for piece in read_equations(node)]
    found = [piece for piece in read if isinstance(piece, Found)]
    if len(found) < len(read):
        return f'<span class="math">{match[0]}</span>'
    return " ".join(map(_span, found))


def _span(found: Found) -> str:
    tex = f"{found.tex}\\tag{{{found.number}}}" if found.number else found.tex or ""
    return f'<span data-tex="{escape("{" + tex + "}")}" data-display="{str(found.display).lower()}"></span>'


class _Parser(HTMLParser):
    """Builds the tree that a .docx would hold. Here HTML's own tags say which letters are bold or italic."""

    def __init__(self) -> None:
        super().__init__()
        self.root = Element("root")
        self._open = [self.root]
        self._looks = {"b": 0, "i": 0, "del": 0}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag.startswith("m:"):
            attributes = {name.removeprefix("m:"): value or "" for name, value in attrs}
            self._open.append(SubElement(self._open[-1], tag[2:], attributes))
        elif tag in self._looks:
            self._looks[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        if len(self._open) > 1 and tag == f"m:{self._open[-1].tag}":
            self._open.pop()
        elif self._looks.get(tag):
            self._looks[tag] -= 1

    def handle_data(self, data: str) -> None:
        run = self._open[-1]
        if run.tag not in ("r", "t") or self._looks["del"]:
            return
        if self._looks["b"] and run.find(".//sty") is None:
            SubElement(run, "sty", val="bi" if self._looks["i"] else "b")
        SubElement(run, "t").text = _LINE_END.sub(" ", data)
