"""A reply's body, whole or not at all. urllib3 would pass a compressed one that stops half-way."""

import re
import zlib
from collections.abc import Iterable, Iterator

from urllib3 import HTTPResponse

from search.sources.base import Passing, SourceError

BROKEN_OFF = "broke off the connection before its reply was complete."
_CHUNK_BYTES = 64 * 1024
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_ENDINGS = {rb"%PDF-": rb"%%EOF", rb"<(?:!doctype html|html)": rb"</(?:html|body)"}


def read_body(response: HTTPResponse, most_bytes: int) -> tuple[bytes, bool]:
    """The body, decompressed, and whether it went on past `most_bytes`."""
    coding = response.headers.get("Content-Encoding", "").strip().lower()
    is_compressed = coding in ("gzip", "x-gzip", "deflate")
    if coding in ("br", "zstd", "compress"):
        raise SourceError(f"sent a compression that we did not ask for ({coding}).")
    has_known_end = is_compressed or response.chunked or response.length_remaining is not None
    # Only a document has to be whole: a redirect or an error often has no body at all.
    must_be_whole = response.status == 200
    chunks = response.stream(_CHUNK_BYTES, decode_content=False)
    body = bytearray()
    for chunk in _decompressed(chunks, must_be_whole) if is_compressed else chunks:
        body += chunk
        if len(body) > most_bytes:
            return bytes(body[:most_bytes]), True
    if must_be_whole and not has_known_end and _lacks_its_ending(body):
        raise Passing(BROKEN_OFF)
    return bytes(body), False


def _decompressed(chunks: Iterable[bytes], must_be_whole: bool) -> Iterator[bytes]:
    stream = zlib.decompressobj(_GZIP_OR_ZLIB)
    try:
        for chunk in chunks:
            while chunk:
                if stream.eof:
                    if not chunk.startswith(b"\x1f"):  # padding, and not a further gzip member
                        return
                    stream = zlib.decompressobj(_GZIP_OR_ZLIB)
                yield stream.decompress(chunk, _CHUNK_BYTES)
                chunk = stream.unused_data if stream.eof else stream.unconsumed_tail
        yield stream.flush()
    except zlib.error:
        raise SourceError("sent compressed data that is damaged.") from None
    if must_be_whole and not stream.eof:
        raise Passing(BROKEN_OFF)


def _lacks_its_ending(body: bytearray) -> bool:
    """Where closing the connection ends a body, only the format tells a whole one from one that was cut."""
    for start, end in _ENDINGS.items():
        if re.search(start, body[:1024], re.IGNORECASE):
            return not re.search(end, body[-_CHUNK_BYTES:], re.IGNORECASE)
    return not body
