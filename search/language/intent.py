"""What a query in words asks for: a concept, a property of one, or a term that the vocabulary lacks."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Literal

from search.language.concepts import Role
from search.language.folding import has_cjk
from search.language.indexing import index_tokens
from search.language.terms import Term
from search.language.vocabulary import Entry, Likeness, Vocabulary
from search.language.words import GENERIC_NOUNS, KIND_WORDS, Sort, Word, name_key, stems, words_of

How = Literal["typed", "name", "abbreviation", "spelling", "description"]
# How many of the library's documents have a phrase. It need not count past a few.
Frequency = Callable[[Term], int]

MOST_SENSES = 5
_MOST_WORDS = 60
_ESTABLISHED = 2  # documents that use a phrase, for it to be a term of its own
_RIGHT_TO_SLIPS, _USUAL_TO_RARE = 4, 4  # ratios of documents
# Likeness to a concept, from which a description may mean it, is taken to, is sure to, or beats a literal reading.
_CONCEIVABLE, _LIKELY, _SURE, _UNMISTAKABLE = 0.3, 0.4, 0.55, 0.8
_SURE_OF_NOUNS = 0.7
_CLEAR_LEAD = 0.04
_MOSTLY_EXPLAINED, _OWN_WORDS = 0.6, 0.85  # shares of a query
_FEWEST_IN_A_DESCRIPTION = 4
_OF = frozenset(("of", "for", "の"))
_SOME = re.compile(r"\b(?:an?|my|our|some|two|this|these) [a-z \-]+$")


@dataclass(frozen=True, slots=True)
class Intent:
    """`term` is what is searched for; with a `role`, the thing that has that property.

    `senses` are the other concepts that may be meant, and `aliases` the names that documents give the term.
    `guess` is the nearest concept to a term that the library lacks, for when no other source knows it either.
    """

    term: Term
    how: How = "typed"
    concept: Entry | None = None
    role: Role | None = None
    senses: tuple[Entry, ...] = ()
    is_sure: bool = True
    aliases: tuple[str, ...] = ()
    guess: "Intent | None" = None

    @property
    def phrase(self) -> Term:
        """The whole of it, for a search engine and for labels."""
        if self.role is None:
            return self.term
        if self.term.is_japanese and self.role.ja:
            return Term(f"{self.term.text}の{self.role.ja[0]}")
        return Term(f"{(self.role.en or self.role.ja)[0]} of {self.term.text}")


def understand(text: str, vocabulary: Vocabulary, frequency: Frequency) -> Intent:
    words = words_of(text)
    if len(words) > _MOST_WORDS or not _trimmed(words):
        return Intent(Term(text))
    query = _Query(text, words, vocabulary, cache(frequency))
    return query.with_own_words(query.intent())


@dataclass(frozen=True)
class _Query:
    text: str
    words: list[Word]
    vocabulary: Vocabulary
    frequency: Frequency

    def intent(self) -> Intent:
        """The readings are tried from the most literal to the least."""
        words, core = self.words, _trimmed(self.words)
        if found := self._name(words) or self._framed_name(_without_mean(words), only_trimmed=True):
            return found
        if found := self._listed_property() or self._framed_name(words) or self._framed_name(_without_variables(core)):
            return found
        if found := self._loose_name(core, 1) or self._near_name(core) or self._loose_name(core):
            return found
        return self._listed_property(nearly=True) or self._by_likeness(core)

    def with_own_words(self, intent: Intent) -> Intent:
        """Whatever they are taken to mean, the documents that use the very words are still found."""
        typed = self._term(_trimmed(self.words))
        is_replaced = (
            intent.concept and not intent.role and intent.how != "abbreviation" and typed.key != intent.term.key
        )
        return replace(intent, aliases=(typed.text,)) if is_replaced and self.frequency(typed) else intent

    def _by_likeness(self, core: Sequence[Word]) -> Intent:
        likes, uses = self.vocabulary.like(stems(self.words)), self.frequency(self._term(core))
        is_a_sentence = any(word.sort is Sort.FUNCTION and word.key != "の" for word in core)
        if is_a_sentence and (found := self._described(likes, _UNMISTAKABLE)):
            return found
        if found := self._property(likes):
            return found
        found = self._described(likes, _CONCEIVABLE)
        # A row of nouns with a word that the concept never uses may well be the name of another.
        is_explained = bool(likes) and (likes[0].coverage >= _OWN_WORDS or is_a_sentence) and likes[0].score >= _LIKELY
        is_explained &= len(core) > 1
        if found and is_explained and uses <= _ESTABLISHED * is_a_sentence:
            return found if is_a_sentence or likes[0].score >= _SURE_OF_NOUNS else replace(found, is_sure=False)
        near = tuple(each.entry for each in likes[:MOST_SENSES] if each.score >= _LIKELY)
        guess = replace(found, is_sure=False) if found and not uses else None
        return Intent(self._term(self._with_kind(core)), senses=near, guess=guess)

    def _name(self, words: Sequence[Word]) -> Intent | None:
        named, abbreviated = self.vocabulary.named(words), self.vocabulary.abbreviated(words)
        typed = self._term(words)
        if abbreviated and (not named or (typed.text.isupper() and typed.text not in named[0].en)):
            return self._meaning([*abbreviated, *named], "abbreviation")
        if not named:
            return None
        found = self._meaning([*named, *abbreviated], "name")
        # Documents are matched by the words as they are typed only if those are spaced as in a name, and in use.
        is_spelled_so = any(Term(name).key == typed.key for name in (*named[0].en, *named[0].ja))
        is_rare = typed.key != found.term.key and _USUAL_TO_RARE * self.frequency(typed) < self.frequency(found.term)
        return replace(found, term=typed) if is_spelled_so and not is_rare else found

    def _framed_name(self, words: Sequence[Word], *, only_trimmed: bool = False) -> Intent | None:
        """A name with only a question around it. If `only_trimmed`, no word that could be a property is dropped."""
        for start, end in _spans_around_content(words):
            dropped = (*words[:start], *words[end:])
            if only_trimmed and any(word.key in self.vocabulary.role_names for word in dropped):
                return None
            if found := self._name(words[start:end]):
                is_longer_name = [word.key for word in words[end : end + 1]] == ["equation"]
                if not (is_longer_name and self.frequency(self._term(words[start : end + 1])) > _ESTABLISHED):
                    return found
        return None

    def _loose_name(self, core: Sequence[Word], steps: int = 2) -> Intent | None:
        whole = self._with_kind(core)
        if not whole or (len(whole) == 1 and self.vocabulary.is_common(whole[0])):
            return None
        entries = self.vocabulary.named_loosely(whole, steps) or self.vocabulary.named_loosely(core, steps)
        if not entries and len(core) > 1 and core[-1].key in KIND_WORDS:
            entries = self.vocabulary.abbreviated(core[:-1])
        if len(whole) == 1:  # "Stirling" stands for his formula, but "kinetic" is no one's name
            entries = [each for each in entries if _is_named_after(whole[0], each)]
        if not entries:
            return None
        found, typed = self._meaning(entries, "name"), self._term(whole)
        return replace(found, term=typed) if self.frequency(typed) >= _ESTABLISHED else found

    def _near_name(self, core: Sequence[Word]) -> Intent | None:
        """Documents have slips too, but far fewer than right spellings."""
        if not (entries := self.vocabulary.named_nearly(self._with_kind(core)) or self.vocabulary.named_nearly(core)):
            return None
        found, uses = self._meaning(entries, "spelling"), self.frequency(self._term(self._with_kind(core)))
        has_its_stems = index_tokens(found.term.text) == index_tokens(self._term(core).text)
        return found if not uses or has_its_stems or self.frequency(found.term) >= _RIGHT_TO_SLIPS * uses else None

    def _described(self, likes: Sequence[Likeness], least: float) -> Intent | None:
        if not likes or likes[0].score < least:
            return None
        best, rivals = likes[0], [each for each in likes[1:] if each.score >= _LIKELY]
        is_sure = best.score >= _SURE and not (rivals and best.score - rivals[0].score < _CLEAR_LEAD)
        is_sure &= best.coverage >= _MOSTLY_EXPLAINED
        is_sure &= sum(len(each) > 2 or has_cjk(each) for each in stems(self.words)) > 1
        found = self._meaning([best.entry, *(each.entry for each in rivals)], "description")
        if has_one_answer(best.entry.roles[0]):
            return replace(found, is_sure=is_sure)
        role = self._role_among_words(best.entry)
        return replace(found, role=role, is_sure=is_sure and (role is not None or len(set(best.entry.roles)) < 3))

    def _role_among_words(self, entry: Entry) -> Role | None:
        said = set(stems(self.words))
        for role in map(self.vocabulary.role, entry.roles):
            if any((wanted := stems(words_of(name))) and said.issuperset(wanted) for name in (*role.en, *role.ja)):
                return role
        return None

    def _listed_property(self, *, nearly: bool = False) -> Intent | None:
        """A property that the concept is known to have, in either order: the area of a circle, or circle area."""
        for property_words, owner_words, _ in self._divisions():
            names = (name_key(property_words[start:end]) for start, end in _spans_around_content(property_words))
            if not (roles := [role for name in names for role in self.vocabulary.role_names.get(name, ())]):
                continue
            for entry, how in self._owners(owner_words, nearly=nearly):
                if role := next((each for each in roles if each in entry.roles), None):
                    is_main = role == entry.roles[0] and has_one_answer(role)
                    return Intent(self._first_name(entry), how, entry, None if is_main else self.vocabulary.role(role))
        return None

    def _property(self, likes: Sequence[Likeness]) -> Intent | None:
        """Any "X of Y" whose X is known. Y may be a thing that only the library knows, or just an instance."""
        for property_words, owner_words, is_joined_by_of in self._divisions():
            if not (is_joined_by_of and stems(property_words) and (owner_core := _trimmed(owner_words))):
                continue
            named = self._framed_name(property_words) or self._loose_name(_trimmed(property_words))
            general = named.concept if named else None
            roles = self.vocabulary.role_names.get(name_key(_trimmed(property_words)), ())
            owners = self._owners(owner_words)
            is_generic = all(word.key in GENERIC_NOUNS for word in owner_core if word.sort is Sort.CONTENT)
            if not (general or roles):
                continue
            if is_generic and general:
                return named
            if is_generic or (likes and likes[0].score >= _SURE and likes[0].coverage >= _OWN_WORDS):
                is_about_owner = bool(likes) and any(likes[0].entry == entry for entry, _ in owners)
                if is_generic or not is_about_owner:
                    return None
            if general and not owners and self._is_an_instance(owner_words):
                return replace(named, is_sure=not roles) if named else None
            if not owners and self._is_described(owner_core, likes):
                return None
            if owners or len(stems(owner_core)) < _FEWEST_IN_A_DESCRIPTION:
                role = _as_role(general) if general and not roles else self.vocabulary.role(next(iter(roles)))
                senses = (general,) if general else ()
                if not owners:
                    return Intent(self._term(owner_core), role=role, senses=senses)
                entry, how = max(owners, key=lambda owner: len(owner[0].roles))
                return Intent(self._first_name(entry), how, entry, role, senses)
        return None

    def _is_described(self, core: Sequence[Word], likes: Sequence[Likeness]) -> bool:
        """Ordinary words that no document uses as a name are a part of a description."""
        is_ordinary = len(stems(core)) > 1 and core[-1].key not in KIND_WORDS and not self.frequency(self._term(core))
        return is_ordinary and bool(likes) and likes[0].score >= _LIKELY

    def _is_an_instance(self, words: Sequence[Word]) -> bool:
        """As "a car" is in "the kinetic energy of a car": it is no named thing."""
        core = _trimmed(words)
        is_named = core[-1].key in KIND_WORDS or (self.vocabulary.lacks(core) and self.frequency(self._term(core)))
        return bool(_SOME.search(self._term(words).text)) and not is_named

    def _owners(self, words: Sequence[Word], *, nearly: bool = False) -> list[tuple[Entry, How]]:
        """Every concept that the words may name, the likeliest first."""
        if not (core := _trimmed(words)):
            return []
        if nearly:
            readings = [self._near_name(core)]
        else:
            loosely = self.vocabulary.named_loosely(core)
            readings = [self._framed_name(words) or self._framed_name(_without_variables(core))]
            readings.append(self._meaning(loosely, "name") if loosely else None)
        return [
            (entry, each.how) for each in readings if each and each.concept for entry in (each.concept, *each.senses)
        ]

    def _divisions(self) -> Iterator[tuple[list[Word], list[Word], bool]]:
        """Each way to cut the words into a property and its owner, and whether "of" stands at the cut."""
        words = self.words
        for place in range(len(words) - 2, 0, -1):
            if words[place].key in _OF:
                before, after = words[:place], words[place + 1 :]
                yield (after, before, True) if words[place].key == "の" else (before, after, True)
        for place in range(1, len(words)):
            yield words[place:], words[:place], False
            yield words[:place], words[place:], False

    def _with_kind(self, core: Sequence[Word]) -> Sequence[Word]:
        """A closing "equation" or "formula" may be a part of the name. The documents will tell."""
        if not core:
            return core
        end = self.words.index(core[-1]) + 1
        if has_cjk(core[-1].key):
            closing = re.match("の?(?:公式|式)", self.text[core[-1].end :])
            return [*core, *self.words[end : end + len(closing[0])]] if closing else core
        return [*core, *(word for word in self.words[end : end + 1] if word.key in KIND_WORDS)]

    def _meaning(self, entries: Sequence[Entry], how: How) -> Intent:
        first, *others = {entry.id: entry for entry in entries}.values()
        return Intent(self._first_name(first), how, first, senses=tuple(others[:MOST_SENSES]))

    def _first_name(self, entry: Entry) -> Term:
        return Term(entry.name(in_japanese=has_cjk(self.text)))

    def _term(self, words: Sequence[Word]) -> Term:
        text = self.text[words[0].start : words[-1].end] if words else ""
        return Term(text + ")" * (text.count("(") > text.count(")")))


def has_one_answer(role: str) -> bool:
    """Whether naming a concept asks for this: a distribution is its density, but a sphere is not its volume."""
    return role in ("definition", "density", "mass function", "update rule", "equation")


def _trimmed(words: Sequence[Word]) -> Sequence[Word]:
    """From the first word that says something to the last."""
    telling = [place for place, word in enumerate(words) if word.sort is Sort.CONTENT]
    if not telling:
        return [word for word in words if stems([word])]
    start, end = telling[0], telling[-1] + 1
    while start and stems([words[start - 1]]) and words[start - 1].key != "equation":
        start -= 1
    while end < len(words) and stems([words[end]]) and words[end].key != "equation":
        end += 1
    return words[start:end]


def _without_variables(words: Sequence[Word]) -> Sequence[Word]:
    """As in tan x and Bernoulli(p)."""
    end = len(words)
    while end and len(words[end - 1].key) == 1 and words[end - 1].key.isascii() and words[end - 1].key.isalpha():
        end -= 1
    return words[:end] if 0 < end < len(words) else ()


def _as_role(entry: Entry) -> Role:
    return Role(entry.en[0], tuple(entry.en), tuple(entry.ja))


def _is_named_after(word: Word, entry: Entry) -> bool:
    return any(name[each.start].isupper() for name in entry.en for each in words_of(name) if each.key == word.key)


def _without_mean(words: Sequence[Word]) -> Sequence[Word]:
    """In "what does variance mean", it is a verb."""
    return words[:-1] if words[-1].key == "mean" and any(word.key in ("do", "doe") for word in words) else words


def _spans_around_content(words: Sequence[Word]) -> list[tuple[int, int]]:
    """The stretches that leave out no word of content, the longest first."""
    telling = [place for place, word in enumerate(words) if word.sort is Sort.CONTENT]
    last_start, first_end = (telling[0], telling[-1] + 1) if telling else (len(words) - 1, 1)
    spans = product(range(last_start + 1), range(first_end, len(words) + 1))
    spoken = [(start, end) for start, end in spans if start < end and name_key(words[start:end])]
    return sorted(spoken, key=lambda span: (-len(name_key(words[span[0] : span[1]])), span[1] - span[0]))
