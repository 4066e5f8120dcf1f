"""Which character a glyph is: by its name, its Unicode map, its place in a TeX encoding, or else its shape."""

from dataclasses import replace
from typing import NamedTuple

from playa.font import CIDFont, Font, SimpleFont, Type1Font, Type3Font

from extraction.document import Rectangle
from extraction.pdf.bitmap_fonts import identify_bitmap_font
from extraction.pdf.faces import face_named
from extraction.pdf.model import GUESSED, MATH_STYLE, UNKNOWN, Alphabet, Role, Style
from extraction.pdf.outlines import Outlines
from extraction.pdf.shapes import Match, Shape
from extraction.pdf.symbols import (
    UNKNOWN_GLYPH,
    UNREAD_CJK,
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

_OFF_BASELINE = 0.055  # em
_HIGHEST_LOW_LETTER = 0.66  # em
_LOWEST_CAPITAL = 0.56  # em
_UNITS_PER_EM = 1000  # in a font's widths
_MOSTLY = 0.7  # share of a font's glyphs
_LOW_LETTERS = "acemnorsuvwxzσπ"
_DESCENDING = "fgjpqyzJQ34579"
_STAND_INS = frozenset("¼½¾þÞðÐ")  # where publishers' fonts often keep equals, plus and brackets

# The glyph names of these fonts are only those of the text letters that usually have the same codes.
_MISNAMED = ("matha", "mathb", "mathx", "esint", "vect")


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


def _suits_ink(reading: Reading, bottom: float, top: float) -> bool:
    """Whether a glyph stands as the letter or digit that it claims to be must, whatever the design.

    Publishers' fonts keep operators under the codes of letters, and office programs map a sum to a sigma.
    """
    text = reading.text
    if text in _STAND_INS:
        return False
    if text == ".":
        return bottom < _OFF_BASELINE
    if len(text) > 1 or (not (text.isascii() and text.isalnum()) and text not in _LOW_LETTERS + "ΣΠ"):
        return True
    sits = text not in _DESCENDING and reading.style.alphabet not in (Alphabet.SCRIPT, Alphabet.FRAKTUR)
    if bottom > _OFF_BASELINE or (sits and bottom < -_OFF_BASELINE):
        return False
    return top < _HIGHEST_LOW_LETTER if text in _LOW_LETTERS else top > _LOWEST_CAPITAL or text.islower()


def _overruled(reading: Reading, seen: Reading, shape: Shape) -> Reading:
    """An odd letter is still that letter, unless it is plainly some symbol."""
    claimed = shape.best_as(reading.text)
    if seen.confidence == UNKNOWN or (claimed and claimed.distance < shape.best().distance + _CONTRADICTED):
        return reading
    return reading if role_of(seen.text) in (Role.LETTER, Role.DIGIT) else seen


def _is_ideographic(font: Font) -> bool:
    """The glyphs of Japanese and Chinese fonts are all one em wide, and are not among the known shapes."""
    widths = list(font.widths.values()) or [font.default_width]
    return isinstance(font, CIDFont) and widths.count(_UNITS_PER_EM) >= _MOSTLY * len(widths)


class GlyphReader:
    def __init__(self, font: Font, outlines: Outlines) -> None:
        self._font, self._outlines = font, outlines
        name = font.basefont if font.basefont != "unknown" else font.fontname
        self.face = face_named(name, font.flags, font.italic_angle)
        self.em = 1.0  # at font size 1; a bitmap font may be measured in pixels
        self._by_slot = self.face.layout in _MISNAMED
        self._is_ideographic = not self.face.style.math and _is_ideographic(font)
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

    def read(self, code: int, declared: str, ink: Rectangle) -> Reading:
        face = self.face
        is_letter = declared.isascii() and (declared.isalpha() or (declared.isdigit() and face.layout != "OMS"))
        reading = Reading(*plain_form(declared, face.letters if is_letter else face.style)) if declared else None
        left, bottom, right, top = (side / self.em for side in ink)
        doubtful = reading is None or self._is_doubtful(declared, reading)
        if reading and not doubtful and (self._by_slot or _suits_ink(reading, bottom, top)):
            return reading
        if reading is None and self._is_ideographic:
            return Reading(UNREAD_CJK, face.style, UNKNOWN)
        picture = self._outlines.picture(code)
        if picture is None:
            return reading or Reading(UNKNOWN_GLYPH, face.style, UNKNOWN)
        shape = Shape(picture, (left, bottom, right, top))
        seen = read_shape(shape)
        if reading and not doubtful:
            return _overruled(reading, seen, shape)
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
        if not self.face.style.math or self._by_slot or len(reading.text) > 1 or declared == "_":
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
