"""playa's view of a font, by short cuts that matter when only a few pages of a file are read."""

import re
from functools import lru_cache
from typing import Any

import playa
from playa.cmapdb import parse_tounicode
from playa.font import Font, SimpleFont, Type1Font
from playa.pdftypes import LIT, PSLiteral, int_value, resolve1

from extraction.pdf.objects import is_stream, stream_data, stream_start

_ENCODING_ENTRY = re.compile(rb"dup\s+(\d+)\s*/([^\s/#()<>\[\]{}%]+)\s+put\b")
_ANY_ENTRY = re.compile(rb"/(?!\.notdef)[^\s/]+\s+put\b")
_SIMPLE = (LIT("Type1"), LIT("MMType1"), LIT("TrueType"), LIT("Type3"))
_LONGEST_CACHED = 20_000  # bytes

# TeX gives a font the same map in every document.
_cached_map = lru_cache(maxsize=256)(parse_tounicode)


class _Type1Font(Type1Font):
    def get_implicit_encoding(self, descriptor: dict[str, Any]) -> PSLiteral | dict[int, str] | None:
        if is_stream(program := resolve1(descriptor.get("FontFile"))):
            header = stream_start(program, int_value(program["Length1"]))
            entries = _ENCODING_ENTRY.findall(header)
            if len(entries) == len(_ANY_ENTRY.findall(header)):
                return {int(code): name.decode("latin-1") for code, name in entries}
        return super().get_implicit_encoding(descriptor)


def parse_font(document: playa.Document, spec: dict[str, Any]) -> Font:
    stream = resolve1(spec.get("ToUnicode"))
    unicode_map = stream_data(stream) if is_stream(stream) else None
    if spec.get("Subtype") not in _SIMPLE:
        return document.get_font(0, spec)
    spec = {key: value for key, value in spec.items() if key != "ToUnicode"}
    font = _Type1Font(spec) if spec["Subtype"] is _SIMPLE[0] else document.get_font(0, spec)
    if isinstance(font, SimpleFont) and unicode_map is not None:
        font.tounicode = (_cached_map if len(unicode_map) <= _LONGEST_CACHED else parse_tounicode)(unicode_map)
    return font
