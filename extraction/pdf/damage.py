"""Finds pages whose content or fonts are damaged. The parser reads such a stream as far as it can, and says nothing."""

import zlib
from collections.abc import Iterator

import playa
from playa.pdftypes import LITERALS_FLATE_DECODE, ContentStream, ObjRef

from extraction import limits
from extraction.pdf.objects import is_stream

_LEAD_TO_STREAMS = ("DescendantFonts", "FontDescriptor", "FontFile", "FontFile2", "FontFile3", "ToUnicode")
_DEEPEST = 8  # a font may name itself


class Damage:
    def __init__(self) -> None:
        self._known: dict[int, bool] = {}

    def touches(self, page: playa.Page) -> bool:
        fonts = playa.resolve(page.resources.get("Font"))
        parts = [page.attrs.get("Contents"), *(fonts.values() if isinstance(fonts, dict) else ())]
        return self._is_damaged(parts, 0)

    def _is_damaged(self, value: object, depth: int) -> bool:
        if isinstance(value, ObjRef):
            if value.objid not in self._known:
                self._known[value.objid] = False
                self._known[value.objid] = self._is_damaged(value.resolve(), depth)
            return self._known[value.objid]
        if is_stream(value):
            return _is_broken(value)
        return depth < _DEEPEST and any(self._is_damaged(part, depth + 1) for part in _parts(value))


def _parts(value: object) -> Iterator[object]:
    if isinstance(value, list):
        yield from value
    elif isinstance(value, dict):
        yield from map(value.get, _LEAD_TO_STREAMS)


def _is_broken(stream: ContentStream) -> bool:
    filters = stream.get_filters()
    if not (filters and filters[0][0] in LITERALS_FLATE_DECODE and stream.rawdata.strip()):
        return False
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)  # without header and checksum, which some writers get wrong
    try:
        inflater.decompress(stream.rawdata[2:], limits.PDF_CONTENT_BYTES.most)
    except zlib.error:
        return True
    return not (inflater.eof or inflater.unconsumed_tail)
