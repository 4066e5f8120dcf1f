"""Where a document names the term: outright, by another name, or by the distinctive part of its name."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter

from extraction import Heading, Span
from search.formulas.readings import Hit
from search.language.folding import CJK
from search.language.inflection import singular
from search.language.terms import Term, shared_term
from search.language.words import name_key, words_of
from search.ranking.evidence import Query
from search.ranking.learned.outline import outline_of_normal

MOST_SYNONYMS = 8
_TOPIC_BEFORE, _TOPIC_AFTER = 900, 120  # characters
_MOST_HEADINGS = 30
_SYMBOL_BESIDE = 6  # characters, as in "the energy E" and "エネルギーを E"
_JAPANESE_AFFIXES = range(1, 6)  # characters
# Authors swap these: Stirling's formula is Stirling's approximation, and オイラー法 is オイラーの方法.
_KIND_WORDS = frozenset(
    "algorithm approximation condition criterion decomposition density distribution equation estimate estimation "  # noqa: SIM905
    "estimator expansion factorization formula function identity inequality law lemma matrix method model number "
    "operator principle process relation rule sequence sery theorem transform transformation".split()
)
_JAPANESE_KIND = re.compile(
    "(?<=..)(方程式|不等式|アルゴリズム|定理|公式|法則|原理|関数|分布|展開|変換|行列|方法|法|則)$"
)
_SMALL_WORDS = frozenset(("a", "an", "the", "of", "by", "for", "in", "on", "to", "and"))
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
_WORD_BEFORE = re.compile(r"([a-z]+)[ \-]$")
_WORD_AFTER = re.compile(r"[ \-]([a-z]+)")
_JOINED_IN_JAPANESE = re.compile(f"(?![\u3041-\u3096])[{CJK}]")
_LONGEST_WORD = 16


@dataclass(frozen=True, eq=False)
class Name:
    """`kind` is the word that says what sort of thing the term is, and `core` the term without it."""

    term: Term
    kind: str
    core: Term | None
    words: tuple[Term, ...]

    def share_of_words_in(self, folded: str) -> float:
        return sum([word.is_in_folded(folded) for word in self.words]) / len(self.words)


@lru_cache(maxsize=1000)
def _name(text: str) -> Name:
    term = shared_term(text)
    words = [word for word in term.words if word not in _SMALL_WORDS] or list(term.words)
    kinds = [word for word in words if singular(word) in _KIND_WORDS]
    kind, core = singular(kinds[-1]) if kinds else "", [word for word in words if word not in kinds[-1:]]
    if japanese := _JAPANESE_KIND.search(words[-1]):
        kind, core = japanese[0], [*words[:-1], words[-1][: japanese.start()]]
        words = [*core, kind]
    return Name(
        term,
        kind or singular(words[-1]),
        Term(" ".join(core)) if kind and core else None,
        tuple(map(shared_term, words)),
    )


@dataclass(frozen=True)
class Names:
    """All the names of what is asked for, the query's own first. For a property, `owner` has those of what has it."""

    every: tuple[Name, ...]
    query: Query
    owner: "Names | None" = None

    @classmethod
    def of(cls, query: Query) -> "Names":
        synonyms = [each for each in query.synonyms if _is_other_name(Term(each), query.term)][:MOST_SYNONYMS]
        names = cls(_distinct((query.term.text, *query.names, *synonyms)), query)
        return cls(_distinct((*query.role.en, *query.role.ja)), query, names) if query.role else names

    def is_another_concept(self, text: str) -> bool:
        vocabulary = self.query.vocabulary
        concept = vocabulary and vocabulary.concept_named(_name_key(text))
        return bool(concept) and concept != self.query.concept


@lru_cache(maxsize=5000)
def _name_key(folded: str) -> str:
    return name_key(words_of(folded))


def _distinct(texts: Iterable[str]) -> tuple[Name, ...]:
    names: dict[str, Name] = {}
    for name in (_name(text) for text in texts if shared_term(text).words):
        names.setdefault(name.term.key, name)
    return tuple(names.values())


def _is_other_name(name: Term, term: Term) -> bool:
    """A longer name is found with the term anyway, and a part of the term names something wider."""
    other, own = (each.key.replace(" ", "") for each in (name, term))
    return len(other) > 2 and own not in other and other not in own


