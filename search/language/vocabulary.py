"""The names and descriptions of concepts, as an index. It holds no formula."""

import math
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, compress, count, repeat
from operator import add, or_
from typing import NamedTuple, Self

from rapidfuzz.distance import OSA

from search.language.concepts import Concept, Role
from search.language.folding import fold, has_cjk
from search.language.words import (
    KIND_WORDS,
    KINDS,
    Sort,
    Word,
    keys_in_prose,
    name_key,
    spoken,
    stems,
    word_in_prose,
    words_of,
)

# How much a word of a query is explained by standing in a concept's name, its descriptions, or its symbols' meanings.
_IN_NAME, _IN_DESCRIPTION, _IN_SYMBOLS = 10, 9, 6
_COMPARED = 40
_LONGEST_NAME = 7  # words, or kanji
_MOST_FOR_A_NAME = 25  # concepts
_MOST_SLIPS, _CLIPPING = 2.5, 0.75
_SHORTEST_MENDED, _SHORTEST_WITH_TWO_SLIPS, _SHORTEST_CLIPPED = 4, 8, 3


class Entry(NamedTuple):
    """A concept's names, the commonest first in each language. `phrases` are the stems of each name and description."""

    id: str
    en: Sequence[str]
    ja: Sequence[str]
    about: Sequence[str]
    subject: Sequence[str]
    roles: Sequence[str]
    phrases: Sequence[str]

    def name(self, *, in_japanese: bool) -> str:
        return self.ja[0] if in_japanese and self.ja else self.en[0]


