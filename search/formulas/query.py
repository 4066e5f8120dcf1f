"""Tells the words of a query from its formula."""

import re
from dataclasses import dataclass

from search.formulas.typed import TYPED_NAMES, as_tex
from search.language.folding import CJK

_DELIMITED = re.compile(
    r"(?<!\\)(?:[$＄]{1,2}(?P<dollars>(?:\\text\{[^{}]*\}|\\.|[^$＄])*)[$＄]{0,2}"
    r"|\\\((?P<round>.*?)(?:\\\)|$)|\\\[(?P<square>.*?)(?:\\\]|$))",
    re.DOTALL,
)
_PIECE = re.compile(rf"[{CJK}、。]+|[^\s{CJK}、。]+")
_WORD = re.compile(rf"[(\"“]?(?:[^\W\d_]{{2,}}|[^\s=\\]*[-–'’][^\W\d_]{{3,}}|[{CJK}、。]+)[)\"”.,:;?!]*")
_SHORT_WORDS = re.compile(r"(?i)(?:an|as|at|be|by|do|if|in|is|it|of|on|or|to|vs|and|the|for|why|how|law)\W*")
_OPERATORS = "-+*/=<>^_−×÷·±≤≥≠≈→∈"
_OPERAND = r"[\w)\]}|!'′∞]"
# What no ordinary term holds: a command, a relation, a script, a wildcard or a sign of mathematics.
_PLAINLY_FORMULA = re.compile(
    rf"\\[A-Za-z]{{2}}|{_OPERAND}\s*(?:[:<>!]?=|[<>≤≥≦≧≠≈≡∝∈⊂⊆→＝])\s*\S|{_OPERAND}\^\S|(?<![A-Za-z]{{2}})_[\w{{]|(?<!\w)\?[A-Za-z]"
    rf"|[√∑∏∫∮∂∇]\s*\S|\S[²³¹⁰⁴-⁹ⁿ⁻₀-₉]|\b(?:{'|'.join(sorted(TYPED_NAMES))})\(\S|{_OPERAND}\s*[+×·]\s*[\w(]|\w\s*\*\s*\w"
    r"|\bd[A-Za-z]?/d[A-Za-z]\b|\w!\s*/|\)\s*/\s*[\w(]|/\(|(?<!\w)\w / \w(?!\w)"
)
# The name of a space or a statistic, as in "L^2 norm" and "χ² test".
_SYMBOL_IN_A_TERM = re.compile(r"(?:\\?[^\W\d_]+)(?:[\^_]\{?\\?[\w*∞]+\}?|[²³¹₀-₉])?")
_HYPHENATED_TERM = re.compile(r"\\[A-Za-z]+-[A-Za-z]{4,}")


@dataclass(frozen=True, slots=True)
class ParsedQuery:
    """`typed` is the formula as it stands in the query, from character `start` on."""

    words: str
    tex: str | None
    typed: str = ""
    start: int = 0


def parse_query(text: str) -> ParsedQuery:
    """Of several formulas the longest is searched for, and the others are left among the words."""
    spans = [(*match.span(), *match.span(match.lastgroup or 0)) for match in _DELIMITED.finditer(text)]
    spans = [span for span in spans if text[span[2] : span[3]].strip()]
    is_delimited = bool(spans)
    spans = spans or [(start, end, start, end) for start, end in _bare_formulas(text)]
    if not spans:
        return ParsedQuery(" ".join(text.split()), None)
    before, after, start, end = max(spans, key=lambda span: span[3] - span[2])
    typed = text[start:end].strip().rstrip("?") or "?"
    words = " ".join(re.sub(r"[$＄]|\\[()\[\]]", " ", f"{text[:before]} {text[after:]}").split()).strip(" ,.:;?、。")
    return ParsedQuery(words, as_tex(typed, is_delimited=is_delimited), typed, text.index(typed, start))


def _bare_formulas(text: str) -> list[tuple[int, int]]:
    pieces = list(_PIECE.finditer(text))
    runs: list[tuple[int, int]] = []
    depth, is_running = 0, False
    for place, piece in enumerate(pieces):
        before = pieces[place - 1][0] if place else ""
        after = pieces[place + 1][0] if place + 1 < len(pieces) else ""
        belongs = depth > 0 or not _is_word(piece[0], before, after)
        if belongs:
            runs.append((runs.pop()[0] if is_running else piece.start(), piece.end()))
            depth = max(0, depth + piece[0].count("{") - piece[0].count("}"))
        is_running = belongs
    return [
        run for run in runs if _is_formula(text[run[0] : run[1]], is_alone=run == (pieces[0].start(), pieces[-1].end()))
    ]


def _is_word(piece: str, before: str, after: str) -> bool:
    if not _WORD.fullmatch(piece) or re.search("[²³¹⁰-₉]", piece):
        return False
    if not piece.isascii() and re.match(f"[{CJK}、。]", piece):
        return True
    is_operand = before.endswith(tuple(_OPERATORS)) or after.startswith(tuple(_OPERATORS))
    if is_operand and (len(piece) <= 4 or piece in TYPED_NAMES):
        return False
    is_near_symbols = not all(_WORD.fullmatch(other) for other in (before, after) if other)
    if piece in TYPED_NAMES and after and not _WORD.fullmatch(after):
        return False
    return not (len(piece) == 2 and is_near_symbols and not _SHORT_WORDS.fullmatch(piece))


def _is_formula(run: str, *, is_alone: bool) -> bool:
    if not _PLAINLY_FORMULA.search(run) or re.match(r"\w+://", run):
        return False
    if _HYPHENATED_TERM.fullmatch(run):
        return False
    if not is_alone and _SYMBOL_IN_A_TERM.fullmatch(run):
        return False
    # Names in code and words joined by a sign, such as "signal+noise", have no single letter or digit to compute with.
    is_spelled_out = all(len(word) > 4 and word not in TYPED_NAMES for word in re.findall(r"[^\W_]+", run))
    return "\\" in run or not is_spelled_out
