"""Where a document names the term: outright, by another name, or by the distinctive part of its name."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property

from search.language.folding import CJK
from search.language.terms import Place
from search.ranking.learned.excerpts import Excerpt
from search.ranking.learned.names import Names
from search.ranking.learned.outline import outline_of_normal

_TOPIC_BEFORE, _TOPIC_AFTER = 900, 120  # characters
_MOST_HEADINGS = 30
_SYMBOL_BESIDE = 6  # characters, as in "the energy E" and "エネルギーを E"
_JAPANESE_AFFIXES = range(1, 6)  # characters
_ABBREVIATION = re.compile(r" ?[(（](?:or |[A-Za-z \-]+[,，、] ?)?([A-Z][A-Za-z]?[A-Z]{1,4})s?[)）]")
_FREE_BEFORE = frozenset(
    "the a an of is are as called and or by to in for with its their this that these from on using use define "  # noqa: SIM905
    "definition famous known so then if when have has be get obtain recall our s any each every no same two both "
    "term via into about through compute calculate find finding computing calculating".split()
)
_FREE_AFTER = frozenset(
    "of is are as and or by to in for with from on at can has have which that between if state states say says give "  # noqa: SIM905
    "gives read reads take takes become becomes tell tells may will then we given defined was were does must when "
    "where the a an it but so would should using".split()
)
_WORD_AFTER = re.compile(r"[ \-]([a-z]+)")
_JOINED_IN_JAPANESE = re.compile(f"(?![\u3041-\u3096])[{CJK}]")
_LONGEST_WORD = 16


class Mentions:
    """One excerpt's mentions of the term. `name` is the one that it uses most.

    `joined` has the words that are joined on before and after each, and `foreign` the starts of those that lie within
    another concept's name. A property counts as mentioned only where the text is about its `owner`.
    """

    def __init__(self, names: Names, excerpt: Excerpt) -> None:
        self.names, self.excerpt, self.hit, self.folded = names, excerpt, excerpt.hit, excerpt.folded
        self.owner = names.owner and Mentions(names.owner, excerpt)
        uses = {name: name.term.places(self.folded) for name in names.for_text(is_japanese=excerpt.is_japanese)}
        self.name = max(uses, key=lambda name: len(uses[name]), default=names.every[0])
        outright = [place for places in uses.values() for place in places]
        self.places = self._in_scope(_longest([*outright, *self._abbreviated(outright)]))
        self.starts = [start for start, _ in self.places]
        self.joined = [_joined_words(self.folded, *place) for place in self.places]
        extended = ((place, words) for place, words in zip(self.places, self.joined, strict=True) if any(words))
        self.foreign = {place[0] for place, words in extended if self._is_foreign(*place, *words)}
        self.core_places = self._in_scope(self.name.core.places(self.folded)) if self.name.core else self.places
        self._symbols: dict[int, list[tuple[int, str]]] = {}

    def is_topic_at(self, offset: int) -> bool:
        """Whether the term is named close to a place, or in the title, or in a heading whose section holds it."""
        last, _ = self.around(offset)
        if last and last[0] in self.foreign and offset - last[0] < 2 * _TOPIC_BEFORE:
            return False  # the text has gone on to the negative binomial
        if self.count(offset - _TOPIC_BEFORE, offset + _TOPIC_AFTER) or self.is_in_title:
            return True
        headings, least = self.excerpt.spans.headings, math.inf
        for start, end, level in reversed(headings[: bisect_right(headings[:, 0], offset)][-_MOST_HEADINGS:].tolist()):
            if level < least and self.count(start, end):
                return True
            least = min(least, level)
        return False

    @cached_property
    def is_in_title(self) -> bool:
        return any(name.term.is_in_folded(self.hit.folded_title) for name in self.names.every)

    def longer_term_uses(self) -> list[int]:
        """For each mention, how many have the same word joined on at one side."""
        lefts, rights = dict[str, int](), dict[str, int]()
        for left, right in self.joined:
            lefts[left], rights[right] = lefts.get(left, 0) + bool(left), rights.get(right, 0) + bool(right)
        return [max(lefts[left], rights[right]) for left, right in self.joined]

    def symbols_beside(self, order: int) -> list[tuple[int, str]]:
        """The offset and the head of each inline formula that touches a mention."""
        if order not in self._symbols:
            (start, end), offsets, rows = self.places[order], self.excerpt.offsets, self.excerpt.rows
            row = bisect_left(offsets, end)
            beside = [row] if row < len(offsets) and offsets[row] - end < _SYMBOL_BESIDE else []
            beside += [row - 1] if row and start - offsets[row - 1] < 2 * _SYMBOL_BESIDE else []
            inline = (each for each in beside if not rows["display"][each])
            heads = ((offsets[each], outline_of_normal(self.excerpt.whole(each).normal).head) for each in inline)
            self._symbols[order] = [(offset, head) for offset, head in heads if head]
        return self._symbols[order]

    def count(self, start: int, end: int) -> int:
        return bisect_left(self.starts, end) - bisect_left(self.starts, start)

    def within(self, start: int, end: int) -> list[Place]:
        return self.places[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def around(self, offset: int) -> tuple[Place | None, Place | None]:
        """The last mention before an offset, and the first after it."""
        order = bisect_left(self.starts, offset)
        return self.places[order - 1] if order else None, self.places[order] if order < len(self.places) else None

    def _in_scope(self, places: list[Place]) -> list[Place]:
        return [place for place in places if self.owner.is_topic_at(place[0])] if self.owner else places

    def _is_foreign(self, start: int, end: int, left: str, right: str) -> bool:
        if (named := self.folded[start:end]).isascii():
            longer = [f"{left} {named}"] * bool(left) + [f"{named} {right}"] * bool(right)
        else:
            longer = [self.folded[max(start - size, 0) : end] for size in _JAPANESE_AFFIXES if left]
            longer += (self.folded[start : end + size] for size in _JAPANESE_AFFIXES if right)
        return any(map(self.names.is_another_concept, longer))

    def _abbreviated(self, outright: list[Place]) -> list[Place]:
        """The uses of an abbreviation that the document itself introduces, as in "mean squared error (MSE)"."""
        text = self.excerpt.text
        introduced = {match[1] for _, end in outright if (match := _ABBREVIATION.match(text, end))}
        uses = (use for short in introduced for use in re.finditer(f"{short}(?![A-Za-rt-z])", text))
        return [use.span() for use in uses if not re.match("[A-Za-z(（]", text[use.start() - 1])]


def _longest(places: Iterable[Place]) -> list[Place]:
    """In order, and of those that overlap only the first and longest."""
    kept: list[Place] = []
    for place in sorted(places):
        if not kept or place[0] >= kept[-1][1]:
            kept.append(place)
        elif place[0] == kept[-1][0]:
            kept[-1] = place
    return kept


def _joined_words(folded: str, start: int, end: int) -> tuple[str, str]:
    """What is joined on before and after a mention. Each is empty where the term stands free."""
    if not folded[start].isascii():
        left = _JOINED_IN_JAPANESE.match(folded, start - 1) if start else None
        right = _JOINED_IN_JAPANESE.match(folded, end)
        return left[0] if left else "", right[0] if right else ""
    backwards = _WORD_AFTER.match(folded[max(start - _LONGEST_WORD, 0) : start][::-1])
    before, right = backwards[1][::-1] if backwards else "", _WORD_AFTER.match(folded, end)
    return "" if before in _FREE_BEFORE else before, right[1] if right and right[1] not in _FREE_AFTER else ""
