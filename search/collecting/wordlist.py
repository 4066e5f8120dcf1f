"""A collection's features as text for people to edit: a word, a phrase or a /regular expression/ a line."""

import re
from collections.abc import Iterable

from extraction.builder import clean_text
from search.collecting import patterns
from search.collecting.errors import CollectionError
from search.collecting.models import Feature
from search.language.folding import has_cjk
from search.language.indexing import index_tokens

_MOST_FEATURES, _MOST_PATTERNS, _LONGEST_LINE, _HEAVIEST = 1000, 10, 200, 1000
_SEPARATOR = r"[\s,;:=|]"
_LINE = re.compile(rf"(?P<text>.*?)(?:{_SEPARATOR}+(?P<weight>[-+−]?(?:\d+[.,]?\d*|\.\d+)))?{_SEPARATOR}*")
_NEXT_WORD = re.compile(r'[,;、，] ?(?=["“]?[^\W\d])')
_HEADER = re.compile(rf'"?(?:word|feature|term)s?"?{_SEPARATOR}+"?weights?"?', re.IGNORECASE)


def written(features: Iterable[Feature]) -> str:
    """The strongest sign of membership first."""
    ordered = sorted(features, key=lambda feature: (-feature.weight, feature.text))
    return "".join(f"{feature} {feature.weight:g}\n" for feature in ordered if feature.weight or feature.is_edited)


def read(text: str, usual_weight: float) -> list[Feature]:
    """Of two lines for one word the later holds. Raises CollectionError."""
    features: dict[str, Feature] = {}
    for number, line in enumerate(map(clean_text, text.splitlines()), 1):
        try:
            for entry in _entries(line):
                if feature := _feature(entry, usual_weight):
                    features[feature.identity] = feature
        except CollectionError as error:
            raise CollectionError(f"Line {number}: {error}") from None
    if not any(feature.weight > 0 for feature in features.values()):
        raise CollectionError("At least one word needs a weight above zero.")
    if len(features) > _MOST_FEATURES or sum(not feature.tokens for feature in features.values()) > _MOST_PATTERNS:
        raise CollectionError(
            f"A list has up to {_MOST_FEATURES} entries, {_MOST_PATTERNS} of them regular expressions."
        )
    return list(features.values())


def tokens_of(phrase: str) -> str:
    """What to ask the index for, or nothing if it cannot tell."""
    tokens = index_tokens(phrase)
    # The last Japanese character stands alone only where a document's run of them ends.
    if tokens and has_cjk(tokens[-1]):
        last = tokens.pop()
        return " ".join(tokens) if tokens and tokens[-1].endswith(last) else ""
    return " ".join(tokens)


def _entries(line: str) -> list[str]:
    """People also list words with commas, which as one phrase would be in no document."""
    if line.startswith('{"'):
        raise CollectionError("It is JSON. Give a word and its weight a line, as `--words` prints without `--json`.")
    if _HEADER.fullmatch(line):
        return []
    return [line] if line.lstrip('"“”').startswith("/") else _NEXT_WORD.split(line)


def _feature(line: str, usual_weight: float) -> Feature | None:
    if len(line) > _LONGEST_LINE:
        raise CollectionError(f"It is longer than {_LONGEST_LINE} characters.")
    parts = _LINE.fullmatch(line)
    if not parts or not (parts["text"] or parts["weight"]):
        return None
    weight = round(float(parts["weight"].replace(",", ".").replace("−", "-")), 2) if parts["weight"] else usual_weight
    if abs(weight) > _HEAVIEST:
        raise CollectionError(f"A weight is from -{_HEAVIEST} to {_HEAVIEST}. Put quotes around a number in a phrase.")
    text = parts["text"].strip('"“”')
    if text.startswith("/"):
        if len(text) < 3 or not text.endswith("/"):
            raise CollectionError("A regular expression stands between two slashes, with no flag after them.")
        patterns.check(text[1:-1])
        return Feature(text=text[1:-1], weight=weight)
    if not (tokens := tokens_of(text)):
        raise CollectionError(f"The index has no word “{text}”. Between slashes, it is looked for in the text.")
    return Feature(text=text, tokens=tokens, weight=weight)
