"""A PDF's pages and streams, parsed only when they are asked for and unpacked only up to a limit."""

import io
import re
import zlib
from contextlib import suppress
from typing import Any, TypeGuard

import playa
from playa.lzw import LZWDecoder
from playa.parser import ObjectParser
from playa.pdftypes import LITERALS_FLATE_DECODE, LITERALS_LZW_DECODE, ContentStream, int_value

from extraction import limits

_NUMBERS = re.compile(rb"\s*\[\s*(?:-?\d+(?:\.\d+)?(?:\s+|(?=\])))*+\]\s*")


class ParsedPdf(playa.Document):
    """Left to itself, playa parses every page to find one, and a whole stream of objects to find one of those."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._object_streams: dict[int | None, tuple[bytes, list[int]]] = {}
        self._pages_found: list[tuple[int, dict[str, Any]]] = []
        self._pages_to_find = self.pages.page_objects

    def page(self, number: int) -> playa.Page:
        while len(self._pages_found) < number:
            if (found := next(self._pages_to_find, None)) is None:
                raise IndexError(number)
            self._pages_found.append(found)
        return playa.Page(self, *self._pages_found[number - 1], None, number - 1, self.space)

    def _getobj_objstm(self, stream: ContentStream, index: int, objid: int) -> Any:
        if stream.objid not in self._object_streams:
            data, first = stream_data(stream), int_value(stream["First"])
            self._object_streams[stream.objid] = data, [first + int(at) for at in data[:first].split()[1::2]]
        data, starts = self._object_streams[stream.objid]
        spelling = data[starts[index] : starts[index + 1] if index + 1 < len(starts) else None]
        if _NUMBERS.fullmatch(spelling):  # a font's widths, which the parser would take a token at a time
            return [float(number) if b"." in number else int(number) for number in spelling.strip()[1:-1].split()]
        return next(ObjectParser(spelling, self))[1]


def is_stream(value: object) -> TypeGuard[ContentStream]:
    # The compiled class shares Mapping's cache of subclasses, so isinstance() can take a dict for a stream.
    return type(value) is ContentStream


def stream_data(stream: ContentStream) -> bytes:
    """Unpacked here, since the parser would unpack any amount, and keep it for as long as the document is open."""
    data = stream.rawdata
    for name, parameters in stream.get_filters():
        unpacked = _unpacked(data, name)
        if unpacked is None or parameters:
            unpacked = ContentStream({"Filter": name, "DecodeParms": parameters}, data).buffer
        limits.PDF_CONTENT_BYTES.check(len(data := unpacked))
    return data


def stream_start(stream: ContentStream, length: int) -> bytes:
    if [name in LITERALS_FLATE_DECODE and not parameters for name, parameters in stream.get_filters()] == [True]:
        with suppress(zlib.error):
            return zlib.decompressobj().decompress(stream.rawdata, min(max(length, 1), limits.PDF_CONTENT_BYTES.most))
    return stream_data(stream)[:length]


def _unpacked(data: bytes, name: object) -> bytes | None:
    """The two filters that can multiply a stream by thousands. None for the others, and for a damaged stream."""
    if name in LITERALS_FLATE_DECODE:
        with suppress(zlib.error):
            data = zlib.decompressobj().decompress(data, limits.PDF_CONTENT_BYTES.most + 1)
            limits.PDF_CONTENT_BYTES.check(len(data))
            return data
    elif name in LITERALS_LZW_DECODE:
        unpacked = bytearray()
        for run in LZWDecoder(io.BytesIO(data)).run():
            unpacked += run
            limits.PDF_CONTENT_BYTES.check(len(unpacked))
        return bytes(unpacked)
    return None
