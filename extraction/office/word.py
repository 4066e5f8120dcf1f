"""Word documents (.docx), as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.archive import Archive
from extraction.document import Document
from extraction.html import pieces
from extraction.html.pieces import Piece, Skipped, unmarked
from extraction.office import parts
from extraction.office.omml import read_equations
from extraction.office.paragraphs import OLD_EQUATION, Paragraph, ParagraphWriter, is_old_equation, styled, table_row
from extraction.office.parts import integer, is_on, shown, value
from extraction.office.symbol_font import from_symbol_font, symbol_text

_UNREAD = frozenset({"del", "movefrom", "ppr", "rpr", "sdtpr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": pieces.BREAK, "cr": pieces.BREAK, "nobreakhyphen": "-"}
_HEADING = re.compile(r"heading ([1-9])|title")
_UNREAD_STYLES = re.compile(r"toc [1-9]|table of figures|source code")
_EQUATION_FIELD = re.compile(r"\s*eq\s+\\[abdfilrsx]", re.IGNORECASE)
_BODY_TEXT = 9  # the outline level of what is no heading
_MOST_ANCESTORS = 20


def read_docx(archive: Archive) -> Document:
    name = parts.related(parts.relations(archive), "officeDocument") or "word/document.xml"
    links = parts.relations(archive, name)
    reader = _Reader(
        {style.get("styleid", ""): style for style in parts.optional_part(archive, parts.related(links, "styles"))},
        {
            (f"{kind}reference", note.get("id", "")): note
            for kind in ("footnote", "endnote")
            for note in parts.optional_part(archive, parts.related(links, kind + "s"))
        },
    )
    writer, body = ParagraphWriter(), parts.part(archive, name)
    writer.write(reader.blocks(body))
    if body.find(".//altchunk") is not None:
        writer.builder.warn("The document takes in another, which was not read. Open it in Word and save it again.")
    return writer.finished().build("docx", reader.title or parts.core_title(archive))


class _Reader:
    def __init__(self, styles: dict[str, Element], notes: dict[tuple[str, str], Element]) -> None:
        self.title = ""
        self._styles, self._notes = styles, notes

    def blocks(self, container: Element) -> list[Paragraph]:
        paragraphs: list[Paragraph] = []
        for child in shown(container):
            if child.tag == "p":
                paragraphs += self._paragraph(child)
            elif child.tag == "tr" and child.find("trpr/del") is None:
                paragraphs += table_row([self.blocks(cell) for cell in shown(child) if cell.tag in ("tc", "sdt")])
            elif child.tag in ("omath", "omathpara"):
                paragraphs.append(Paragraph(read_equations(child)))
            elif child.tag not in _UNREAD and child.tag != "tr":
                paragraphs += self.blocks(child)
        return paragraphs

    def _lineage(self, style_id: str) -> Iterator[Element]:
        for _ in range(_MOST_ANCESTORS):
            if not style_id or (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = value(style, "basedon")

    def _paragraph(self, element: Element) -> list[Paragraph]:
        """The paragraph, and after it the notes and text boxes that hang from it."""
        styles = list(self._lineage(value(element, "ppr/pstyle")))
        # Word keeps the English names of its own styles in every language.
        name = value(styles[0], "name").lower() if styles else ""
        if _UNREAD_STYLES.fullmatch(name):
            return []
        levels = (value(holder, "ppr/outlinelvl") for holder in (element, *styles))
        level = integer(next(filter(None, levels), None), _BODY_TEXT)
        if heading := _HEADING.fullmatch(name):
            level = int(heading[1] or 1) - 1
        asides: list[Element] = []
        line = list(self._line(element, asides))
        if name == "title" and not self.title:
            self.title = unmarked("".join(piece for piece in line if isinstance(piece, str)))
        is_item = value(element, "ppr/numpr/numid", "0") != "0"
        paragraph = Paragraph(line, level + 1 if 0 <= level < _BODY_TEXT else 0, is_item)
        notes, self._notes = self._notes, {}  # a note has none of its own
        following = [each for aside in asides for each in self.blocks(aside)]
        self._notes = notes
        return [paragraph, *following]

    def _line(self, container: Element, asides: list[Element]) -> Iterator[Piece]:
        for child in shown(container):
            if child.tag == "r":
                yield from self._run(child, asides)
            elif child.tag in ("omath", "omathpara"):
                yield from read_equations(child)
            elif child.tag not in _UNREAD:
                yield from _field(child.get("instr"))
                yield from self._line(child, asides)

    def _run(self, run: Element, asides: list[Element]) -> Iterator[Piece]:
        if is_on(run, "rpr/vanish"):
            return
        holders = (run, *self._lineage(value(run, "rpr/rstyle")))
        bold, italic = (any(is_on(holder, path) for holder in holders) for path in ("rpr/b", "rpr/i"))
        position = next(filter(None, (value(holder, "rpr/vertalign") for holder in holders)), "")
        rise = {"superscript": 1, "subscript": -1}.get(position, 0)
        for child in shown(run):
            if child.tag in ("t", "sym"):
                yield styled(_text(child, run), bold=bold, italic=italic, rise=rise)
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            elif (note := self._notes.pop((child.tag, child.get("id", "")), None)) is not None:
                asides.append(note)
            elif child.tag == "instrtext":
                yield from _field(child.text)
            elif child.tag == "ruby":
                yield from self._line(child, asides)
            elif child.tag in ("object", "pict", "drawing"):
                yield from _embedded(child, asides)


def _text(element: Element, run: Element) -> str:
    if element.tag == "sym":
        return from_symbol_font(element.get("char", ""), element.get("font", ""))
    is_symbol = run.find("rpr/rfonts[@ascii='Symbol']") is not None
    return symbol_text(element.text or "") if is_symbol else element.text or ""


def _field(instruction: str | None) -> list[Piece]:
    return [Skipped("no form but an EQ field")] if _EQUATION_FIELD.match(instruction or "") else []


def _embedded(container: Element, asides: list[Element]) -> Iterator[Piece]:
    for child in shown(container):
        if child.tag == "txbxcontent":
            asides.append(child)
        elif is_old_equation(child.get("progid", "")):
            yield OLD_EQUATION
        else:
            yield from _embedded(child, asides)
