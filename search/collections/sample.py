"""The words of the examples, and of a bounded sample of the library to tell them from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from django.db.models import QuerySet

from extraction import FORMULA_MARK
from search.classification.words import index_words
from search.collections.wordlist import tokens_of
from search.language.folding import has_cjk
from search.language.terms import WORD
from search.library.access import Audience, visible_documents
from search.library.models import Conversion

_MOST_DOCUMENTS = 5000
_MOST_CHARACTERS = 30_000_000
_MOST_CHARACTERS_OF_ONE = 200_000
_LONGEST_WORD = 40
_BATCH = 200


class Sample:
    """Hashes give the order, so it is as good as random, and the same on every database."""

    def __init__(self, originals: Sequence[str]) -> None:
        self._words: dict[str, list[str]] = {}
        self._uses = Counter[str]()
        self.examples = list(self._read(sorted(originals)))
        drawn = visible_documents(Audience.STAFF).order_by("original").values_list("original", flat=True).distinct()
        self.others = list(self._read(list(drawn.exclude(original__in=originals)[:_MOST_DOCUMENTS])))

    def spellings(self, tokens: Sequence[str]) -> dict[str, str]:
        """The commonest word for each stem: "topology" for "topolog"."""
        wanted, found = set(tokens), {}
        for word in sorted(self._uses, key=lambda word: (self._uses[word], word)):
            for token in wanted.intersection(self._words[word]):
                spelling = token if has_cjk(token) else word
                if tokens_of(spelling) == token:
                    found[token] = spelling
        return found

    def _read(self, originals: list[str]) -> Iterator[set[str]]:
        characters = 0
        for start in range(0, len(originals), _BATCH):
            for title, text in _texts(Conversion.objects.filter(original__in=originals[start : start + _BATCH])):
                yield self._tokens(f"{title}\n{text}")
                if (characters := characters + len(text)) > _MOST_CHARACTERS:
                    return

    def _tokens(self, text: str) -> set[str]:
        # Most words of a text have been seen before, so each is stemmed only once.
        words = set(WORD.findall(" ".join(set(text.replace(FORMULA_MARK, " ").lower().split()))))
        for word in words.difference(self._words):
            self._words[word] = [token for token in index_words(word) if 1 < len(token) <= _LONGEST_WORD]
        self._uses.update(words)
        return set(chain.from_iterable(map(self._words.__getitem__, words)))


def _texts(conversions: QuerySet[Conversion]) -> list[tuple[str, str]]:
    rows = conversions.order_by("original").values_list("title", "text").iterator(chunk_size=10)
    return [(title, text[:_MOST_CHARACTERS_OF_ONE]) for title, text in rows]
