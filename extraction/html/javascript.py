"""Reads the object and array literals of a script, without running it."""

import re
from collections.abc import Iterator

Value = str | list["Value"] | dict[str, "Value"]

_TOKEN = re.compile(
    r"""//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|(?:String\.raw\s*)?`[^`]*+`?"""
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|[\w$]++|\S""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_MAX_DEPTH = 6


def values_of(names: str, script: str) -> Iterator[Value]:
    """Each array or object that the script gives to a key or variable whose name matches `names`."""
    position = 0
    assignment = re.compile(rf"""\b(?:{names})["']?\s*[:=,]\s*(?=[\[{{])""")
    while match := assignment.search(script, position):
        tokens = _Tokens(script, match.end())
        yield tokens.value(0)
        position = tokens.position


class _Tokens:
    def __init__(self, script: str, position: int) -> None:
        self._matches = _TOKEN.finditer(script, position)
        self.position = position
        self._current = ""
        self._advance()

    def _advance(self) -> str:
        taken, self._current = self._current, ""
        for match in self._matches:
            self.position = match.start()
            if not match[0].startswith(("//", "/*")):
                self._current = match[0]
                break
        return taken

    def value(self, depth: int) -> Value:
        token = self._advance()
        if token not in ("[", "{") or depth > _MAX_DEPTH:
            text = _string(token)
            while self._current == "+":
                self._advance()
                part = self._advance()
                text += _string(part) if part[-1:] in "'\"`" else ""  # a variable's value is not known
            return text
        items: list[Value] = []
        entries: dict[str, Value] = {}
        while self._current not in ("]", "}", ""):
            item = self.value(depth + 1)
            if self._current == ":" and isinstance(item, str):
                self._advance()
                entries[item] = self.value(depth + 1)
            elif item != ",":
                items.append(item)
        self._advance()
        return entries if token == "{" else items


def _string(token: str) -> str:
    if token.startswith("String.raw"):
        return token.partition("`")[2][:-1]
    return _ESCAPE.sub(_unescaped, token[1:-1]) if token.startswith(("'", '"', "`")) else token


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else {"n": "\n", "t": "\t"}.get(escape[1], escape[1])
