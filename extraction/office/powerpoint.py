"""PowerPoint presentations (.pptx). A slide is a page; its title comes first and its notes last."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.archive import Archive
from extraction.document import Document
from extraction.html import pieces
from extraction.html.pieces import Piece
from extraction.office import parts
from extraction.office.omml import read_equations
from extraction.office.paragraphs import (
    OLD_EQUATION,
    Paragraph,
    ParagraphWriter,
    is_old_equation,
    styled,
    table_row,
    titled,
)
from extraction.office.parts import integer, shown
from extraction.office.symbol_font import symbol_text

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "ftr", "hdr", "dt", "sldImg")
_UNITS_PER_POINT = 12_700


def read_pptx(archive: Archive) -> Document:
    name = parts.related(parts.relations(archive), "officeDocument") or "ppt/presentation.xml"
    presentation, links = parts.part(archive, name), parts.relations(archive, name)
    slides = [links.get(slide.get("rid", "")) for slide in presentation.iterfind("sldidlst/sldid")]
    writer = ParagraphWriter()
    for number, slide in enumerate(slides, 1):
        writer.turn_to(number)
        if slide is None or not archive.find(slide.target):
            writer.builder.warn(f"Slide {number} is missing from the file.")
            continue
        inner = parts.relations(archive, slide.target)
        diagrams = [link.target for link in inner.values() if link.kind == "diagramData"]
        writer.write(titled(_paragraphs(parts.part(archive, slide.target))))
        for source in (*diagrams, parts.related(inner, "notesSlide")):
            writer.write(_paragraphs(parts.optional_part(archive, source)))
    size = next(presentation.iterfind("sldsz"), Element(""))
    width, height = (integer(size.get(side, "")[:12]) / _UNITS_PER_POINT for side in ("cx", "cy"))
    # The title in the properties is most often the template's.
    return writer.finished().build("pptx", page_count=len(slides), page_size=(width, height) if height else None)


def _role(shape: Element) -> str:
    placeholder = shape.find("*/nvpr/ph")
    return "" if placeholder is None else placeholder.get("type", "")


def _in_reading_order(group: Element) -> list[Element]:
    """From the top down. Shapes are stored from back to front, and a placeholder may leave its place to the layout."""
    placed, top = [], 0
    for shape in shown(group):
        corner = shape.find("*/xfrm/off") if shape.find("xfrm") is None else shape.find("xfrm/off")
        if corner is not None and shape.tag != "grpsppr":
            top = integer(corner.get("y"))
        elif _role(shape) or shape.find("*/nvpr/ph") is not None:
            top = 0
        placed.append((_role(shape) not in _TITLES, top, shape))
    return [shape for *_, shape in sorted(placed, key=lambda each: each[:2])]


def _paragraphs(container: Element) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for child in _in_reading_order(container) if container.tag in ("sptree", "grpsp") else shown(container):
        if child.tag == "p":
            paragraphs.append(Paragraph(list(_line(child)), is_item=True))
        elif child.tag == "tr":
            paragraphs += table_row([_paragraphs(cell) for cell in child.iterfind("tc")])
        elif is_old_equation(child.get("progid", "")):
            paragraphs.append(Paragraph([OLD_EQUATION]))
        elif (role := _role(child)) in _TITLES:
            paragraphs.append(Paragraph([piece for each in _paragraphs(child) for piece in (*each.line, " ")], 1))
        elif role not in _FURNITURE:
            paragraphs += _paragraphs(child)
    return paragraphs


def _line(container: Element) -> Iterator[Piece]:
    for child in shown(container):
        if child.tag in ("r", "fld"):
            looks, text = next(child.iterfind("rpr"), Element("")), child.findtext("t") or ""
            if looks.find("sym[@typeface='Symbol']") is not None:  # which serves only its private codes
                text = "".join(symbol_text(each) if "\uf000" <= each <= "\uf0ff" else each for each in text)
            elif looks.find("latin[@typeface='Symbol']") is not None:
                text = symbol_text(text)
            bold, italic = (looks.get(name) in ("1", "true") for name in "bi")
            yield styled(text, bold=bold, italic=italic, rise=integer(looks.get("baseline", "").rstrip("%")))
        elif child.tag == "br":
            yield pieces.BREAK
        elif child.tag in ("omath", "omathpara"):
            yield from read_equations(child)
        elif child.tag == "m":
            yield from _line(child)
