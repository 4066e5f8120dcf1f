"""Finds the formulas in running text."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

ENVIRONMENTS = (
    r"equation|displaymath|math|align|aligned|alignat|flalign|eqnarray|IEEEeqnarray|gather|gathered|multline|split|"
    r"dmath|dgroup|empheq|(?:sub)?numcases|x{1,2}alignat|subeqnarray|array|cases|[pbBvV]?matrix"
)
_MARK = re.compile(rf"\\(begin|end) ?\{{((?:{ENVIRONMENTS})\*?)\}}|\\[^A-Za-z]|\$|\{{|\}}|\n[ \t\r]*(?=\n)")
_CLOSERS = {r"\(": r"\)", r"\[": r"\]"}
_PARAGRAPH = "\n"
_LONGEST = 20_000

_TEX_SIGN = re.compile(r"[\\^_{=<>]")
_WORDS = re.compile(r"(?<![A-Za-z])[A-Za-z]{3,}\s|\s[A-Za-z]{3}|\s(?:to|or|of|at|in|is|a)\s|[ぁ-ヿ、。]")
_AMOUNT = re.compile(r"\s?\.?\d")
_DANGLING = re.compile(r"[-–—+×/=(,;:~]\s*\Z|\d[A-Za-z]*\.?\s+\Z")
_GROUP = re.compile(r"\{[^{}]*+\}")
_UNSPACED_WORD = re.compile("[ぁ-ヿ一-鿿가-힣]")
_VARIABLE = re.compile(r"[A-Za-z_]{3}|\{")
_SHELL_NAME = re.compile(r"[A-Z][A-Z_]{2,}[\s/:.]|\{[A-Za-z_]{3,}\}")


@dataclass(frozen=True, slots=True)
class MathSpan:
    """A formula at text[start:end]. `tex` is without its delimiters, but with its \\begin and \\end."""

    tex: str
    display: bool
    start: int
    end: int


def split_math(text: str, *, dollars: bool = True, prices: bool = True) -> Iterator[str | MathSpan]:
    """The text as prose, exactly as written, and formulas.

    Without `dollars`, a single $ is never a delimiter. Without `prices`, as in LaTeX source, every $ is one.
    """
    position = 0
    if "$" in text or "\\" in text:
        for span in _Marks(text, prices).spans(dollars):
            if span.start > position:
                yield text[position : span.start]
            yield span
            position = span.end
    if position < len(text):
        yield text[position:]


class _Marks:
    """Where each kind of delimiter stands, so that an opener finds its closer without scanning for it."""

    def __init__(self, text: str, prices: bool) -> None:
        self._text, self._prices = text, prices
        self._openers: list[tuple[int, str, int]] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        self._dollars_by_group: dict[int, list[int]] = defaultdict(list)
        self._environment_ends: dict[int, int] = {}
        groups = [-1]
        begun: dict[str, list[int]] = defaultdict(list)
        for match in _MARK.finditer(text):
            mark, start = match[0], match.start()
            if mark == "{":
                groups.append(start)
            elif mark == "}":
                groups[-1:] = [] if len(groups) > 1 else [start]
            elif mark == "$":
                self._openers.append((start, mark, groups[-1]))
                self._dollars_by_group[groups[-1]].append(start)
                if text.startswith("$$", start):
                    self._places["$$"].append(start)
            elif match[1] == "begin":
                self._openers.append((start, match[2], 0))
                begun[match[2]].append(start)
            elif match[1] and begun[match[2]]:
                self._environment_ends[begun[match[2]].pop()] = match.end()
            elif mark[0] == _PARAGRAPH:
                self._places[_PARAGRAPH].append(start)
            else:
                self._places[mark].append(start)
                if mark in _CLOSERS:
                    self._openers.append((start, mark, 0))

    def spans(self, dollars: bool) -> Iterator[MathSpan]:
        position = 0
        for start, mark, group in self._openers:
            if start < position:
                continue
            if mark in _CLOSERS:
                span = self._bracketed(start, mark)
            elif mark != "$":
                end = self._environment_ends.get(start)
                span = MathSpan(self._text[start:end], mark != "math", start, end) if end else None
            elif self._text.startswith("$$", start):
                span, position = self._displayed(start), start + 2
            else:
                span = self._inline(start, group) if dollars else None
            if span:
                position = span.end
                yield span

    def _following(self, places: list[int], position: int) -> int:
        """The first of `places` from `position` on, or the text's length."""
        index = bisect_left(places, position)
        return places[index] if index < len(places) else len(self._text)

    def _bracketed(self, start: int, opener: str) -> MathSpan | None:
        close = self._following(self._places[_CLOSERS[opener]], start)
        reopen = self._following(self._places[opener], start + 2)
        if reopen < close < len(self._text) and self._text.find(r"\text", start, reopen) >= 0:
            close, reopen = self._past_nested(opener, close)
        if close == len(self._text) or reopen < close:
            return None
        return MathSpan(self._text[start + 2 : close], opener == r"\[", start, close + 2)

    def _past_nested(self, opener: str, close: int) -> tuple[int, int]:
        """The closer and opener after a pair that stands inside \\text."""
        return self._following(self._places[_CLOSERS[opener]], close + 2), self._following(self._places[opener], close)

    def _displayed(self, start: int) -> MathSpan | None:
        close = self._following(self._places["$$"], start + 2)
        if close == len(self._text):
            return None
        tex = self._text[start + 2 : close]
        is_prose = self._prices and _WORDS.search(tex) and not _TEX_SIGN.search(tex)
        return None if is_prose or not tex.strip() else MathSpan(tex, True, start, close + 2)

    def _inline(self, start: int, group: int) -> MathSpan | None:
        close = self._following(self._dollars_by_group[group], start + 1)
        if close >= self._following(self._places[_PARAGRAPH], start) or close - start > _LONGEST:
            return None
        tex = self._text[start + 1 : close]
        if self._prices and not _is_formula(tex, self._text[close + 1 : close + 2]):
            return None
        return MathSpan(tex, False, start, close + 1)


