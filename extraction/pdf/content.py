"""A page's content stream to glyphs and rules, in the order in which they are painted."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cache
from operator import attrgetter
from typing import Any

import playa
from playa.pdftypes import ContentStream, Matrix, dict_value, matrix_value, resolve1
from playa.utils import mult_matrix, transform_bbox

from extraction import limits
from extraction.document import Rectangle
from extraction.pdf.drawn import add_drawn_symbols
from extraction.pdf.fonts import Font, Fonts
from extraction.pdf.model import GUESSED, Marks, Node, Rule, Style
from extraction.pdf.objects import is_stream, stream_data
from extraction.pdf.paths import Path, record_box, record_figure, record_path
from extraction.pdf.syntax import INSTRUCTION, BadOperandsError, as_matrix, last_numbers, shown, unhex

_IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
_NAME_ESCAPE = re.compile(rb"#([\da-fA-F]{2})")
_DEEPEST_FORM = 12  # forms within forms
_MOST_SAVED_STATES = 1000  # a file that saves more is not going to restore them
_SMALLEST_TEXT = 1.0  # points
_MOST_STRETCH = 1.15  # times a glyph's width
_LEVEL_SLOPE = 0.02  # rise over run of a baseline
_ITALIC_SLANT = 0.1  # run over rise of a stem
_SHIFTS_PER_EM = 1000.0  # the unit of a shift within a string
_SPACE_SHIFT = 150  # thousandths of an em
_SPACE_CODE = 32  # the one code that word spacing follows
_OUTLINED, _INVISIBLE = 2, 3  # text rendering modes


@dataclass(slots=True)
class _State:
    matrix: Matrix
    clip: Rectangle
    font: Font | None = None
    size: float = 0.0
    letter_space: float = 0.0
    word_space: float = 0.0
    stretch: float = 1.0
    leading: float = 0.0
    rise: float = 0.0
    mode: float = 0
    line_width: float = 1
    strokes_show: bool = True
    fills_show: bool = True

    def copy(self) -> "_State":
        return _State(*_FIELDS_OF(self))


_FIELDS_OF = attrgetter(*(field.name for field in fields(_State)))
_SETTINGS = {
    b"Tc": "letter_space",
    b"Tw": "word_space",
    b"TL": "leading",
    b"Ts": "rise",
    b"Tr": "mode",
    b"w": "line_width",
}


@dataclass(slots=True)
class _Work:
    """What a page has cost so far. A form counts each time it is placed, since forms within forms multiply."""

    content_bytes: int = 0
    instructions: int = 0
    forms: int = 0

    def unpack(self, stream: ContentStream) -> bytes:
        data = stream_data(stream)
        self.content_bytes += len(data)
        limits.PDF_CONTENT_BYTES.check(self.content_bytes)
        return data


def read_marks(page: playa.Page, fonts: Fonts) -> Marks:
    boxes = [transform_bbox(page.ctm, box) for box in (page.mediabox, page.cropbox)]
    left, top, right, bottom = _common(*boxes)
    marks = Marks(right - left, bottom - top)
    state = _State(mult_matrix(page.ctm, (1, 0, 0, 1, -left, -top)), (0.0, 0.0, marks.width, marks.height))
    work = _Work()
    _Painter(marks, fonts, page.resources, state, (), work).run(b"\n".join(map(work.unpack, page.streams)))
    add_drawn_symbols(marks)
    return marks


class _Painter:
    def __init__(
        self,
        marks: Marks,
        fonts: Fonts,
        resources: dict[str, Any],
        state: _State,
        forms: tuple[int | None, ...],
        work: _Work,
    ) -> None:
        self._marks, self._fonts, self._resources, self._state, self._forms = marks, fonts, resources, state, forms
        self._work = work
        self._saved = deque[_State](maxlen=_MOST_SAVED_STATES)
        self._line = _IDENTITY
        self._pen = 0.0  # along the line, in text space
        self._path = Path()
        self._clipping = False
        self._choices: dict[bytes, tuple[Font | None, float]] = {}  # of a font and its size, by their operands

    def run(self, content: bytes) -> None:
        work, most = self._work, limits.PAGE_INSTRUCTIONS.most
        for instruction in INSTRUCTION.finditer(content):
            work.instructions += 1
            if work.instructions > most:
                limits.PAGE_INSTRUCTIONS.check(work.instructions)
            operands, image, operator = instruction.groups()
            try:
                if action := _ACTIONS.get(operator or image):
                    action(self, operands)
                elif operator in _SETTINGS:
                    setattr(self._state, _SETTINGS[operator], *last_numbers(operands, 1))
            except BadOperandsError:
                continue  # as viewers do

    def save(self, _: bytes) -> None:
        self._saved.append(self._state.copy())

    def restore(self, _: bytes) -> None:
        if self._saved:
            self._state = self._saved.pop()

    def transform(self, operands: bytes) -> None:
        self._state.matrix = mult_matrix(as_matrix(operands), self._state.matrix)

    def set_opacity(self, operands: bytes) -> None:
        """Slide programs put a wholly transparent frame around each formula."""
        settings = resolve1(self._resource("ExtGState", operands.strip()))
        for key, shows in (("CA", "strokes_show"), ("ca", "fills_show")):
            if isinstance(settings, dict) and key in settings:
                setattr(self._state, shows, resolve1(settings[key]) != 0)

    def begin_text(self, _: bytes) -> None:
        self._line, self._pen = _IDENTITY, 0.0

    def place_text(self, operands: bytes) -> None:
        self._line, self._pen = as_matrix(operands), 0.0

    def move_text(self, operands: bytes) -> None:
        x, y = last_numbers(operands, 2)
        self._move(x, y)

    def move_text_and_lead(self, operands: bytes) -> None:
        self._state.leading = -last_numbers(operands, 2)[1]
        self.move_text(operands)

    def next_line(self, operands: bytes) -> None:
        self._move(0.0, -self._state.leading)
        self.show(operands.lstrip(b"-+.0123456789 \r\n"))

    def _move(self, x: float, y: float) -> None:
        a, b, c, d, e, f = self._line
        self._line, self._pen = (a, b, c, d, e + x * a + y * c, f + x * b + y * d), 0.0

    def stretch_text(self, operands: bytes) -> None:
        self._state.stretch = last_numbers(operands, 1)[0] / 100

    def choose_font(self, operands: bytes) -> None:
        if operands not in self._choices:
            (size,) = last_numbers(operands, 1)
            reference = self._resource("Font", operands.split()[0])
            self._choices[operands] = self._fonts.get(reference) if reference else None, size
        self._state.font, self._state.size = self._choices[operands]

    def show(self, operands: bytes) -> None:
        state, font = self._state, self._state.font
        if font is None:
            return
        a, b, c, d, e, f = mult_matrix(self._line, state.matrix)
        step = state.size * state.stretch
        across, up = a * step, -d * state.size * font.up
        height, widest = abs(up), _MOST_STRETCH * across  # a delimiter may be stretched upwards only
        size = (widest if widest < height else height) * font.em
        level = abs(b) < _LEVEL_SLOPE * abs(a) and size >= _SMALLEST_TEXT and not font.is_vertical
        slanted, outlined = abs(c) > _ITALIC_SLANT * abs(d), state.mode == _OUTLINED
        hidden = state.mode == _INVISIBLE
        y, pen, glyphs = f + state.rise * d, self._pen, self._marks.glyphs
        clip_left, clip_top, clip_right, clip_bottom = state.clip
        most_glyphs = limits.PAGE_GLYPHS.most
        letter_space = state.letter_space * state.stretch
        spaced = letter_space + (state.word_space * state.stretch if font.is_simple else 0)
        symbols, is_simple, is_faked = font.symbols, font.is_simple, slanted or outlined
        order = len(glyphs)
        for item in shown(operands):
            if isinstance(item, float):
                pen -= item / _SHIFTS_PER_EM * step
                if not level and item < -_SPACE_SHIFT:
                    self._marks.turned_text.append(" ")
                continue
            codes = item if is_simple else font.codes(item)
            if order + len(codes) > most_glyphs:
                limits.PAGE_GLYPHS.check(order + len(codes))
            for code in codes:
                symbol = symbols.get(code) or font.learn(code)
                text, role, style, advance, left, right, top, bottom, centred, trust = symbol
                x = e + pen * a
                pen += advance * step + (spaced if code == _SPACE_CODE else letter_space)
                if not level:
                    self._marks.turned_text.append(text or " ")
                    continue
                left, right, top, bottom = x + left * across, x + right * across, y - top * up, y - bottom * up
                if top > bottom:
                    top, bottom = bottom, top
                if not (text and right > clip_left and left < clip_right and bottom > clip_top and top < clip_bottom):
                    continue
                at = y
                if centred:  # a browser stretches a piece far too much, and cuts it to length
                    top, bottom = max(top, clip_top), min(bottom, clip_bottom)
                    at = (top + bottom) / 2
                if is_faked:
                    style = _faked(style, outlined, slanted)
                if hidden:  # the hidden text of a scan is itself a guess
                    trust *= GUESSED
                glyphs.append(Node(text, role, style, left, right, top, bottom, at, size, order, centred, trust))
                order += 1
        self._pen = pen

    def move_to(self, operands: bytes) -> None:
        self._path.strokes.append(last_numbers(operands, 2))

    def line_to(self, operands: bytes) -> None:
        if self._path.strokes:
            self._path.strokes[-1] += last_numbers(operands, 2)

    def curve_to(self, operands: bytes) -> None:
        self._path.add_curve(last_numbers(operands, 6))

    def short_curve_to(self, operands: bytes) -> None:
        numbers = last_numbers(operands, 4)
        self._path.add_curve(numbers[:2] + numbers)

    def rectangle(self, operands: bytes) -> None:
        x, y, width, height = last_numbers(operands, 4)
        self._path.strokes.append([x, y, x + width, y, x + width, y + height, x, y + height, x, y])

    def clip(self, _: bytes) -> None:
        self._clipping = True

    def fill(self, operands: bytes) -> None:
        if self._state.fills_show:
            record_path(self._marks, self._path, self._state.matrix, self._state.clip, None)
        self.end_path(operands)

    def stroke(self, operands: bytes) -> None:
        if self._state.strokes_show:
            record_path(self._marks, self._path, self._state.matrix, self._state.clip, self._state.line_width)
        self.end_path(operands)

    def end_path(self, _: bytes) -> None:
        if self._clipping and self._path.strokes:
            self._state.clip = _common(self._state.clip, self._path.bounds(self._state.matrix))
        self._path, self._clipping = Path(), False

    def image(self, _: bytes) -> None:
        box = _common(transform_bbox(self._state.matrix, (0, 0, 1, 1)), self._state.clip)
        if not record_box(self._marks, box):
            self._marks.pictures.append(Rule(*box))
            self._marks.has_pictures = True

    def external(self, operands: bytes) -> None:
        stream = resolve1(self._resource("XObject", operands.strip()))
        if not is_stream(stream):
            return
        if "BBox" not in stream:
            self.image(operands)
        elif stream.objid not in self._forms and len(self._forms) < _DEEPEST_FORM:
            self._work.forms += 1
            limits.PAGE_FORMS.check(self._work.forms)
            state = self._state.copy()
            state.matrix = mult_matrix(matrix_value(stream.get("Matrix", list(_IDENTITY))), state.matrix)
            resources = resolve1(stream.get("Resources")) or self._resources
            forms = (*self._forms, stream.objid)
            painter = _Painter(self._marks, self._fonts, dict_value(resources), state, forms, self._work)
            drawn, written = len(self._marks.drawings), len(self._marks.glyphs)
            painter.run(self._work.unpack(stream))
            record_figure(self._marks, self._marks.drawings[drawn:], self._marks.glyphs[written:])

    def _resource(self, category: str, name: bytes) -> Any:
        named = resolve1(self._resources.get(category))
        key = _NAME_ESCAPE.sub(lambda escape: unhex(escape[1]), name[1:])
        return named.get(key.decode("utf-8", "replace")) if isinstance(named, dict) else None


_ACTIONS: dict[bytes, Callable[[_Painter, bytes], None]] = {
    operator: action
    for operators, action in {
        b"q": _Painter.save,
        b"Q": _Painter.restore,
        b"cm": _Painter.transform,
        b"gs": _Painter.set_opacity,
        b"BT": _Painter.begin_text,
        b"Tm": _Painter.place_text,
        b"Td": _Painter.move_text,
        b"TD": _Painter.move_text_and_lead,
        b"T* ' \"": _Painter.next_line,
        b"Tz": _Painter.stretch_text,
        b"Tf": _Painter.choose_font,
        b"Tj TJ": _Painter.show,
        b"m": _Painter.move_to,
        b"l": _Painter.line_to,
        b"c": _Painter.curve_to,
        b"v y": _Painter.short_curve_to,
        b"re": _Painter.rectangle,
        b"W W*": _Painter.clip,
        b"f F f* B B* b b*": _Painter.fill,
        b"S s": _Painter.stroke,
        b"n": _Painter.end_path,
        b"BI": _Painter.image,
        b"Do": _Painter.external,
    }.items()
    for operator in operators.split()
}


def _common(one: Rectangle, other: Rectangle) -> Rectangle:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])


@cache
def _faked(style: Style, bold: bool, italic: bool) -> Style:
    return replace(style, bold=style.bold or bold, italic=style.italic or italic)
