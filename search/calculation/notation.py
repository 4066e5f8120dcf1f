"""The TeX parser's atoms, with what matters to arithmetic kept: words, spaces and the sides of bars.

The parser passes unknown commands through, so each of these goes in as a command of its own.
"""

import re
from collections.abc import Collection, Iterator

from extraction.tex import vocabulary as words
from extraction.tex.atoms import Atom, Line, statements, written
from extraction.tex.parser import Parser, TooDeepError
from extraction.tex.tokens import Cursor, join, tokenize
from search.calculation.terms import CalculationError, Cause

MAX_LENGTH = 2000
GAP, WIDE_GAP, UPRIGHT_D, TRANSPOSED = r"\Gap", r"\WideGap", r"\UprightD", r"\Transposed"
LEFT_BAR, RIGHT_BAR, NORM, GIVEN, PROSE, MODULO = r"\LBar", r"\RBar", r"\Norm", r"\Given", r"\Prose", r"\Modulo"
OTHERWISE = r"\Otherwise"
OPENERS = {"(": ")", "[": "]", r"\{": r"\}", LEFT_BAR: RIGHT_BAR}
OPENERS |= {r"\lfloor": r"\rfloor", r"\lceil": r"\rceil", r"\langle": r"\rangle"}

_WORD = r"\Word"
_AS_LETTERS, _AS_DIGITS = str.maketrans("0123456789", "ghijklmnop"), str.maketrans("ghijklmnop", "0123456789")
_UPRIGHT = {name for name, font in (words.TEXT_FONTS | words.MATH_FONTS).items() if font == words.UPRIGHT}
_MARKS = {
    **dict.fromkeys(words.SPACING, GAP),
    **dict.fromkeys((r"\quad", r"\qquad"), WIDE_GAP),
    **dict.fromkeys((r"\|", r"\Vert", r"\lVert", r"\rVert", "‖", "∥"), NORM),
    **dict.fromkeys((r"\top", r"\intercal", "⊤"), TRANSPOSED),
    **dict.fromkeys((r"\mod", r"\bmod", r"\pmod"), MODULO),
    r"\!": " ",
    r"\lvert": LEFT_BAR,
    r"\rvert": RIGHT_BAR,
    r"\mid": GIVEN,
    "\u2061": " ",
    "\u2062": " ",
}
_SHOWN = {GAP: " ", WIDE_GAP: " ", UPRIGHT_D: "d", TRANSPOSED: r"\top", LEFT_BAR: "|", RIGHT_BAR: "|"}
_SHOWN |= {NORM: r"\|", GIVEN: r"\mid", PROSE: r"\dots", OTHERWISE: r"\text{otherwise}", MODULO: r"\bmod"}
_PROSE = re.compile(
    r"\(?(?:if|for|where|when|with|and|or|as|such that|subject to|s\.t\.)(?: .*)?|.*(?:とき|ただし|場合).*", re.I
)
_OTHERWISE = re.compile(r"\(?(?:otherwise|else|elsewhere|その他|それ以外)[.,)]?", re.I)
_SPELLED = re.compile(r"(?<![\\A-Za-z{_])(arc(?:sin|cos|tan)|(?:sin|cos|tan)h?|exp|log|ln|max|min)(?![a-z])")


def read_rows(tex: str) -> list[Line]:
    """A line for each statement."""
    if len(tex) > MAX_LENGTH:
        raise CalculationError(f"The formula is longer than {MAX_LENGTH:,} characters.", Cause.UNSUPPORTED)
    try:
        rows = statements(Parser(join(_marked(tokenize(_SPELLED.sub(r"\\\1 ", tex), spaces=True)))).formula())
    except TooDeepError:
        raise CalculationError("The formula nests too deeply.", Cause.UNSUPPORTED) from None
    if len(rows) == 1 and (shown := [atom for atom in rows[0] if atom.symbol not in (GAP, WIDE_GAP, ".", ",")]):
        table = shown[0].rows
        if len(shown) == 1 and table and all(len(row) == 1 for row in table):
            return statements(table)
    return rows


def _marked(tokens: list[str]) -> Iterator[str]:
    cursor = Cursor(tokens)
    while token := cursor.take():
        if token == "{" and cursor.accept(r"\rm"):
            yield from ("{", *_upright(cursor.until("}")), "}")
        elif token in _UPRIGHT:
            cursor.accept("*")
            yield from ("{", *_upright(cursor.argument()), "}")
        elif token in (r"\left", r"\right") and (cursor.accept("|") or cursor.accept(r"\vert")):
            yield LEFT_BAR if token == r"\left" else RIGHT_BAR
        elif token in (r"\cancel", r"\phantom", r"\hspace"):
            cursor.argument()
            yield from [token] if token == r"\cancel" else [GAP, GAP]
        else:
            yield _MARKS.get(token, token)


