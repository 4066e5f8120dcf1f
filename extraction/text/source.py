"""A file's text, and the marks that stand in it for formulas while the rest is parsed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from w3lib.encoding import html_to_unicode

from extraction.errors import ExtractionError

# Unicode's noncharacters are set aside for a program's own use.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARK = re.compile(f"{_OPEN}([0-9]+){_CLOSE}")
# Colours and cursor moves, titles and links, and the reset that tput writes.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\(B)")
_UNSPACED = "\u3000-\u30ff\u4e00-\u9fff\uff01-\uff60"
_WRAPPED_JAPANESE = re.compile(f"(?<=[{_UNSPACED}])\n[ \t]*(?=[{_UNSPACED}])")


def decoded(data: bytes) -> str:
    """Raises ExtractionError for UTF-8 with stray bytes, which any one encoding would garble."""
    encoding, text = html_to_unicode(None, data)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        sound = data.decode(errors="ignore")
        letters, strays = len(sound) - len(sound.encode("ascii", "ignore")), len(data) - len(sound.encode())
        if letters >= strays and not encoding.startswith("utf-16"):
            line = len(data[: error.start + 1].splitlines())
            raise ExtractionError(
                f"The file mixes UTF-8 with another encoding: line {line} has the byte 0x{data[error.start]:02X}. "
                "Retype that character, and save the file as UTF-8."
            ) from None
    return text


def tidied(text: str) -> str:
    """With one kind of line end, no terminal codes or NULs, and nothing that could pass for a mark."""
    return re.sub("\r\n?", "\n", _TERMINAL_CODE.sub("", text.replace("\0", ""))).replace(_OPEN, "").replace(_CLOSE, "")


def unwrapped(text: str) -> str:
    """A line end within Japanese is no space: it may fall inside a word."""
    return text if text.isascii() else _WRAPPED_JAPANESE.sub("", text)


@dataclass(frozen=True, slots=True)
class Math:
    """A formula as its author wrote it."""

    tex: str
    display: bool
    number: str | None = None
    confidence: float = 1.0


class Stash:
    """Keeps formulas out of the way of a parser that would take their _ and * for markup."""

    OPEN, CLOSE = _OPEN, _CLOSE

    def __init__(self) -> None:
        self._formulas: list[Math] = []

    def mark(self, math: Math) -> str:
        self._formulas.append(math)
        return f"{_OPEN}{len(self._formulas) - 1}{_CLOSE}"

    def __getitem__(self, number: str) -> Math:
        return self._formulas[int(number)]

    def split(self, text: str) -> Iterator[str | Math]:
        for index, part in enumerate(_MARK.split(text)):
            if index % 2:
                yield self[part]
            elif part:
                yield part