class Mentions:
    """One document's mentions of the term. `name` is the one that it uses most.

    `alone` has the starts of those with no word joined on, `foreign` of those within another concept's name,
    and `own` of the rest.
    A property counts as mentioned only where the text is about its `owner`.
    """

    def __init__(self, names: Names, hit: Hit) -> None:
        self.names, self.hit, self.document, self.folded = names, hit, hit.reading.document, hit.reading.folded
        self.owner = names.owner and Mentions(names.owner, hit)
        is_japanese = hit.reading.is_japanese
        uses = {name: hit.reading.mentions(name.term) for name in names.every if is_japanese >= name.term.is_japanese}
        self.name = max(uses, key=lambda name: len(uses[name]), default=names.every[0])
        outright = [span for spans in uses.values() for span in spans]
        self.spans = self._in_scope(_longest([*outright, *self._abbreviated(outright)]))
        self.starts = [span.start for span in self.spans]
        self.joined = [joined_words(self.folded, span) for span in self.spans]
        self.words_before = Counter(left for left, _ in self.joined if left)
        self.words_after = Counter(right for _, right in self.joined if right)
        self.alone = tuple(start for start, words in zip(self.starts, self.joined, strict=True) if not any(words))
        self.foreign = frozenset(self._foreign())
        self.own = [start for start in self.starts if start not in self.foreign]
        self.core_mentions = self._in_scope(hit.reading.mentions(self.name.core)) if self.name.core else self.spans
        self.core_starts = [span.start for span in self.core_mentions]
        self._symbols: dict[int, list[tuple[int, str]]] = {}

    def is_topic_at(self, offset: int) -> bool:
        """Whether the term is named close to a place, or in the title, or in a heading whose section holds it."""
        last, _ = self.around(offset)
        if last and last.start in self.foreign and offset - last.start < 2 * _TOPIC_BEFORE:
            return False  # the text has gone on to the negative binomial
        if self.count(offset - _TOPIC_BEFORE, offset + _TOPIC_AFTER) or self.is_in_title:
            return True
        headings = self.document.headings
        level = math.inf
        for heading in reversed(headings[: bisect_right(headings, offset, key=attrgetter("start"))][-_MOST_HEADINGS:]):
            if heading.level < level and self.count(heading.start, heading.end):
                return True
            level = min(level, heading.level)
        return False

    @cached_property
    def is_in_title(self) -> bool:
        return any(name.term.is_in_folded(self.hit.folded_title) for name in self.names.every)

    def _in_scope(self, spans: list[Span]) -> list[Span]:
        return [span for span in spans if self.owner.is_topic_at(span.start)] if self.owner else spans

    def _foreign(self) -> Iterator[int]:
        verdict = self.names.is_another_concept
        for span, (left, right) in zip(self.spans, self.joined, strict=True):
            if not (left or right):
                continue
            named = self.folded[span.start : span.end]
            if not named.isascii():
                lefts = [self.folded[max(span.start - size, 0) : span.start] for size in _JAPANESE_AFFIXES if left]
                rights = [self.folded[span.end : span.end + size] for size in _JAPANESE_AFFIXES if right]
            else:
                lefts, rights = [f"{left} "] * bool(left), [f" {right}"] * bool(right)
            if any(verdict(each + named) for each in lefts) or any(verdict(named + each) for each in rights):
                yield span.start

    def symbols_beside(self, order: int) -> list[tuple[int, str]]:
        """The offset and the head of each inline formula that touches a mention."""
        if order not in self._symbols:
            table, offsets, mention = self.hit.reading.table, self.hit.reading.offsets, self.spans[order]
            index = bisect_left(offsets, mention.end)
            beside = [index] if index < len(offsets) and offsets[index] - mention.end < _SYMBOL_BESIDE else []
            beside += [index - 1] if index and mention.start - offsets[index - 1] < 2 * _SYMBOL_BESIDE else []
            inline = (each for each in beside if not table.rows["display"][each])
            heads = ((offsets[each], outline_of_normal(table.normal(each)).head) for each in inline)
            self._symbols[order] = [(offset, head) for offset, head in heads if head]
        return self._symbols[order]

    def count(self, start: int, end: int) -> int:
        return bisect_left(self.starts, end) - bisect_left(self.starts, start)

    def within(self, start: int, end: int) -> list[Span]:
        return self.spans[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def around(self, offset: int) -> tuple[Span | None, Span | None]:
        """The last mention before a place, and the first after it."""
        return _around(self.spans, self.starts, offset)

    def core_around(self, offset: int) -> tuple[Span | None, Span | None]:
        return _around(self.core_mentions, self.core_starts, offset)

    @cached_property
    def naming_headings(self) -> Sequence[Heading]:
        starts = self.core_starts + self.starts
        headings = self.document.headings
        places = {bisect_right(headings, start, key=attrgetter("start")) - 1: start for start in sorted(starts)[::-1]}
        return [
            headings[place] for place, start in sorted(places.items()) if place >= 0 and start < headings[place].end
        ]

    def _abbreviated(self, outright: list[Span]) -> list[Span]:
        """The uses of an abbreviation that the document itself introduces, as in "mean squared error (MSE)"."""
        text = self.document.text
        introduced = {match[1] for mention in outright if (match := _ABBREVIATION.match(text, mention.end))}
        uses = (use for short in introduced for use in re.finditer(f"{short}(?![A-Za-rt-z])", text))
        return [Span(*use.span()) for use in uses if not re.match("[A-Za-z(（]", text[use.start() - 1])]


def _longest(spans: Iterable[Span]) -> list[Span]:
    """In order, and of those that overlap only the first and longest."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def _around(mentions: list[Span], starts: list[int], offset: int) -> tuple[Span | None, Span | None]:
    place = bisect_left(starts, offset)
    return mentions[place - 1] if place else None, mentions[place] if place < len(mentions) else None


def joined_words(folded: str, mention: Span) -> tuple[str, str]:
    """What is joined on before and after a mention. Each is empty where the term stands free."""
    if not folded[mention.start].isascii():
        left = _JOINED_IN_JAPANESE.match(folded, mention.start - 1) if mention.start else None
        right = _JOINED_IN_JAPANESE.match(folded, mention.end)
        return left[0] if left else "", right[0] if right else ""
    left = _WORD_BEFORE.search(folded, max(mention.start - _LONGEST_WORD, 0), mention.start)
    right = _WORD_AFTER.match(folded, mention.end)
    return (
        left[1] if left and left[1] not in _FREE_BEFORE else "",
        right[1] if right and right[1] not in _FREE_AFTER else "",
    )
