"""Replaces the environments that only work in a document with those that work inside a formula."""

from dataclasses import dataclass, field

from extraction.tex.tokens import Cursor, trimmed
from extraction.tex.vocabulary import ALIGNED, COUNTED_COLUMNS, GATHERED, SPACING, TRANSPARENT

ROW_END = "\\\\"
_MAX_DEPTH = 100
_PADDING = SPACING | {" ", ROW_END}
_SHAPING = frozenset({"{", "}", "&", ROW_END})
_OUTER_STYLES = (r"\displaystyle", r"\textstyle")


@dataclass(slots=True)
class _Level:
    """An open environment. It has `cells` or `rows` once an & or a row end belongs to it."""

    name: str
    tokens: list[str] = field(default_factory=list)
    cells: bool = False
    rows: bool = False
    depth: int = 0
    column: int = 0

    def add(self, token: str) -> None:
        self.depth += (token == "{") - (token == "}")
        if self.depth == 0 and token == "&":
            self.cells = True
            self.column += 1
            if self.column == 2 and self.name == "eqnarray":  # its relation has a column to itself
                return
        elif self.depth == 0 and token == ROW_END:
            self.rows, self.column = True, 0
        self.tokens.append(token)

    def closed(self) -> list[str]:
        if self.name and self.name not in ALIGNED | GATHERED | TRANSPARENT:
            return _environment(self.name, self.tokens)
        tokens = _unpadded(self.tokens)
        if _PADDING.union("&").issuperset(tokens):
            return []
        if self.cells:
            return _environment("aligned", tokens)
        if self.rows and _has_own_rows(tokens):
            return _environment("aligned" if self.name == "aligned" else "gathered", tokens)
        return tokens


def plain_layout(tokens: list[str]) -> list[str]:
    """Rows are in `aligned` or `gathered`; a single row stands bare. Ill-nested environments are left as they are."""
    tokens = _unwrapped(tokens)
    if r"\begin" not in tokens and "&" not in tokens and ROW_END not in tokens:
        return tokens
    cursor, levels = Cursor(tokens), [_Level("")]
    pending = cursor.pending
    while pending and (token := pending.pop()):
        if token == r"\begin":
            name = cursor.word()
            if name.rstrip("*") in ALIGNED | GATHERED | TRANSPARENT:
                name = name.rstrip("*")
                _skip_options(name, cursor)
            levels.append(_Level(name))
            if len(levels) > _MAX_DEPTH:
                return tokens
        elif token == r"\end":
            if len(levels) == 1 or cursor.word().rstrip("*") != levels[-1].name.rstrip("*"):
                return tokens
            closed = levels.pop().closed()
            levels[-1].tokens += closed
        elif token not in _SHAPING:
            levels[-1].tokens.append(token)
        else:
            levels[-1].add(token)
            if token == ROW_END and pending[-1:] == ["*"]:
                cursor.take()
    return _unwrapped(levels[0].closed()) if len(levels) == 1 else tokens


def _skip_options(name: str, cursor: Cursor) -> None:
    if cursor.pending[-3:] in (["]", position, "["] for position in "tbc"):
        cursor.optional()
    if name in COUNTED_COLUMNS:
        cursor.argument()


def _environment(name: str, tokens: list[str]) -> list[str]:
    # A bracket right after \begin{aligned} would be taken for its option.
    guard = ["{", "}"] if name in ("aligned", "gathered") and tokens[:1] == ["["] else []
    return [r"\begin", "{", *name, "}", *guard, *tokens, r"\end", "{", *name, "}"]


def _has_own_rows(tokens: list[str]) -> bool:
    depth = 0
    for token in tokens:
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if depth == 0 and token == ROW_END:
            return True
    return False


def _unpadded(tokens: list[str]) -> list[str]:
    start, end = 0, len(tokens)
    while start < end and tokens[start] in _PADDING and tokens[start + 1 : start + 2] != ["["]:
        start += 1
    while start < end and tokens[end - 1] in _PADDING:
        end -= 1
    return trimmed(tokens[start:end])


def _unwrapped(tokens: list[str]) -> list[str]:
    """Without the braces, style and spacing around the whole."""
    for _ in range(_MAX_DEPTH):
        tokens = _unpadded(tokens)
        if tokens and tokens[0] in _OUTER_STYLES:
            tokens = tokens[1:]
        elif tokens and tokens[0] == "{" and _closes_last(tokens):
            tokens = tokens[1:-1]
        else:
            break
    return tokens


def _closes_last(tokens: list[str]) -> bool:
    depth = 0
    for count, token in enumerate(tokens, 1):
        depth += (token == "{") - (token == "}")
        if depth == 0:
            return count == len(tokens)
    return False
