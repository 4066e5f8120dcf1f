"""TeX as a list of tokens, and a cursor that reads arguments off such a list."""

import re
from collections.abc import Iterable

_TOKEN = re.compile(r"[^\\]|\\(?:[A-Za-z]+|.)?")
_SHOWN_TOKEN = re.compile(r"[^\\ ]|\\(?:[A-Za-z]+|.)?")
# A percent sign after a digit, with no line end to close it, was meant as a percentage.
_COMMENT = re.compile(r"(\\.)|(?<=\d)(%)(?=[^\n]{0,200}\Z)|%[^\n]*\n?[ \t]*", re.DOTALL)
_SHORT_ARGUMENT = 400
_SPACES = re.compile(r"\s+")
_ROW_GAP = re.compile(r"\[[-+ ]*[.\d]+ *(?:pt|em|ex|mm|cm|in|px|\\[a-z]+) *\]")


def tokenize(tex: str, *, spaces: bool = False) -> list[str]:
    """Commands, braces and single characters, without comments. With `spaces`, each run of white space is a " "."""
    if "%" in tex:
        return [token for piece in _between_comments(tex) for token in _split(piece, spaces)]
    return _split(tex, spaces)


def _between_comments(tex: str) -> list[str]:
    pieces, start = [], 0
    for match in _COMMENT.finditer(tex):
        if not match[1]:
            pieces.append(tex[start : match.start()] + (r"\%" if match[2] else ""))
            start = match.end()
    return [*pieces, tex[start:]]


def _split(tex: str, spaces: bool) -> list[str]:
    if "  " in tex or not tex.isprintable():
        tex = _SPACES.sub(" ", tex)
    tokens: list[str] = (_TOKEN if spaces else _SHOWN_TOKEN).findall(tex)
    if tokens and tokens[-1] == "\\":
        tokens[-1] = "\\ "
    return tokens


def is_word_command(token: str) -> bool:
    """True for a command such as \\alpha, which a letter must not touch."""
    return len(token) > 1 and token[-1].isalpha() and token[-1].isascii()


def join(tokens: Iterable[str]) -> str:
    """The tokens as TeX, with a space only where one is given or needed."""
    parts = []
    previous = ""
    for token in tokens:
        if len(previous) > 1:
            if token.isalpha() and is_word_command(previous):
                parts.append(" ")
        elif token == " " == previous:
            continue
        parts.append(token)
        previous = token
    return "".join(parts)


def trimmed(tokens: list[str]) -> list[str]:
    start, end = 0, len(tokens)
    while start < end and tokens[start] == " ":
        start += 1
    while start < end and tokens[end - 1] == " ":
        end -= 1
    return tokens[start:end]


class Cursor:
    """Reads tokens from the front, and lets a macro's expansion be put back there.

    Whatever is never closed runs to the end, so that no token is looked at twice.
    """

    def __init__(self, tokens: list[str]) -> None:
        self.pending = tokens[::-1]

    def __bool__(self) -> bool:
        return bool(self.pending)

    def __len__(self) -> int:
        return len(self.pending)

    def take(self) -> str:
        return self.pending.pop() if self.pending else ""

    def push(self, tokens: list[str]) -> None:
        self.pending += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not a space, or "" at the end."""
        pending = self.pending
        while len(pending) > 1 and pending[-1] == pending[-2] == " ":
            pending.pop()
        if pending and pending[-1] != " ":
            return pending[-1]
        return pending[-2] if len(pending) > 1 else ""

    def skip_spaces(self) -> None:
        while self.pending and self.pending[-1] == " ":
            self.pending.pop()

    def accept(self, token: str) -> bool:
        if self.peek() != token:
            return False
        self.skip_spaces()
        self.pending.pop()
        return True

    def argument(self) -> list[str]:
        """The content of the next group, or the next token."""
        if self.accept("{"):
            return self.until("}")
        self.skip_spaces()
        return [self.pending.pop()] if self.pending and self.pending[-1] != "}" else []

    def word(self) -> str:
        """An argument that is a name, such as an environment's."""
        return "".join(self.argument()).strip()

    def optional(self) -> list[str] | None:
        return self.until("]") if self.accept("[") else None

    def short_argument(self, opener: str = "{", closer: str = "}") -> list[str] | None:
        """An argument that is next and closes soon, or None with nothing read. A stray bracket costs no prose."""
        if self.peek() != opener:
            return None
        ahead = Cursor([*self.pending[:-_SHORT_ARGUMENT:-1], ""])
        ahead.accept(opener)
        tokens = ahead.until(closer)
        if not ahead:
            return None
        self.accept(opener)
        self.until(closer)
        return tokens

    def until(self, closer: str, opener: str = "") -> list[str]:
        """The tokens before `closer`, which is dropped. Braces hide it, and each `opener` needs one of its own."""
        pending, depth, nested = self.pending, 0, 0
        tokens: list[str] = []
        while pending:
            token = pending.pop()
            if depth == 0 and token == closer:
                if nested == 0:
                    break
                nested -= 1
            elif token == "{":
                depth += 1
            elif token == "}":
                if depth == 0:
                    pending.append(token)
                    break
                depth -= 1
            elif depth == 0 and token == opener:
                nested += 1
            tokens.append(token)
        return tokens

    def dimension(self) -> list[str]:
        """A length written without braces, as after \\kern or \\hskip."""
        if self.peek() == "{":
            return self.argument()
        tokens = []
        while (token := self.peek()) and token in "+-.,0123456789" and self.accept(token):
            tokens.append(token)
        if is_word_command(self.peek()):
            return tokens + self.argument()
        for _ in range(2):
            if self.peek().isalpha():
                tokens += self.argument()
        return tokens

    def row_gap(self) -> None:
        """Skip the [2pt] that may follow a row's end. Any other bracket begins the next row."""
        if self.pending[-1:] == ["["] and _ROW_GAP.match("".join(self.pending[:-24:-1])):
            self.optional()
