"""The ink of a font's glyphs, by character code.

PDFium knows every font format, but its text interface hides the codes and drops some glyphs. So each font is copied
into a one-page document, where PDFium can be asked about any code.
"""

import ctypes
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image
from playa.pdftypes import ContentStream, ObjRef, PSLiteral

from extraction.document import Rectangle
from extraction.pdf.objects import is_stream, stream_data

_NEEDLESS_KEYS = {
    "ToUnicode",
    "Font",
    "Parent",
    "Length",
    "Filter",
    "DecodeParms",
    "Metadata",
    "CharSet",
    "CIDSet",
    "W",
}
_PICTURE_SIDE = 64  # pixels


class Outlines:
    def __init__(self, font: dict[str, Any]) -> None:
        self._document = pdfium.PdfDocument(_document_with(font))
        self._page = self._document[0]
        self._text = raw.FPDFPage_GetObject(self._page, 0)
        self._sides = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
        self.up = 1

    def turn_over(self) -> None:
        """For a font that is drawn upside down, and righted by the page."""
        self.up = -self.up
        self._scale(1)

    def _scale(self, scale: float) -> None:
        raw.FPDFPageObj_SetMatrix(self._text, raw.FS_MATRIX(scale, 0, 0, scale * self.up, 0, 0))

    def ink(self, code: int) -> Rectangle:
        """Left, bottom, right and top at font size 1, with y growing upwards."""
        left, bottom, right, top = self._sides
        chosen = self._text and raw.FPDFText_SetCharcodes(self._text, ctypes.c_uint32(code), 1)
        if chosen and raw.FPDFPageObj_GetBounds(self._text, left, bottom, right, top):
            return left.value, bottom.value, right.value, top.value
        return 0, 0, 0, 0

    def picture(self, code: int) -> Image.Image | None:
        """The ink in white on black, cropped."""
        left, bottom, right, top = self.ink(code)
        if right <= left or top <= bottom:
            return None
        scale = _PICTURE_SIDE / max(right - left, top - bottom)
        # PDFium rounds the bounds to whole points before it scales them, so the glyph is enlarged instead.
        self._scale(scale)
        bitmap = raw.FPDFTextObj_GetRenderedBitmap(self._document, self._page, self._text, 1)
        self._scale(1)
        if not bitmap:
            return None
        picture: Image.Image = pdfium.PdfBitmap.from_raw(bitmap).to_pil().getchannel("A")
        return picture.crop(box) if (box := picture.getbbox()) else None

    def close(self) -> None:
        self._document.close()


def _document_with(font: dict[str, Any]) -> bytes:
    bodies: list[bytes] = []
    numbers: dict[int, int] = {}

    def spell(value: Any) -> bytes:
        match value:
            case int():
                return str(value).lower().encode()
            case float():
                return b"%.8f" % value
            case PSLiteral():
                return _name(value.name)
            case ObjRef() if is_stream(stream := value.resolve()):
                return spell(stream)
            case ObjRef():
                if value.objid not in numbers:
                    bodies.append(b"null")
                    number = numbers[value.objid] = len(bodies)
                    bodies[number - 1] = spell(value.resolve())
                return b"%d 0 R" % numbers[value.objid]
            case _ if is_stream(value):
                data = stream_data(value)
                bodies.append(b"%s/Length %d>>stream\n%s\nendstream" % (spell(value.attrs)[:-2], len(data), data))
                return b"%d 0 R" % len(bodies)
            case dict():
                entries = (_name(key) + b" " + spell(item) for key, item in value.items() if key not in _NEEDLESS_KEYS)
                return b"<<%s>>" % b" ".join(entries)
            case list() if all(type(item) in (int, float) for item in value) and "e" not in (row := repr(value)):
                return row.replace(",", "").encode()  # by far the most, as tables of widths
            case list():
                return b"[%s]" % b" ".join(map(spell, value))
            case bytes():
                return b"<%s>" % value.hex().encode()
        return b"null"

    resources = b"<</Font<</F %s>>>>" % spell(font)
    spell(ContentStream({}, b"BT/F 1 Tf(AA)Tj ET"))
    content = len(bodies)
    bodies += (
        b"<</Type/Page/MediaBox[0 0 99 99]/Contents %d 0 R/Resources%s>>" % (content, resources),
        b"<</Type/Pages/Count 1/Kids[%d 0 R]>>" % (content + 1),
        b"<</Type/Catalog/Pages %d 0 R>>" % (content + 2),
    )
    file, table = bytearray(b"%PDF-1.7\n"), b"xref\n0 %d\n0000000000 65535 f \n" % (len(bodies) + 1)
    for number, body in enumerate(bodies, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF" % (len(bodies) + 1, len(bodies), len(file))
    return bytes(file + table + trailer)


def _name(name: str) -> bytes:
    if name.isascii() and name.isalnum():
        return b"/" + name.encode()
    return b"/" + b"".join(b"#%02x" % byte for byte in name.encode("utf-8", "replace"))
