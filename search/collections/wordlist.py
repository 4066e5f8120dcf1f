"""A collection's features as text for people to edit: a word, a phrase or a /regular expression/ a line."""

import re
from collections.abc import Iterable

from extraction.builder import clean_text
from search.collections.models import CollectionError, Feature
from search.language.folding import has_cjk
from search.language.indexing import index_tokens

_MOST_FEATURES, _MOST_PATTERNS, _LONGEST_LINE, _HEAVIEST = 1000, 10, 200, 1000
_SEPARATOR = r"[\s,;:=|]"
_LINE = re.compile(rf"(?P<text>.*?)(?:{_SEPARATOR}+(?P<weight>[-+−]?(?:\d+[.,]?\d*|\.\d+)))?{_SEPARATOR}*")
_NEXT_WORD = re.compile(r'[,;、，] ?(?=["“]?[^\W\d])')
_HEADER = re.compile(rf'"?(?:word|feature|term)s?"?{_SEPARATOR}+"?weights?"?', re.IGNORECASE)
_MOST_REPEATS = 255  # PostgreSQL's limit
_ESCAPE = r"\\(?:[dDsSwWnt]|[^0-9A-Za-z])"
_PIECE = re.compile(
    rf"""{_ESCAPE} | \\[bB]
    | \[ \^?+ (?:{_ESCAPE} | [^\\\[\]])+ \]
    | \( (?:\?(?:[:=!]|<[=!]))? (?!\?)
    | (?:[*+?] | \{{ (?P<least>[0-9]+) (?:,(?P<most>[0-9]*))? \}}) \?? (?![*+?{{])
    | [^\\\[(*+?{{]""",
    re.VERBOSE,
)
_IN_POSTGRESQL = {r"\b": r"\y", r"\B": r"\Y", ".": r"[^\n]"}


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
        check(text[1:-1])
        return Feature(text=text[1:-1], weight=weight)
    if not (tokens := tokens_of(text)):
        raise CollectionError(f"The index has no word “{text}”. Between slashes, it is looked for in the text.")
    return Feature(text=text, tokens=tokens, weight=weight)


def check(pattern: str) -> None:
    place, copies = 0, 1
    while place < len(pattern):
        if not (piece := _PIECE.match(pattern, place)):
            raise CollectionError(
                f"/{pattern}/ cannot be used from “{pattern[place : place + 6]}” on. Close each bracket, put a "
                "backslash before a bracket that is meant as such, and use no flags or back-references."
            )
        if pattern[:place].endswith(")"):  # a repeated group is compiled once for each repeat
            copies *= int(piece["least"] or 0) or 1
        if max(copies, int(piece["least"] or 0), int(piece["most"] or 0)) > _MOST_REPEATS:
            raise CollectionError(f"/{pattern}/ repeats something more than {_MOST_REPEATS} times.")
        place = piece.end()
    try:
        matches_anything = re.compile(pattern).search("")
    except re.error as error:
        raise CollectionError(f"/{pattern}/ is not a regular expression: {error}.") from None
    if matches_anything:
        raise CollectionError(f"/{pattern}/ matches even an empty text.")


def for_python(pattern: str) -> str:
    return f"(?im){pattern}"


def for_postgresql(pattern: str) -> str:
    return "(?iw)" + "".join(_IN_POSTGRESQL.get(piece[0], piece[0]) for piece in _PIECE.finditer(pattern))
