"""OpenDocument texts (.odt) and presentations (.odp), whose formulas are objects in MathML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

from extraction.archive import Archive
from extraction.document import Document, Format
from extraction.errors import ExtractionError
from extraction.html import mathml, pieces
from extraction.html.pieces import DOUBTFUL, Found, Piece, Skipped
from extraction.office import parts
from extraction.office.paragraphs import OLD_EQUATION, Paragraph, ParagraphWriter, styled, table_row, titled
from extraction.office.parts import integer
from extraction.office.symbol_font import symbol_text

# Deleted text is kept apart, under tracked-changes.
_UNREAD = frozenset({
    "tracked-changes", "annotation", "note-citation", "table-of-content", "ruby-text", "title", "desc", "forms",
    "binary-data",
})  # fmt: skip
_CHARACTERS = {"s": " ", "tab": " ", "line-break": pieces.BREAK}
_SHAPES = frozenset({"frame", "g", "custom-shape", "rect", "ellipse"})
_FURNITURE = ("page-number", "footer", "header", "date-time")
_LENGTH = re.compile(r"(-?[0-9]{1,6}(?:\.[0-9]+)?)(cm|mm|in|pt)")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}
_TEXMATHS = re.compile(r"\d+§(display|inline)§(.*?)§(?:svg|png)", re.DOTALL)  # an extension that draws TeX
_OLD_EQUATION = re.compile(rb"Equation\.(?:[23]|DSMT)|E\0q\0u\0a\0t\0i\0o\0n\0 \0N\0a\0t\0i\0v\0e")
_QUOTED = re.compile(r'"[^"]+"|%%.*')
_EMPTY = re.compile(r'\{\s*\}|""|\bnone\b|newline\s*(?:newline|$)|\(\s*\)|#\s*[#}]')

_Looks = dict[str, str]


def read_odt(archive: Archive) -> Document:
    return _read(archive, "odt")


def read_odp(archive: Archive) -> Document:
    return _read(archive, "odp")


def _read(archive: Archive, format: Format) -> Document:
    if parts.optional_part(archive, "META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise ExtractionError("The file is locked with a password. Save a copy without one.")
    content = parts.part(archive, "content.xml")
    reader = _Reader(archive, [parts.optional_part(archive, "styles.xml"), content])
    writer, slides = ParagraphWriter(), content.findall("body/presentation/page")
    for number, slide in enumerate(slides, 1):
        writer.turn_to(number)
        writer.write(titled(reader.blocks(sorted(slide, key=_reading_order))))
    writer.write(reader.blocks(content.findall("body/text")))
    title = "" if slides else parts.optional_part(archive, "meta.xml").findtext("meta/title") or ""
    return writer.finished().build(format, title, page_count=len(slides) or None)


def _reading_order(shape: Element) -> tuple[bool, bool, float]:
    top = _LENGTH.fullmatch(shape.get("y", ""))
    return shape.tag == "notes", shape.get("class") != "title", float(top[1]) * _POINTS[top[2]] if top else 0


class _Reader:
    def __init__(self, archive: Archive, sheets: list[Element]) -> None:
        self._archive = archive
        self._styles = {
            style.get("name", ""): looks.attrib
            for sheet in sheets
            for style in sheet.iterfind("*/style")
            for looks in style.iterfind("text-properties")
        }

    def blocks(self, elements: list[Element], *, is_item: bool = False) -> list[Paragraph]:
        paragraphs: list[Paragraph] = []
        for element in elements:
            if element.tag in ("p", "h"):
                asides: list[Element] = []
                level = max(integer(element.get("outline-level")), 1) if element.tag == "h" else 0
                level = level or int(element.get("style-name") == "Title")
                line = [] if element.get("style-name") == "Preformatted_20_Text" else self._line(element, {}, asides)
                paragraphs.append(Paragraph(list(line), level, is_item))
                paragraphs += self.blocks(asides)
            elif element.tag == "table-row":
                paragraphs += table_row([self.blocks([cell]) for cell in element.iterfind("table-cell")])
            elif element.tag in _SHAPES and (formula := self._formula(element)):
                paragraphs.append(Paragraph([formula]))
            elif element.get("class") == "title":
                line = [piece for each in self.blocks(list(element)) for piece in (*each.line, " ")]
                paragraphs.append(Paragraph(line, 1))
            elif element.tag not in _UNREAD and element.get("class") not in _FURNITURE:
                paragraphs += self.blocks(list(element), is_item=is_item or element.tag == "list-item")
        return paragraphs

    def _line(self, element: Element, looks: _Looks, asides: list[Element]) -> Iterator[Piece]:
        if element.tag == "span":
            looks = looks | self._styles.get(element.get("style-name", ""), {})
        yield _text(element.text, looks)
        for child in element:
            if child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            elif child.tag in _SHAPES and (formula := self._formula(child)):
                yield formula
            elif child.tag in _SHAPES or child.tag == "note":
                asides.append(child)
            elif child.tag not in _UNREAD:
                yield from self._line(child, looks, asides)
            yield _text(child.tail, looks)

    def _formula(self, shape: Element) -> Piece | None:
        if drawn := _TEXMATHS.match(shape.findtext("desc") or ""):
            return Found(drawn[2].replace("¤", "\n"), drawn[1] == "display")
        if (foreign := shape.find("object-ole")) is not None:
            data = self._archive.read(parts.linked("", foreign.get("href", "")))
            return OLD_EQUATION if _OLD_EQUATION.search(data or b"") else None
        if (holder := shape.find("object")) is None:
            return None
        if (math := holder.find("math")) is None:
            name = parts.linked("", holder.get("href", "").rstrip("/") + "/content.xml")
            try:
                math = parts.optional_part(self._archive, name)
            except ExtractionError:
                return Skipped("damaged MathML")
        return _from_mathml(math) if math.tag == "math" else None


def _text(text: str | None, looks: _Looks) -> str:
    if not text or looks.get("display") == "none":
        return ""
    position = looks.get("text-position", "").partition(" ")[0]
    rise = {"super": 1, "sub": -1}.get(position) or integer(position.rstrip("%"))
    text = symbol_text(text) if looks.get("font-name", "").rstrip("0123456789") == "Symbol" else text
    return styled(text, bold=looks.get("font-weight") == "bold", italic=looks.get("font-style") == "italic", rise=rise)


def _from_mathml(math: Element) -> Piece:
    """LibreOffice calls every formula a block, so only its place in the paragraph tells a display."""
    for token in math.iter():
        # Letters that are typed together are one identifier there, drawn as a product.
        if token.tag == "mi" and token.get("mathvariant") == "italic" and (letters := token.text or "").isalnum():
            token.tag, token.text = "mrow", None
            token.attrib.clear()
            token.extend(_leaf(letter) for letter in letters)
        elif token.text == "¿" or token.text == "<?>":  # its marks for a mistake and for a gap
            return Skipped("a gap or a mistake that its editor has marked")
    try:
        tex, number = mathml.to_tex(mathml.parse(tostring(math, encoding="unicode")))
    except mathml.UnreadableMathError as error:
        return Skipped(str(error))
    return Found(tex, number=number, confidence=DOUBTFUL if _is_misparsed(math) else 1.0, is_authored=False)


def _is_misparsed(math: Element) -> bool:
    """At a mistake in what was typed, LibreOffice leaves an empty row and drops the rest. It reads | as "or"."""
    typed = next((each.text or "" for each in math.iter("annotation") if "StarMath" in each.get("encoding", "")), "")
    typed = _QUOTED.sub('"x"', typed)
    shown = "".join(each.text or "" for each in math.iter() if each.tag != "annotation")
    has_gap = any(len(row) == 0 for row in math.iter("mrow")) and not _EMPTY.search(typed)
    is_cut = len(re.findall(r"(?<![<>])=", typed)) > shown.count("=") + shown.count("≔")
    is_cut |= len(re.findall(r"\bover\b", typed)) > len(list(math.iter("mfrac")))
    return bool(typed) and (has_gap or is_cut or ("|" in typed and "∨" in shown) or ("&" in typed and "∧" in shown))


def _leaf(character: str) -> Element:
    leaf = Element("mn" if character.isdigit() else "mi")
    leaf.text = character
    return leaf