def _upright(tokens: list[str]) -> list[str]:
    text = join(" " if token in words.SPACING else token for token in tokens).strip()
    text = re.sub(r"^\\(?=[a-z]+$)", "", text) if text in words.FUNCTIONS else text
    if text == "d" or re.fullmatch("d[a-z]", text):
        return [UPRIGHT_D, *text[1:]]
    if _OTHERWISE.fullmatch(text):
        return [OTHERWISE]
    if _PROSE.fullmatch(text) and text[:2] not in ("OR", "AN", "As", "IF"):
        return [PROSE]
    if "\\" + text in words.FUNCTIONS and text != "Pr":  # which is also the Prandtl number
        return ["\\" + text]
    if text in ("e", "i", "j") or text in words.GREEK or not any(map(str.isalpha, text)):
        return list(_marked(tokens)) if text else [GAP]
    return [_WORD + text.encode("utf-8", "replace").hex().translate(_AS_LETTERS)]


def word(token: str) -> str:
    """The upright word that the token stands for, if it does."""
    digits = token[len(_WORD) :].translate(_AS_DIGITS)
    is_word = token.startswith(_WORD) and re.fullmatch("(?:[0-9a-f]{2})+", digits)
    return bytes.fromhex(digits).decode("utf-8", "replace") if is_word else ""


def head(atom: Atom) -> str:
    return atom.tokens[0] if atom.tokens else ""


def arguments(atom: Atom) -> list[Line]:
    """Those of a construction such as \\frac, the optional one first."""
    cursor = Cursor(list(atom.tokens[1:]))
    groups = [option] if (option := cursor.optional()) is not None else []
    while cursor:
        groups.append(cursor.argument())
    return [Parser(join(group)).formula()[0][0] for group in groups]


def shown(line: Line) -> str:
    """As ordinary TeX."""

    def restored(token: str) -> str:
        if text := word(token):
            return rf"\text{{{text}}}" if " " in text or not text.isascii() else rf"\mathrm{{{text}}}"
        return _SHOWN.get(token, token)

    return join(map(restored, written(line))).strip()


def key(line: Line) -> str:
    """Equal for the spellings of one symbol: its tokens, with a space between."""
    tokens: list[str] = []
    for token in written(line):
        if text := word(token) or (token[1:] if token in words.FUNCTIONS else ""):
            tokens += tokenize(text)
        elif token not in (GAP, WIDE_GAP):
            tokens.append("|" if token == GIVEN else _SHOWN.get(token, token))
    return " ".join(tokens)


def unspaced(line: Line) -> Line:
    return [atom for atom in line if atom.symbol not in (GAP, WIDE_GAP)]


def closing(line: Line, start: int) -> int:
    """Where the bracket or bar at `start` closes."""
    opener, place = head(line[start]), start + 1
    while place < len(line):
        token = head(line[place])
        awaits_operand = place == start + 1 or head(line[place - 1]) in words.FUNCTIONS | {"+", "-"}
        if token == OPENERS.get(opener, opener) and (opener in OPENERS or not awaits_operand):
            return place
        place = closing(line, place) + 1 if token in OPENERS or token == opener else place + 1
    raise CalculationError(f"A bracket, {shown(line[start : start + 1])}, is not closed.", Cause.UNSUPPORTED)


def outermost(line: Line) -> Iterator[int]:
    """The places that no bracket encloses. The brace of cases never closes, and encloses only them."""
    depth = 0
    for place, atom in enumerate(line):
        token = head(atom)
        if depth == 0:
            yield place
        is_cases = token == r"\{" and any(following.rows for following in line[place + 1 : place + 3])
        depth = max(0, depth + (token in OPENERS and not is_cases) - (token in OPENERS.values()))


def split(line: Line, separators: Collection[str]) -> tuple[list[Line], list[str]]:
    """The parts, and the separators between them."""
    places = [place for place in outermost(line) if line[place].symbol in separators]
    parts = [line[start + 1 : end] for start, end in zip([-1, *places], [*places, len(line)], strict=True)]
    return parts, [line[place].symbol for place in places]
