"""The regular expressions that mean the same to Python, which SQLite calls on, and to PostgreSQL."""

import re

from search.collecting.errors import CollectionError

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
