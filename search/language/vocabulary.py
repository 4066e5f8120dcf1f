"""The names and descriptions of concepts, as an index. It holds no formula."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from search.language.concepts import Concept, Role
from search.language.folding import has_cjk
from search.language.words import KIND_WORDS, KINDS, Sort, Word, name_key, stems, words_of

# How much a word of a query is explained by standing in a concept's name, its descriptions, or its symbols' meanings.
_IN_NAME, _IN_DESCRIPTION, _IN_SYMBOLS = 10, 9, 6
_COMPARED = 40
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


@dataclass(frozen=True)
class Vocabulary:
    """Plain lists and dictionaries, so that it is stored as JSON. Entries go by number, the likeliest first.

    `names`, `abbreviations` and `role_names` are by name key; `cores` by the sorted words of a name, less its kind.
    `postings` has for each stem its entries' numbers and weights, in turn.
    """

    rows: list[list[object]]
    names: dict[str, list[int]]
    abbreviations: dict[str, list[int]]
    cores: dict[str, list[tuple[int, str]]]
    postings: dict[str, list[int]]
    spellings: list[str]
    roles: dict[str, list[list[str]]]
    role_names: dict[str, list[str]]

    @classmethod
    def of(cls, concepts: Sequence[Concept], roles: Iterable[Role]) -> Self:
        vocabulary = cls([], {}, {}, {}, {}, [], {}, {})
        places: dict[str, dict[int, int]] = defaultdict(dict)
        spellings = set()
        for number, concept in enumerate(concepts):
            for place, name in (*enumerate(concept.en), *enumerate(concept.ja)):
                words = words_of(name)
                places[name_key(words)].setdefault(number, place)
                spellings |= {word.key for word in words}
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
                vocabulary.role_names.setdefault(name_key(words), []).append(role.id)
                spellings |= {word.key for word in words}
        vocabulary.spellings.extend(sorted(word for word in spellings | places.keys() if len(word) >= _SHORTEST_MENDED))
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

    def named_loosely(self, words: Sequence[Word]) -> list[Entry]:
        """With the words in another order, or the kind of thing left out, added or swapped for its like."""
        core, kind = core_of(words)

        def distance(other: str) -> int | None:
            if kind == other:
                return 0
            is_akin = any({kind, other} <= group for group in KINDS)
            return 1 if is_akin else 2 if not (kind and other) else None

        found = ((distance(other), number) for number, other in self.cores.get(core, ()) if core)
        near = sorted((steps, number) for steps, number in found if steps is not None)
        return [self.entry(number) for number in dict.fromkeys(number for _, number in near)]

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

    def knows(self, word: Word) -> bool:
        return word.sort is not Sort.CONTENT or word.key in self.names or stems([word])[0] in self.postings

    def mended(self, key: str) -> list[str]:
        """The words that this one may be a slip for, or the start of. A slip seldom falls on the first letter."""
        start, end = (bisect_left(self.spellings, bound) for bound in (key[:1], key[:1] + "\U0010ffff"))
        alike = self.spellings[start:end]
        slips = (len(key) >= _SHORTEST_MENDED) + (len(key) >= _SHORTEST_WITH_TWO_SLIPS)
        near = extract(key, alike, scorer=OSA.distance, score_cutoff=slips, limit=4)
        longer = [word for word in alike if word.startswith(key) and len(key) >= _SHORTEST_CLIPPED]
        return list(dict.fromkeys([word for word, *_ in near] + sorted(longer, key=len)[:8]))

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

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        return {str(row[0]): number for number, row in enumerate(self.rows)}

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
    """A name's words in sorted order, and the one among them that says what kind of thing it is."""
    keys = [
        word.key for word in words if word.sort is not Sort.FUNCTION or (len(word.key) == 1 and word.key not in "as")
    ]
    kinds = [key for key in keys if key in KIND_WORDS]
    if kinds and len(keys) > 1:
        keys.remove(kinds[-1])
        return " ".join(sorted(keys)), kinds[-1]
    return " ".join(sorted(keys)), ""
