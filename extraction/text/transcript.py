"""What the text readers share: paragraphs of prose and formulas, written to a document under its macros."""

import re
from dataclasses import dataclass, replace

from extraction.boxes import box_kind
from extraction.builder import DocumentBuilder
from extraction.document import BoxKind, Document, Format
from extraction.tex.macros import MacroBudgetError, Macros
from extraction.tex.standalone import standalone
from extraction.text.source import Math, unwrapped

# "Definition 2.1 (Variance).", where "Examples abound" is no label.
_LABEL = re.compile(r"\s*[【\[]?[^\W\d]+\s?(?:[A-Z]?[\d.]*\d\s?)?(?:[.:：．】\]（(]|\Z)")
_NUMBER = re.compile(r"[ \t.…・]*[(（]([A-Z]?[\d.-]{0,9}\d[a-z]?)[)）][ \t]*(?=\n|\Z)")
_CARRIES_ON = re.compile(r"\s*(?:[a-z]|[をとでがはに]|ここで|ただし)")
_CLOSING_MARKS = " \t\n.,;。、，．"


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    emphasised: bool = False


class Transcript:
    def __init__(self) -> None:
        self.macros = Macros()
        self._builder = DocumentBuilder()
        self._paragraph: list[Words | Math] = []
        self._open_boxes: list[bool] = []  # whether each has a kind that the builder knows
        self._in_heading = False
        self._in_labelled_box = False

    def text(self, text: str, *, emphasised: bool = False) -> None:
        last = self._paragraph[-1] if self._paragraph else None
        if isinstance(last, Math) and last.display and (number := _NUMBER.match(text)):
            self._paragraph[-1], text = replace(last, number=number[1]), text[number.end() :]
        if text and (last or not text.isspace()):
            self._paragraph.append(Words(unwrapped(text), emphasised))

    def formula(self, math: Math) -> None:
        try:
            alone = standalone(math.tex, self.macros)
        except MacroBudgetError as error:
            self.warn(f"A formula was left out. {error}")
            return
        if alone:
            confidence = min(math.confidence, alone.confidence)
            self._paragraph.append(Math(alone.tex, math.display, alone.number or math.number, confidence))

    def add(self, part: str | Math, *, emphasised: bool = False) -> None:
        if isinstance(part, str):
            self.text(part, emphasised=emphasised)
        else:
            self.formula(part)

    def end_paragraph(self, *, is_item: bool = False) -> None:
        """A formula that has a paragraph to itself is a display, unless that is a list's item or a table's cell."""
        parts, self._paragraph = self._paragraph, []
        if not parts:
            return
        shown = [part for part in parts if isinstance(part, Math) or part.text.strip(_CLOSING_MARKS)]
        is_alone = len(shown) == 1 and not is_item and not self._in_heading
        if not self._in_heading and not any(self._open_boxes):
            self._follow_labels(parts[0], is_item)
        for part in parts:
            if isinstance(part, Words):
                self._builder.text(part.text, emphasised=part.emphasised)
            else:
                display = part.display or is_alone
                self._builder.formula(part.tex, display=display, number=part.number, confidence=part.confidence)
        self._builder.paragraph()

    def _follow_labels(self, first: Words | Math, is_item: bool) -> None:
        """A label opens a box that lasts through the displays and items after it, until a new sentence begins."""
        kind = _labelled_kind(first) if isinstance(first, Words) else None
        if kind or (isinstance(first, Words) and not is_item and not _CARRIES_ON.match(first.text)):
            self._end_labelled_box()
        if kind:
            self._builder.start_box(kind)
            self._in_labelled_box = True

    def _end_labelled_box(self) -> None:
        if self._in_labelled_box:
            self._builder.end_box()
            self._in_labelled_box = False

    def _end_passage(self) -> None:
        self.end_paragraph()
        self._end_labelled_box()

    def start_heading(self, level: int) -> None:
        self._end_passage()
        self._builder.start_heading(level)
        self._in_heading = True

    def end_heading(self) -> None:
        self.end_paragraph()
        self._builder.end_heading()
        self._in_heading = False

    def start_box(self, kind: BoxKind | None) -> None:
        """Open a container, which is a box if it has a `kind`."""
        if kind:
            self._end_passage()
            self._builder.start_box(kind)
        self._open_boxes.append(kind is not None)

    def end_box(self) -> None:
        if self._open_boxes and self._open_boxes[-1]:
            self.end_paragraph()
            self._builder.end_box()
        del self._open_boxes[-1:]

    def warn(self, message: str) -> None:
        self._builder.warn(message)

    def document(self, format: Format, title: str = "") -> Document:
        self.end_paragraph()
        return self._builder.build(format, title)


def _labelled_kind(words: Words) -> BoxKind | None:
    return box_kind(words.text[:40]) if words.emphasised or _LABEL.match(words.text[:40]) else None
