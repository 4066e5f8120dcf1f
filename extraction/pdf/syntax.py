"""The syntax of content streams. An instruction is cut out whole, so that operands we do not need are never parsed."""

import re
from functools import lru_cache

from playa.pdftypes import Matrix

_STRING = rb"\((?:[^()\\]++|\\.|\((?:[^()\\]++|\\.|\((?:[^()\\]++|\\.)*+\))*+\))*+\)"
INSTRUCTION = re.compile(
    rb"((?:[-+.\d\s\[\]]++|/[^\s/\[\]()<>%]*+|" + _STRING + rb"|<[\da-fA-F\s]*+>|<<|>>)*+)"
    rb"(?:(BI)\b.*?(?:\bID\s.*?(?:EI(?=\s)|\Z)|\Z)|([A-Za-z'\"*]++)|%[^\r\n]*+|.|$)",
    re.DOTALL,
)
_SHOWN = re.compile(rb"(" + _STRING + rb")|<([\da-fA-F\s]*)>|([-+]?(?:\d+\.?\d*|\.\d+))", re.DOTALL)
_SHORT = 40  # bytes
_BACKSLASH = ord("\\")
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|(\r\n?|.))", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b"", b"\r": b"", b"\r\n": b""}


class BadOperandsError(Exception):
    """An instruction lacks the numbers that it needs."""


def last_numbers(operands: bytes, count: int) -> list[float]:
    try:
        numbers = list(map(float, operands.split()[-count:]))
    except ValueError:
        raise BadOperandsError from None
    if len(numbers) < count:
        raise BadOperandsError
    return numbers


def as_matrix(operands: bytes) -> Matrix:
    a, b, c, d, e, f = last_numbers(operands, 6)
    return a, b, c, d, e, f


def shown(operands: bytes) -> list[float | bytes]:
    """The strings of an instruction that shows text, and the shifts between them."""
    return _short_shown(operands) if len(operands) < _SHORT else _shown(operands)


def _shown(operands: bytes) -> list[float | bytes]:
    items: list[float | bytes] = []
    for literal, digits, shift in _SHOWN.findall(operands):
        if literal:
            items.append(_unescape(literal) if _BACKSLASH in literal else literal[1:-1])
        else:
            items.append(float(shift) if shift else unhex(digits))
    return items


_short_shown = lru_cache(maxsize=4096)(_shown)  # a formula is shown a symbol or two at a time


def _unescape(literal: bytes) -> bytes:
    return _ESCAPE.sub(lambda m: bytes([int(m[1], 8) % 256]) if m[1] else _ESCAPED.get(m[2], m[2]), literal[1:-1])


def unhex(digits: bytes) -> bytes:
    if not digits.isalnum():
        digits = b"".join(digits.split())
    return bytes.fromhex((digits + b"0" * (len(digits) % 2)).decode())
