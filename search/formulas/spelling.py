"""Formulas as rows of tokens, which can be compared with no tree."""

import re
from collections.abc import Hashable, Sequence
from itertools import cycle, repeat
from string import ascii_letters

from rapidfuzz.distance import LCSseq

from extraction.tex.tokens import tokenize
from search.formulas.notation import LETTERS

# To lack a part of the query counts in full, and to have more than the query counts to this power.
_SURPLUS_POWER = 0.33
_LONGEST_SPELLED = 2000
_COMMAND = re.compile(rb"(\\[A-Za-z]+|\\.)")
_OTHER_LETTERS = {letter.encode(): b"\x01" for letter in LETTERS}
_OTHER_COMMAND, _CODES = b"\x02", [bytes([code]) for code in range(128, 256)]


def spelling(normal: str) -> list[str]:
    """The tokens without the braces."""
    return [token for token in tokenize(normal[:_LONGEST_SPELLED]) if token not in "{}"]


def skeleton(normal: str) -> list[str]:
    """The tokens with every letter blank."""
    return ["" if token in LETTERS else token for token in tokenize(normal[:_LONGEST_SPELLED])]


def likenesses(query: str, normals: Sequence[str]) -> list[float]:
    """How much each has of the query's spelling and of its skeleton. All are coded at once, with a byte a token."""
    lines = [normal[:_LONGEST_SPELLED].replace("\n", " ").encode("ascii", "replace") for normal in (query, *normals)]
    own = dict(zip(dict.fromkeys(_COMMAND.findall(lines[0])), cycle(_CODES), strict=False))
    pieces = _COMMAND.split(b"\n".join(lines))
    pieces[1::2] = map((_OTHER_LETTERS | own).get, pieces[1::2], repeat(_OTHER_COMMAND))
    coded = b"".join(pieces)
    letters = ascii_letters.encode() + b"".join(own[command] for command in own if command in _OTHER_LETTERS)
    spelled, *spellings = coded.translate(None, b"{} ").split(b"\n")
    blanked, *skeletons = coded.translate(bytes.maketrans(letters, b"\x01" * len(letters)), b" ").split(b"\n")
    return [
        (in_order(spelled, one) + in_order(blanked, other)) / 2 for one, other in zip(spellings, skeletons, strict=True)
    ]


def in_order(wanted: Sequence[Hashable], offered: Sequence[Hashable]) -> float:
    shared = LCSseq.similarity(wanted, offered)
    return shared and overlap(shared / len(wanted), shared / len(offered))


def overlap(recall: float, precision: float) -> float:
    return float(recall * precision**_SURPLUS_POWER)