class Likeness(NamedTuple):
    """`coverage` is the share of a query that the concept's words explain, and `score` also weighs its best phrase."""

    entry: Entry
    score: float
    coverage: float


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Plain lists and dictionaries, so that it is stored as JSON. Entries go by number, the likeliest first.

    `names`, `abbreviations` and `role_names` are by name key; `cores` by the sorted words of a name, less its kind.
    `postings` has for each stem its entries' numbers and weights, in turn. `spellings` has the names by first letter.
    """

    rows: list[list[object]]
    names: dict[str, list[int]]
    abbreviations: dict[str, list[int]]
    cores: dict[str, list[tuple[int, str]]]
    postings: dict[str, list[int]]
    spellings: dict[str, list[tuple[str, int]]]
    roles: dict[str, list[list[str]]]
    role_names: dict[str, list[str]]

    @classmethod
    def of(cls, concepts: Sequence[Concept], roles: Iterable[Role]) -> Self:
        vocabulary = cls([], {}, {}, {}, {}, {}, {}, {})
        places: dict[str, dict[int, int]] = defaultdict(dict)
        for number, concept in enumerate(concepts):
            for place, name in (*enumerate(concept.en), *enumerate(concept.ja)):
                words = words_of(name)
                places[name_key(words)].setdefault(number, place)
                spelled = " ".join(word.key for word in spoken(words))
                vocabulary.spellings.setdefault(spelled[:1], []).append((spelled, number))
                core, kind = core_of(words)
                if not has_cjk(name) and (number, kind) not in vocabulary.cores.setdefault(core, []):
                    vocabulary.cores[core].append((number, kind))
            for short in concept.short:
                vocabulary.abbreviations.setdefault(name_key(words_of(short)), []).append(number)
            vocabulary._add(number, concept)
        vocabulary.names.update((key, sorted(found, key=found.__getitem__)) for key, found in places.items())
        for role in roles:
            vocabulary.roles[role.id] = [list(role.en), list(role.ja)]
            for words in map(words_of, (*role.en, *role.ja)):
                meant = vocabulary.role_names.setdefault(name_key(words), [])
                meant.insert(0 if name_key(words) == name_key(words_of(role.id)) else len(meant), role.id)
        return vocabulary

    def entry(self, number: int) -> Entry:
        return Entry._make(self.rows[number])

    def role(self, name: str) -> Role:
        return Role(name, *map(tuple, self.roles.get(name, [[name], []])))

    def named(self, words: Sequence[Word]) -> list[Entry]:
        key = name_key(words)
        return [self.entry(number) for number in self.names.get(key, ())]

    def abbreviated(self, words: Sequence[Word]) -> list[Entry]:
        return [self.entry(number) for number in self.abbreviations.get(name_key(words), ())]

    def named_loosely(self, words: Sequence[Word], most_steps: int = 2) -> list[Entry]:
        """With the words in another order, or the kind of thing swapped for its like, or (two steps) left out."""
        core, kind = core_of(words)

        def distance(other: str) -> int | None:
            if kind == other:
                return 0
            is_akin = any({kind, other} <= group for group in KINDS)
            return 1 if is_akin else 2 if not (kind and other) else None

        found = ((distance(other), number) for number, other in self.cores.get(core, ()) if core)
        near = sorted((steps, number) for steps, number in found if steps is not None and steps <= most_steps)
        return [self.entry(number) for number in dict.fromkeys(number for _, number in near)]

    def concept_named(self, key: str) -> str | None:
        """The id of the likeliest concept with this name key."""
        return str(self.rows[self.names[key][0]][0]) if key in self.names else None

    def concepts_in(self, folded: str) -> list[tuple[int, str]]:
        """The end and the concept of each name in a text, but for single words that are common."""
        every, found, free = keys_in_prose(folded), [], 0
        keys, numbers = list(filter(None, every)), list(compress(count(), every))
        pairs = self._begin_names(list(map(add, keys, keys[1:])))
        for place in compress(count(), map(or_, map(self.names.__contains__, keys), chain(pairs, [False]))):
            size, key = self._name_at(keys, place) if place >= free else (0, "")
            if size and (first := word_in_prose(folded, numbers[place])).sort is not Sort.FUNCTION:
                free = place + size
                if size > 1 or (len(key) > _SHORTEST_MENDED and not self.is_common(first)):
                    found.append((word_in_prose(folded, numbers[free - 1]).end, str(self.concept_named(key))))
        return found

    def _name_at(self, keys: Sequence[str], place: int) -> tuple[int, str]:
        """The number of words and the key of the longest name that begins there."""
        runs = enumerate(accumulate(keys[place : place + _LONGEST_NAME]), 1)
        return max((run for run in runs if run[1] in self.names), default=(0, ""))

    def _begin_names(self, keys: Sequence[str]) -> Iterator[bool]:
        """Whether each is the beginning of some name."""
        names = self._sorted_names
        return map(str.startswith, map(names.__getitem__, map(bisect_left, repeat(names), keys)), keys)

    @cached_property
    def _sorted_names(self) -> list[str]:
        return [*sorted(self.names), chr(sys.maxunicode)]

    def lacks(self, words: Sequence[Word]) -> bool:
        return any(each not in self.postings for each in stems(words))

    def is_common(self, word: Word) -> bool:
        """Whether it describes many concepts, as "volume" does and "Stirling" does not."""
        return any(len(self.postings.get(each, ())) > 2 * _MOST_FOR_A_NAME for each in stems([word]))

    def like(self, wanted: Sequence[str]) -> list[Likeness]:
        """The concepts whose words are most like these stems, the best first."""
        weights = {each: self._weight(each) for each in wanted}
        total, length = sum(weights.values()), math.hypot(*weights.values())
        explained: Counter[int] = Counter()
        for each, weight in weights.items():
            postings = self.postings.get(each, [])
            for number, strength in zip(postings[::2], postings[1::2], strict=True):
                explained[number] += weight * strength / _IN_NAME  # type: ignore[assignment]

        def cosine(phrase: list[str]) -> float:
            shared = sum(weights[each] ** 2 for each in phrase if each in weights)
            return shared and shared / length / math.hypot(*map(self._weight, phrase))

        found = []
        for number, weight in explained.most_common(_COMPARED):
            entry = self.entry(number)
            best, second, *_ = *sorted((cosine(phrase.split()) for phrase in entry.phrases), reverse=True), 0, 0
            found.append(Likeness(entry, 0.5 * weight / total + 0.4 * best + 0.1 * second, weight / total))
        return sorted(found, key=lambda each: -each.score)

    def named_nearly(self, words: Sequence[Word]) -> list[Entry]:
        """With a slip or two, or its words clipped. A slip seldom falls on a first letter."""
        typed = [word.key for word in spoken(words)]
        has_unknown = self.lacks(words)
        if not typed or (len(typed) == 1 and not has_unknown):
            return []
        names = self.spellings.get(typed[0][:1], ())
        found = ((_slips(typed, name.split(), has_unknown), number) for name, number in names)
        near = sorted((slips, number) for slips, number in found if slips <= _MOST_SLIPS)
        return [self.entry(number) for number in dict.fromkeys(number for _, number in near)]

    def starting_with(self, typed: str) -> list[str]:
        """The first names that begin so, the shortest first."""
        start = fold(typed).strip()
        names = (self.entry(number).name(in_japanese=has_cjk(start)) for _, number in self.spellings.get(start[:1], ()))
        return sorted({name for name in names if fold(name).startswith(start)}, key=lambda name: (len(name), name))

    def other_names(self, entry: Entry) -> list[str]:
        """Those that can be trusted to mean this concept in a document: not a part of another, nor another's too."""
        keys = {name: name_key(words_of(name)) for name in (*entry.en, *entry.ja)}
        firsts = {*entry.en[:1], *entry.ja[:1]}
        return [
            name
            for name, key in keys.items()
            if self.entry(self.names[key][0]).id == entry.id
            and (name in firsts or not any(key in other and key != other for other in keys.values()))
        ]

    def own_name(self, entry: Entry, in_japanese: bool) -> str:
        """The first that would be understood as this concept."""
        names = (*entry.ja, *entry.en) if in_japanese else entry.en
        return next((name for name in names if self.concept_named(name_key(words_of(name))) == entry.id), names[0])

    def _weight(self, stem: str) -> float:
        return math.log((len(self.rows) + 2) / (len(self.postings.get(stem, ())) / 2 + 1))

    def _add(self, number: int, concept: Concept) -> None:
        roles = [formula.role for formula in concept.formulas]
        meanings = [text for symbol in concept.symbols for text in (symbol.meaning, symbol.meaning_ja)]
        strengths: dict[str, int] = {}
        phrases: list[str] = []
        for strength, texts in (
            (_IN_SYMBOLS, (*meanings, *roles, concept.subject, concept.subject_ja)),
            (_IN_DESCRIPTION, (concept.about, concept.about_ja, *concept.asked)),
            (_IN_NAME, (*concept.en, *concept.ja, *concept.short)),
        ):
            found = [stems(words_of(text)) for text in texts]
            strengths |= {each: strength for phrase in found for each in phrase}
            phrases += (" ".join(phrase) for phrase in found if phrase and strength > _IN_SYMBOLS)
        for each, strength in strengths.items():
            self.postings.setdefault(each, []).extend((number, strength))
        about, subject = (concept.about, concept.about_ja), (concept.subject, concept.subject_ja)
        self.rows.append(list(Entry(concept.id, concept.en, concept.ja, about, subject, roles, sorted(set(phrases)))))


