"""A document as blocks of named numbers: the one pipeline behind every classifier."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar
from urllib.parse import unquote

from extraction import Document
from search.classification import cues, shape, topics
from search.classification.words import plain_words, stems

Block = Mapping[str, float]
Item = TypeVar("Item")

# A book is sampled, so that it costs no more than a long page.
_MOST_CHARACTERS = 16_000
_SLICES = 8
_MOST_FORMULAS = 150
_LONGEST_FORMULA = 200
_LEAD = 40  # words
_SYMBOL = re.compile(r"\\[A-Za-z]+|\\.|[^\s{}]")
_COMMAND = re.compile(r"\\(?:begin\{)?[A-Za-z]+")
_HOST = re.compile(r"^[A-Za-z][\w+.-]*://[^/?#]*")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|[\d_]+")


@dataclass(frozen=True)
class Features:
    """Each block is worked out when first asked for. `data` is the file that the document was read from."""

    document: Document
    url: str = ""
    data: bytes = b""

    def block(self, name: str) -> Block:
        if name not in self._blocks:
            self._blocks[name] = BLOCKS[name](self)
        return self._blocks[name]

    @cached_property
    def _blocks(self) -> dict[str, Block]:
        return {}

    @cached_property
    def text(self) -> str:
        text = self.document.text
        if len(text) <= _MOST_CHARACTERS:
            return text
        starts = (len(text) * number // _SLICES for number in range(_SLICES))
        return "\n".join(text[start : start + _MOST_CHARACTERS // _SLICES] for start in starts)

    @cached_property
    def words(self) -> list[str]:
        return stems(self.text)

    @cached_property
    def title(self) -> str:
        return self.document.title[:300]

    @cached_property
    def headings(self) -> list[str]:
        return [self.document.text[each.start : each.end][:100] for each in _spread(self.document.headings, 80)]

    @cached_property
    def address(self) -> str:
        """The words of the path. The host is left out, so that a model cannot learn a site's name."""
        path = unquote(_HOST.sub("", self.url[:1000]))
        if self.url.startswith("file:"):
            path = "/".join(path.split("/")[-2:])  # the folders above are the owner's, not the document's
        return _CAMEL_CASE.sub(" ", path)


def _spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    return items[:: len(items) // most + 1]


def _formula_ngrams(features: Features) -> Block:
    grams: list[str] = []
    for formula in _spread(features.document.formulas, _MOST_FORMULAS):
        symbols = _SYMBOL.findall((formula.tex or "")[:_LONGEST_FORMULA])
        grams += symbols
        grams += map(" ".join, pairwise(symbols))
        grams += map(" ".join, zip(symbols, symbols[1:], symbols[2:], strict=False))
    return Counter(grams)


def _commands(features: Features) -> Block:
    """The commands of LaTeX source, whose macros the reader has expanded out of sight."""
    if features.document.format != "latex":
        return {}
    return Counter(_COMMAND.findall(features.data[:_MOST_CHARACTERS].decode("latin-1")))


BLOCKS: dict[str, Callable[[Features], Block]] = {
    "words": lambda features: Counter(features.words),
    "pairs": lambda features: Counter(map(" ".join, pairwise(features.words))),
    "lead": lambda features: Counter(features.words[:_LEAD]),
    "title": lambda features: Counter(stems(features.title)),
    "headings": lambda features: Counter(stems("\n".join(features.headings))),
    "address": lambda features: Counter(stems(features.address)),
    "plain words": lambda features: Counter(plain_words(features.text)),
    "plain title": lambda features: Counter(plain_words(features.title)),
    "plain address": lambda features: Counter(plain_words(features.address)),
    "formulas": _formula_ngrams,
    "commands": _commands,
    "shape": lambda features: shape.measures(features.document, features.text, features.data),
    "cues": lambda features: {
        **cues.in_wording(f"{features.title}\n{features.address}", features.headings, features.text),
        **cues.in_markup(features.document, features.url, features.data),
    },
    "topics": lambda features: topics.shares(features.block("words"), features.block("pairs"), features.block("title")),
}
# These hold measurements. The rest hold counts, which are weighted as words are.
MEASURED: Collection[str] = ("shape", "cues", "topics")
