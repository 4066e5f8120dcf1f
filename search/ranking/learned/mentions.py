"""Where a document names the term: outright, by another name, or by the distinctive part of its name."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from extraction import Heading, Span
from search.formulas.readings import Hit
from search.language.folding import CJK
from search.language.inflection import singular
from search.language.terms import Term
from search.ranking.evidence import Query

MOST_SYNONYMS = 8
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


@dataclass(frozen=True)
class Names:
    """`kind` is the word that says what sort of thing the term is, and `core` the term without it."""

    term: Term
    synonyms: tuple[Term, ...]
    kind: str
    core: Term | None
    words: tuple[Term, ...]

    @classmethod
    def of(cls, query: Query) -> "Names":
        term = query.term
        words = [word for word in term.words if word not in _SMALL_WORDS] or list(term.words)
        kinds = [word for word in words if singular(word) in _KIND_WORDS]
        kind, core = singular(kinds[-1]) if kinds else "", [word for word in words if word not in kinds[-1:]]
        if japanese := _JAPANESE_KIND.search(words[-1]):
            kind, core = japanese[0], [*words[:-1], words[-1][: japanese.start()]]
            words = [*core, kind]
        others = {name.key: name for name in map(Term, query.synonyms) if _is_other_name(name, term)}
        return cls(
            term=term,
            synonyms=tuple(others.values())[:MOST_SYNONYMS],
            kind=kind or singular(words[-1]),
            core=Term(" ".join(core)) if kind and core else None,
            words=tuple(map(Term, words)),
        )

    def share_of_words_in(self, folded: str) -> float:
        return sum(bool(word.mentions(folded)) for word in self.words) / len(self.words)


def _is_other_name(name: Term, term: Term) -> bool:
    """A longer name is found with the term anyway, and a part of the term names something wider."""
    return len(name.key) > 2 and term.key not in name.key and name.key not in term.key


class Mentions:
    """One document's mentions of the term. `alone` has the starts of those with no word joined on."""

    def __init__(self, names: Names, hit: Hit) -> None:
        self.names, self.hit, self.document, self.folded = names, hit, hit.reading.document, hit.reading.folded
        outright = names.term.mentions(self.folded)
        by_synonym = (span for name in names.synonyms for span in name.mentions(self.folded))
        self.mentions = sorted({*outright, *self._abbreviated(outright), *by_synonym}, key=attrgetter("start"))
        self.starts = [mention.start for mention in self.mentions]
        self.joined = [joined_words(self.folded, mention) for mention in self.mentions]
        self.words_before = Counter(left for left, _ in self.joined if left)
        self.words_after = Counter(right for _, right in self.joined if right)
        self.alone = tuple(start for start, words in zip(self.starts, self.joined, strict=True) if not any(words))
        self.core_mentions = names.core.mentions(self.folded) if names.core else self.mentions
        self.core_starts = [mention.start for mention in self.core_mentions]

    def count(self, start: int, end: int) -> int:
        return bisect_left(self.starts, end) - bisect_left(self.starts, start)

    def within(self, start: int, end: int) -> list[Span]:
        return self.mentions[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def around(self, offset: int) -> tuple[Span | None, Span | None]:
        """The last mention before a place, and the first after it."""
        return _around(self.mentions, self.starts, offset)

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
