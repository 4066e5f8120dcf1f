"""Which character a glyph is: by its name, its Unicode map, its place in a TeX encoding, or else its shape."""

from dataclasses import replace
from typing import NamedTuple

from playa.font import CIDFont, Font, SimpleFont, Type1Font, Type3Font

from extraction.pdf.bitmap_fonts import identify_bitmap_font
from extraction.pdf.faces import face_named
from extraction.pdf.model import GUESSED, MATH_STYLE, UNKNOWN, Alphabet, Role, Style
from extraction.pdf.outlines import Outlines
from extraction.pdf.shapes import Match, Shape
from extraction.pdf.symbols import (
    UNKNOWN_GLYPH,
    character_in_slot,
    character_named,
    command_for,
    is_meaningful,
    plain_form,
    role_of,
)

# Distances between shapes.
_ALIKE = 0.035
_UNLIKE = 0.09
_CLEAR_LEAD = 1.6  # how many times further the next character must be for a match to be sure
_WIDE_LEAD = 2.2  # the same, for a glyph of a design that is less like the known ones
_CONTRADICTED = 0.05  # how much better than the declared character another must fit to overrule it
_RECOGNISED = 0.85  # the confidence of a sure match
_FAR_UNLIKE = 1.5  # times _UNLIKE, where no other character is sure

# The glyph names of these fonts are only those of the text letters that usually have the same codes.
_MISNAMED = ("matha", "mathb", "mathx", "esint")


class Reading(NamedTuple):
    text: str
    style: Style
    confidence: float = 1.0


def read_shape(shape: Shape) -> Reading:
    match = shape.best()
    if match.distance > _UNLIKE:
        return Reading(UNKNOWN_GLYPH, MATH_STYLE, UNKNOWN)
    lead = _CLEAR_LEAD if match.distance < _ALIKE else _WIDE_LEAD
    sure = shape.runner_up() > lead * match.distance
    return Reading(match.text, match.style, _RECOGNISED if sure else GUESSED)


class GlyphReader:
    def __init__(self, font: Font, outlines: Outlines) -> None:
        self._font, self._outlines = font, outlines
        name = font.basefont if font.basefont != "unknown" else font.fontname
        self.face = face_named(name, font.flags, font.italic_angle)
        self.em = 1.0  # at font size 1; a bitmap font may be measured in pixels
        self._by_slot = self.face.layout in _MISNAMED
        if isinstance(font, Type3Font) and "FontName" not in font.descriptor:
            self.em, face = identify_bitmap_font(font, outlines)
            self.face, self._by_slot = face or self.face, face is not None

    def declared(self, spelling: bytes, cid: int) -> str:
        """What the font says that a code is, if anything."""
        font, layout = self._font, self.face.layout
        if layout and self._by_slot and (slotted := character_in_slot(layout, cid)):
            return slotted
        if layout in _MISNAMED:
            return ""
        mapped = named = ""
        if isinstance(font, SimpleFont | CIDFont) and font.tounicode is not None:
            mapped = font.tounicode.bytes2unicode.get(spelling, "")
        if isinstance(font, SimpleFont):
            named = character_named(font.encoding.get(cid, ""))
        elif isinstance(font, CIDFont) and font.unicode_map is not None:
            named = font.unicode_map.get_unichr(cid)
        # The Unicode maps of math fonts are made by guesswork downstream; the names are the designer's own.
        readings = (named, mapped) if self.face.style.math and isinstance(font, Type1Font) else (mapped, named)
        return next((text for text in readings if is_meaningful(text) and not text.isspace()), "")

    def read(self, code: int, declared: str) -> Reading:
        face = self.face
        is_letter = declared.isascii() and (declared.isalpha() or (declared.isdigit() and face.layout != "OMS"))
        reading = Reading(*plain_form(declared, face.letters if is_letter else face.style)) if declared else None
        if reading and not self._is_doubtful(declared, reading):
            return reading
        picture = self._outlines.picture(code)
        if picture is None:
            return reading or Reading(UNKNOWN_GLYPH, face.style, UNKNOWN)
        left, bottom, right, top = (side / self.em for side in self._outlines.ink(code))
        shape = Shape(picture, (left, bottom, right, top))
        seen = read_shape(shape)
        if reading and (claimed := shape.best_as(reading.text)):
            disproved = claimed.distance > (_UNLIKE if seen.confidence == _RECOGNISED else _FAR_UNLIKE * _UNLIKE)
            if claimed.distance < shape.best().distance + _CONTRADICTED or seen.confidence == UNKNOWN or not disproved:
                return self._restyled(reading, claimed)
        elif reading and seen.confidence == UNKNOWN:
            return reading._replace(confidence=GUESSED)
        if face.layout and isinstance(self._font, SimpleFont):
            slotted = shape.best_as(character_in_slot(face.layout, code))
            if slotted and slotted.distance < min(shape.best().distance + _CONTRADICTED, _UNLIKE):
                return Reading(slotted.text, slotted.style, _RECOGNISED)
        return seen if face.style.math else seen._replace(style=face.style)

    def _is_doubtful(self, declared: str, reading: Reading) -> bool:
        """A math font may keep any symbol under a letter's code, or map it to a letter of some far-off script."""
        if not self.face.style.math or self._by_slot or len(reading.text) > 1:
            return False
        if not declared.isascii():
            expected = (
                role_of(reading.text) in (Role.CJK, Role.ORDINARY)
                or "\u2000" <= declared <= "\u23ff"
                or "\u2500" <= declared <= "\u2bff"
            )
            return not (expected or reading.text.isascii() or command_for(reading.text))
        if isinstance(self._font, Type1Font) and self.face.layout:
            return self.face.layout == "OMX" and declared not in "()[]{}|/\\"
        return not (isinstance(self._font, CIDFont) and declared.isalnum())

    def _restyled(self, reading: Reading, match: Match) -> Reading:
        """A font of assorted symbols does not tell in its name which alphabet its letters are."""
        unnamed = reading.style.alphabet is Alphabet.PLAIN and not reading.style.italic and reading.text.isalpha()
        special = match.style.alphabet in (Alphabet.SCRIPT, Alphabet.BLACKBOARD, Alphabet.FRAKTUR)
        if unnamed and (special or (match.style.italic and match.style.alphabet is Alphabet.PLAIN)):
            return reading._replace(style=replace(match.style, bold=reading.style.bold))
        return reading