def core_of(words: Sequence[Word]) -> tuple[str, str]:
    """A name's words in sorted order, and apart from them the one that says what kind of thing it is."""
    keys = [word.key for word in spoken(words) if word.sort is not Sort.FUNCTION or len(word.key) == 1]
    is_kind_first = [word.key for word in words[1:2]] == ["of"] and words[0].key in KIND_WORDS
    if len(keys) > 1 and (is_kind_first or keys[-1] in KIND_WORDS):
        kind = keys.pop(0 if is_kind_first else -1)
        return " ".join(sorted(keys)), kind
    return " ".join(sorted(keys)), ""


def _slips(typed: list[str], name: list[str], has_unknown: bool) -> float:
    """How far the typed words are from a name. Its kind may be left out."""
    if len(name) == len(typed) + 1 and name[-1] in KIND_WORDS:
        return _CLIPPING + min(_slips(typed, name[:-1], has_unknown), _glued_slips(typed, name, has_unknown))
    in_step = (
        sum(map(_word_slips, typed, name, repeat(has_unknown and len(name) > 1)))
        if len(typed) == len(name)
        else math.inf
    )
    return min(in_step, _glued_slips(typed, name, has_unknown))


def _word_slips(typed: str, word: str, is_unknown: bool) -> float:
    if typed == word:
        return 0
    if typed[0] != word[0] or not typed.isalpha():
        return math.inf
    allowed = (len(typed) >= _SHORTEST_MENDED) + (len(typed) >= _SHORTEST_WITH_TWO_SLIPS - 2 * is_unknown)
    slips = OSA.distance(typed, word, score_cutoff=allowed)
    is_clipped = len(typed) >= _SHORTEST_CLIPPED and word.startswith(typed)
    return _CLIPPING if is_clipped else slips if slips <= allowed else math.inf


def _glued_slips(typed: list[str], name: list[str], has_unknown: bool) -> float:
    """For words that are run together, as in debroglie and logreg, and for Japanese."""
    if not has_unknown or (len(typed) == len(name) and typed[0].isascii()):
        return math.inf
    glued = "".join(typed)
    if len(typed) == 1 and len(name) == 2:
        cuts = range(_SHORTEST_CLIPPED, len(glued) - _SHORTEST_CLIPPED + 1)
        if any(name[0].startswith(glued[:cut]) and name[1].startswith(glued[cut:]) for cut in cuts):
            return 2 * _CLIPPING
    allowed = len(glued) // (_SHORTEST_WITH_TWO_SLIPS if glued.isascii() else _SHORTEST_MENDED + 1)
    slips = OSA.distance(glued, "".join(name), score_cutoff=allowed)
    return slips if slips <= allowed else math.inf
