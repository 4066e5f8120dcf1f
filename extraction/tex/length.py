"""The length of a formula, as Yamada and Murakami count it."""

from extraction.tex import vocabulary as words
from extraction.tex.tokens import Cursor, tokenize

_STYLING = (
    words.SPACING
    | words.STYLE_SWITCHES
    | words.ACCENTS
    | words.commands("overset underset stackrel substack not cr newline")
    | {"{", "}", "&", "$", *words.TEXT_FONTS, *words.MATH_FONTS, *words.FONT_SWITCHES}
)


def formula_length(tex: str) -> int:
    """A symbol, a letter, ^, _ or a command that draws something counts 1; braces and styling count 0."""
    cursor = Cursor(tokenize(tex))
    pending, length = cursor.pending, 0
    while pending:
        token = pending.pop()
        if token in _STYLING:
            if token == r"\operatorname":
                cursor.accept("*")
        elif len(token) == 1:
            length += 1
        else:
            length += _command_length(token, cursor)
    return length


def _command_length(command: str, cursor: Cursor) -> int:
    """What a command draws, having skipped those of its arguments that are not drawn."""
    if command in words.DELIMITER_SIZES:
        cursor.accept(".")
    elif command in words.UNSEEN_ARGUMENT:
        cursor.accept("*")
        cursor.argument()
    elif command in words.UNSEEN_LENGTH:
        cursor.dimension()
    elif command in words.WRAPPERS:
        for _ in range(words.WRAPPERS[command]):
            cursor.argument()
    elif command == "\\\\":
        cursor.row_gap()
    elif command in (r"\begin", r"\end"):
        name = cursor.word().rstrip("*")
        if command == r"\begin" and name in words.COUNTED_COLUMNS:
            cursor.optional()
            cursor.argument()
        return int(bool(words.FENCES.get(name, ("", ""))[command == r"\end"]))
    elif command == r"\sqrt" and cursor.accept("["):
        return 0  # the bracket that closes its index is counted in its place
    else:
        return 1
    return 0
