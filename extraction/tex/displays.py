"""The display environments of packages, rewritten with those of amsmath."""

import re
from functools import partial

from extraction.tex.expansions import Expansion
from extraction.tex.tokens import Cursor, join, tokenize, trimmed

_ROW_END = "\\\\"
_DELIMITER = re.compile(r"\\empheq(?:big)?([lr])(brace|brack|paren|vert|Vert|angle|floor|ceil)(?![A-Za-z])")
_CELL_END = ("&", _ROW_END)
_NOT_TEXT = frozenset({r"\label", r"\nonumber", r"\notag", r"\tag"})


def _body(cursor: Cursor, name: str) -> list[str]:
    """What stands before the environment's \\end."""
    tokens: list[str] = []
    while token := cursor.take():
        if token != r"\end":
            tokens.append(token)
        elif (ended := cursor.word()) == name:
            break
        else:
            tokens += (token, "{", *ended, "}")
    return tokens


def _rows(tokens: list[str]) -> list[list[list[str]]]:
    rows: list[list[list[str]]] = [[[]]]
    cursor, depth = Cursor(tokens), 0
    while token := cursor.take():
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if depth or token not in _CELL_END:
            rows[-1][-1].append(token)
        elif token == "&":
            rows[-1].append([])
        else:
            cursor.accept("*")
            cursor.row_gap()
            rows.append([[]])
    return [row for row in rows if any(map(trimmed, row))]


def _environment(name: str, rows: list[list[list[str]]]) -> list[str]:
    tokens = [token for row in rows for token in (_ROW_END, " ", *[t for cell in row for t in ("&", *cell)][1:])]
    return [r"\begin", "{", *name, "}", *tokens[1:], r"\end", "{", *name, "}"]


def _as_math(cell: list[str]) -> list[str]:
    """A cell that is set as text, with its formulas between dollars."""
    cursor, tokens = Cursor(trimmed(cell)), list[str]()
    words: list[str] = []
    while True:
        token = cursor.take()
        if token and token not in ("$", r"\(") and token not in _NOT_TEXT:
            words += (token, "{", *cursor.argument(), "}") if cursor.pending[-1:] == ["{"] else (token,)
            continue
        has_letters = any(word.isalpha() or len(word) > 2 for word in words)
        tokens += (r"\text", "{", *words, "}") if has_letters else words
        words = []
        if not token:
            return [" ", *tokens, " "]
        if token in _NOT_TEXT:
            tokens += (token, "{", *cursor.argument(), "}") if cursor.peek() == "{" else (token,)
        else:
            tokens += cursor.until("$" if token == "$" else r"\)")


def _text_cases(name: str, cursor: Cursor) -> list[str]:
    """Cases whose conditions are text."""
    left = cursor.argument() if "num" in name else []
    rows = [[row[0], *map(_as_math, row[1:])] for row in _rows(_body(cursor, name))]
    return [*left, " ", *_environment("rcases" if "rcases" in name else "cases", rows)]


def _emphasised(name: str, cursor: Cursor) -> list[str]:
    """empheq sets another environment, with a box or with something to its left and right."""
    options = Cursor(cursor.optional() or [])
    inner, _, count = cursor.word().partition("=")
    sides = {}
    while options:
        key = "".join(options.until("=")).rpartition(",")[2].strip()
        value = trimmed(options.until(","))
        sides[key] = join(value[1:-1] if value[:1] == ["{"] and value[-1:] == ["}"] else value)
    left, right = (_DELIMITER.sub(_grown, sides.get(side, "")) for side in ("left", "right"))
    opens, closes = r"\left" in left, r"\right" in right
    columns = ["{", *count, "}"] if count else []
    return [
        *tokenize(left + r"\left." * (closes and not opens), spaces=True),
        *(r"\begin", "{", *inner, "}", *columns, *_body(cursor, name), r"\end", "{", *inner, "}"),
        *tokenize(r"\right." * (opens and not closes) + right, spaces=True),
    ]


def _grown(delimiter: re.Match[str]) -> str:
    side, shape = delimiter.groups()
    simple = {"brace": (r"\{", r"\}"), "brack": ("[", "]"), "paren": ("(", ")")}.get(shape)
    return (r"\left" if side == "l" else r"\right") + (simple[side == "r"] if simple else f"\\{side}{shape} ")


def _ieee(name: str, cursor: Cursor) -> list[str]:
    """Its columns are given by letters: s, t and u hold text, and in rCl the relation has one to itself."""
    while cursor.optional() is not None:
        pass
    columns = re.sub(r"\{.*?\}|[^A-Za-z]", "", cursor.word())
    rows = _rows(_body(cursor, name))
    for row in rows:
        row[:] = [
            _as_math(cell) if kind in "stu" else cell for cell, kind in zip(row, columns.ljust(len(row)), strict=False)
        ]
        if columns[1:3].lower() in ("cl", "cr") and columns[0] in "rlRL" and len(row) > 2:
            row[1:3] = [row[1] + row[2]]
    return _environment("matrix" if "box" in name and set(columns) == {"c"} else "aligned", rows)


def _group(name: str, cursor: Cursor) -> list[str]:
    """breqn's list of displays, which need no row ends between them."""
    cursor.optional()
    body = re.sub(r"(\\end\{dmath\*?\})", r"\1\\\\ ", join(_body(cursor, name)))
    return _environment("gathered", _rows(tokenize(body, spaces=True)))


DISPLAYS: dict[str, Expansion] = {
    rf"\begin{{{name}}}": partial(rewrite, name)
    for names, rewrite in {
        "numcases subnumcases cases* dcases* rcases* drcases*": _text_cases,
        "empheq": _emphasised,
        "IEEEeqnarray IEEEeqnarray* IEEEeqnarraybox IEEEeqnarraybox*": _ieee,
        "dgroup dgroup*": _group,
    }.items()
    for name in names.split()
}
