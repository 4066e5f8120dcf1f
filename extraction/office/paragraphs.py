"""Writes the paragraphs of an office document. They are lines like a web page's, and are read by the same rules."""

import re
from dataclasses import dataclass, field

from extraction.builder import DocumentBuilder
from extraction.html import pieces
from extraction.html.config import Config
from extraction.html.lines import EQUATION_NUMBER, LineWriter, text_of
from extraction.html.outline import Boxes
from extraction.html.pieces import Found, Piece, Skipped
from extraction.html.rows import as_one_equation

OLD_EQUATION = Skipped("no form but an Equation Editor or MathType object; convert them to equations and save again")
_BARE_NUMBER = re.compile(r"(?:Eqn?\.?|Equation|式) ?([A-Z]?[0-9][0-9.-]*[a-z]?)")
_LONGEST_TITLE = 60
_SEAMS = (
    pieces.SUB_END + pieces.SUB,
    pieces.SUP_END + pieces.SUP,
    pieces.BOLD_END + pieces.BOLD,
    pieces.ITALIC_END + pieces.ITALIC,
)


def is_old_equation(program: str) -> bool:
    return program.startswith(("Equation.", "MathType", "DSEquations", "opendocument.Math"))


@dataclass(slots=True)
class Paragraph:
    """`level` is that of a heading. What `is_item` of a list or a table makes no display of a lone formula."""

    line: list[Piece] = field(default_factory=list)
    level: int = 0
    is_item: bool = False


def styled(text: str, *, bold: bool, italic: bool, rise: int = 0) -> str:
    """A run of text with the marks of its looks. `rise` is above 0 for a superscript and below for a subscript."""
    text = pieces.MARK.sub("", text)
    for is_set, start, end in (
        (italic, pieces.ITALIC, pieces.ITALIC_END),
        (bold, pieces.BOLD, pieces.BOLD_END),
        (rise > 0, pieces.SUP, pieces.SUP_END),
        (rise < 0, pieces.SUB, pieces.SUB_END),
    ):
        text = start + text + end if is_set and text else text
    return text


def _mended(line: list[Piece]) -> list[Piece]:
    """Editors cut a run wherever it was once edited, even inside a word."""
    mended: list[Piece] = []
    run: list[str] = []
    for piece in [*line, None]:
        if isinstance(piece, str):
            run.append(piece)
            continue
        text = "".join(run)
        for seam in _SEAMS:
            text = text.replace(seam, "")
        mended += filter(None, (text, piece))
        run = []
    match mended[-2:]:
        case [Found(), str(label)] if number := _BARE_NUMBER.fullmatch(pieces.unmarked(label).strip()):
            mended[-1] = f" ({number[1]})"
    return mended


def table_row(cells: list[list[Paragraph]]) -> list[Paragraph]:
    """A row that ends in an equation number is one line, as a table is the usual way to set that number."""
    paragraphs = [paragraph for cell in cells for paragraph in cell]
    last = "".join(text_of(piece) for cell in cells[1:][-1:] for paragraph in cell for piece in paragraph.line)
    if EQUATION_NUMBER.fullmatch(last.strip()):
        line = [piece for paragraph in paragraphs for piece in (*paragraph.line, " ")]
        return [Paragraph(as_one_equation(line))]
    return [Paragraph(paragraph.line, is_item=True) for paragraph in paragraphs]


def titled(slide: list[Paragraph]) -> list[Paragraph]:
    """Many templates have no place for a title, which is then the short line at the top."""
    for paragraph in slide:
        if words := "".join(map(text_of, paragraph.line)).strip():
            is_words = all(isinstance(piece, str) for piece in paragraph.line)
            paragraph.level = paragraph.level or int(is_words and len(words) < _LONGEST_TITLE)
        if words or any(isinstance(piece, Found) for piece in paragraph.line):
            break
    return slide


class ParagraphWriter:
    def __init__(self) -> None:
        self.builder = DocumentBuilder()
        self._lines = LineWriter(self.builder, Config(), "")
        self._boxes = Boxes(self.builder)

    def turn_to(self, slide: int) -> None:
        self._boxes.end_labelled()
        self.builder.turn_to(slide)
        self._lines.page = slide

    def write(self, paragraphs: list[Paragraph]) -> None:
        for paragraph in paragraphs:
            parts = self._lines.read(_mended(paragraph.line))
            if not any(isinstance(part, Found) or text_of(part).strip() for part in parts):
                continue
            if paragraph.level:
                self._boxes.end_labelled()
                self.builder.start_heading(min(paragraph.level, 6))
                self._lines.write(parts, can_display=False)
                self.builder.end_heading()
            else:
                self._boxes.before_line(parts, int(paragraph.is_item), False)
                self._lines.write(parts, can_display=not paragraph.is_item)

    def finished(self) -> DocumentBuilder:
        self._lines.warn_of_skipped()
        return self.builder