def _is_unspaced_prose(tex: str, following: str) -> bool:
    """Japanese or Chinese words that lead from one variable or price to the next."""
    bare = _GROUP.sub("", tex)
    if not _UNSPACED_WORD.search(bare):
        return False
    if following.isalnum() or following in ("{", "_"):
        return "\\" not in tex or _VARIABLE.match(tex) is not None
    return not _TEX_SIGN.search(tex) and re.search(r"[\d，。、；：！？（）]", bare) is not None


def _is_formula(tex: str, following: str) -> bool:
    """Whether what stands between two dollar signs is mathematics, and not the way from one price to the next."""
    if not tex.strip():
        return False
    following = following if following.isascii() else ""  # Japanese and Chinese have no spaces to go by
    if not tex.isascii() and _is_unspaced_prose(tex, following):
        return False
    if "\\" in tex and not (_AMOUNT.match(tex) and tex[-1].isspace() and _WORDS.search(tex.partition("\\")[0])):
        return True
    if following.isdigit() and (_AMOUNT.match(tex) or tex[-1].isspace()):
        return False
    if _SHELL_NAME.match(tex) and (following.isalpha() or following == "{"):
        return False
    if _AMOUNT.match(tex) and not tex[0].isspace() and _DANGLING.search(tex[-12:]) and following.isalnum():
        return False
    opens_next = tex[-1].isspace() and (following == "\\" or following.isalnum())
    if opens_next and not tex[0].isspace() and _AMOUNT.match(tex):
        return False
    has_words = _WORDS.search(tex)
    if _TEX_SIGN.search(tex):
        return not (has_words and _AMOUNT.match(tex) and tex[-1].isspace() and not tex[0].isspace())
    return not (has_words and (_AMOUNT.match(tex) or tex[0].isspace() or tex[-1].isspace() or following.isalnum()))
