"""Character codes to symbols, by what each font says of itself."""

import struct
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import playa
from playa.font import CIDFont
from playa.pdftypes import ObjRef, dict_value

from extraction.document import Rectangle
from extraction.pdf.font_parsing import parse_font
from extraction.pdf.model import TALL_DELIMITER, UNKNOWN, Alphabet, Role, Style
from extraction.pdf.outlines import Outlines
from extraction.pdf.readings import GlyphReader
from extraction.pdf.symbols import UNKNOWN_GLYPH, enlarged, role_of

_OPEN_FONTS = 128  # fonts kept open between pages
_MISSING = 0  # the glyph that stands for any that a font lacks
_USUAL_DEPTH = 0.1  # em
_USUAL_HEIGHT = 0.8  # em
_LOWEST_ACCENT = 0.4  # em over the baseline
_MEASURED_BY_INK = (Role.ACCENT, Role.OPERATOR, Role.PART, Role.BRACE)
_DELIMITERS = (Role.OPEN, Role.CLOSE, Role.BAR)


# A glyph at font size 1, with y growing upwards: its text (none if it is blank), role, style, advance, left, right, top
# and bottom, whether it is centred, and its confidence. A plain tuple unpacks fastest, which is done for every glyph.
Symbol = tuple[str, Role, Style, float, float, float, float, float, bool, float]


class Font:
    """The symbols of a font by character code, each worked out when it is first asked for."""

    def __init__(self, document: playa.Document, spec: dict[str, Any]) -> None:
        self.outlines = Outlines(spec)  # first, as it holds the font's streams to their limit
        self._font = font = parse_font(document, spec)
        self.is_simple = not isinstance(font, CIDFont)
        self.is_vertical = font.vertical
        self._reader = GlyphReader(font, self.outlines)
        self._face, self.em, self.up = self._reader.face, self._reader.em, self.outlines.up
        self.symbols: dict[int, Symbol] = {}
        self._cids: dict[int, tuple[bytes, int]] = {}
        self._is_identity = isinstance(font, CIDFont) and type(font.cmap).__name__ == "IdentityCMap"

    def codes(self, string: bytes) -> Sequence[int]:
        """The codes in a string of a font that is not simple."""
        assert isinstance(self._font, CIDFont)
        if self._is_identity:
            return struct.unpack_from(f">{len(string) // 2}H", string)
        pairs = list(self._font.cmap.decode(string))
        codes = [int.from_bytes(spelling) for spelling, _ in pairs]
        self._cids.update(zip(codes, pairs, strict=True))
        return codes

    def learn(self, code: int) -> Symbol:
        spelling, cid = self._cids.get(code) or (code.to_bytes(1 if self.is_simple else 2), code)
        ink, advance = self.outlines.ink(code), self._font.hdisp(cid)
        text = self._reader.declared(spelling, cid)
        if ink[2] <= ink[0] or ink[3] <= ink[1]:
            if cid == _MISSING and not self.is_simple and not text:
                # The font lacked a symbol of the author's, and the page has a blank in its place.
                ink = (0, 0, advance, _USUAL_HEIGHT)
                return self.symbols.setdefault(
                    code, self._symbol(UNKNOWN_GLYPH, self._face.style, UNKNOWN, advance, ink)
                )
            # A font that is not embedded may have no stand-in on this machine.
            text, ink = text if text.isalnum() else "", (0, -_USUAL_DEPTH, advance, _USUAL_HEIGHT)
            if not text:
                return self.symbols.setdefault(code, ("", Role.SIGN, self._face.style, advance, 0, 0, 0, 0, False, 1))
        return self.symbols.setdefault(code, self._symbol(*self._reader.read(code, text, ink), advance, ink))

    def _symbol(self, text: str, style: Style, confidence: float, advance: float, ink: Rectangle) -> Symbol:
        left, bottom, right, top = ink
        extension, height = self._face.layout in ("OMX", "mathx"), (top - bottom) / self.em
        if extension or height > TALL_DELIMITER:
            text = enlarged(text)
        if text in "^~" and bottom > _LOWEST_ACCENT * self.em and (style.math or text == "~"):
            text = "ˆ" if text == "^" else "˜"
        role = role_of(text)
        if role is Role.ACCENT and style.alphabet is Alphabet.MONO:
            role = Role.SIGN
        grown = (role in _DELIMITERS or text in "/\\") and (extension or height > TALL_DELIMITER)
        centred = grown or role in (Role.OPERATOR, Role.PIECE, Role.RADICAL)
        if role not in _MEASURED_BY_INK and advance > 0:
            left, right = 0.0, advance
        if centred:
            style = style if style.math else replace(style, math=True)
        return text, role, style, advance, left, right, top, bottom, centred, confidence


class Fonts:
    """A document's fonts, of which the most recently used are kept open."""

    def __init__(self, document: playa.Document) -> None:
        self._document = document
        self._open: dict[object, Font] = {}

    def get(self, reference: Any) -> Font:
        key = reference.objid if isinstance(reference, ObjRef) else repr(reference)
        font = self._open.pop(key, None)
        if font is None:
            font = Font(self._document, dict_value(reference))
        self._open[key] = font
        return font

    def trim(self, keep: int = _OPEN_FONTS) -> None:
        while len(self._open) > keep:
            self._open.pop(next(iter(self._open))).outlines.close()
