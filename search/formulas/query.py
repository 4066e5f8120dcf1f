"""Tells the words of a query from its formula."""

import re
from dataclasses import dataclass

from search.formulas.characters import SCRIPTS, as_ascii
from search.formulas.typed import BOUNDED_OPERATOR, BOUNDS_LAST, TYPED_NAMES, as_tex
from search.language.folding import CJK

_PRICE = r"\d[\d,.]*[kM]?(?:\s+[a-z]{2,}\b[^$\\^=]*(?:\$\d|$)|\??$)"
_DELIMITED = re.compile(
    rf"(?<!\\)(?:\${{1,2}}(?!{_PRICE})(?P<dollars>(?:\\text\{{[^{{}}]*\}}|\\.|[^$])*)\${{0,2}}"
    r"|\\\((?P<round>.*?)(?:\\\)|$)|\\\[(?P<square>.*?)(?:\\\]|$))",
    re.DOTALL,
)
_PIECE = re.compile(rf"[{CJK}、。]+|[^\s{CJK}、。]+")
_WORD = re.compile(rf"[(\"“]?(?:[^\W\d_]{{2,}}|[^\s=\\]*[-–'’][^\W\d_]{{3,}}|[{CJK}、。]+)[)\"”.,:;?!]*")
_SHORT_WORDS = re.compile(r"(?i)(?:an|as|at|be|by|do|if|in|is|it|of|on|or|to|vs|and|the|for|why|how|law)\W*")
_OPERATORS = "-+*/=<>^_−×÷·±≤≥≠≈→∈"
_OPERAND = r"[\w)\]}|‖⌋⌉!'′∞]"
_RELATION = re.compile(r"=(?!>)|<|(?<![-=])>|[≤≥≦≧≠≈≒≡∝]|\\(?:[lg]eq?|neq?|approx|equiv|propto)(?![A-Za-z])")
# What no ordinary term holds.
_SIGNS_OF_A_FORMULA = (
    r"\\[A-Za-z]{2}",  # a command
    rf"{_OPERAND}\s*(?:[:<>!~]?=|-?->|[<>≤≥≦≧≠≈≒≡∝∈⊂⊆→⇒⇔∩∪±÷])\s*\S|\b[A-Z]\s*[~∼]\s*\w+\(",  # a relation
    rf"{_OPERAND}\^\S|(?<![A-Za-z]{{2}})_[\w{{(]|\b(?:sum|prod|int|lim|log)_[\w{{(-](?![a-z]{{2}})|\S[{SCRIPTS}]",
    r"(?<!\w)\?[A-Za-z]",  # a wildcard
    r"[√∛∑∏∫∮∂∇⌊⌈]\s*\S|\bint\s.*\bd[a-z]\b|\bsum\s+\w+/\w",
    rf"(?<![A-Za-z])(?i:{'|'.join(sorted(TYPED_NAMES))})(?:2|10)?\(\S|\b(?:sin|cos|tan|ln|log) ?\w ?/",  # a function
    rf"{_OPERAND}\s*[+−×·⋅]\s*[\w(|]|[\w)]\s*\*\*?\s*[\w(]",  # a sum or a product
    r"\bd[A-Za-z]?/d[A-Za-z]\b|\w!\s*/|\)\s*/\s*[\w(]|/\(|(?<!\w)\w / \w(?!\w)",  # a fraction
    r"\w[(\[][^()|]+\|[^()]+[)\]]|\|[^|\s][^|]*\|",  # the bar of a condition, or a pair of bars
)
_PLAINLY_FORMULA = re.compile("|".join(_SIGNS_OF_A_FORMULA))
# These act on what follows them. The other names do so only with brackets: "norm" is a word in "L2 norm x".
_OPERATOR_WORDS = TYPED_NAMES - {"norm", "floor", "ceiling", "abs"} | {"mod"}
_WORDS_OF_A_SENTENCE = 5
# The name of a space or a statistic, as in "L^2 norm" and "χ² test".
_SYMBOL_IN_A_TERM = re.compile(r"(?:\\?[^\W\d_]+)(?:[\^_]\{?\\?[\w*∞]+\}?|[²³¹₀-₉])?")
_UNSPACED_CALL = re.compile("[a-z](?:sin|cos|tan)[xyzt]")
_HYPHENATED_TERM = re.compile(r"\\[A-Za-z]+-[A-Za-z]{4,}")


@dataclass(frozen=True, slots=True)
class ParsedQuery:
    """`typed` is the formula as it stands in the query, from character `start` on.

    A query that `is_mostly_words` has no formula, or only mentions one, as "derivative of tan(x)" does.
    """

    words: str
    tex: str | None = None
    typed: str = ""
    start: int = 0
    is_mostly_words: bool = True


def parse_query(query: str) -> ParsedQuery:
    """Of several formulas the longest is searched for, and the others are left among the words."""
    text = as_ascii(query)
    spans = [(*match.span(), *match.span(match.lastgroup or 0)) for match in _DELIMITED.finditer(text)]
    spans = [span for span in spans if text[span[2] : span[3]].strip()]
    is_delimited = bool(spans)
    spans = spans or [(start, end, start, end) for start, end in _bare_formulas(text)]
    if not spans:
        return ParsedQuery(" ".join(query.split()))
    before, after, start, end = max(spans, key=lambda span: span[3] - span[2])
    formula = text[start:end].strip().rstrip("?") or "?"
    start = text.index(formula, start)
    words = " ".join(re.sub(r"\$|\\[()\[\]]", " ", f"{text[:before]} {text[after:]}").split()).strip(" ,.:;?、。")
    if is_delimited:
        is_mentioned = text[:before].rstrip().endswith(" of") or text[after:].lstrip().startswith("の")
    else:
        is_mentioned = any(map(str.isalpha, words))
    is_mostly_words = is_mentioned and not _is_sought(formula, words)
    tex = as_tex(formula, is_delimited=is_delimited)
    return ParsedQuery(words, tex, query[start : start + len(formula)], start, is_mostly_words)


def _is_sought(formula: str, words: str) -> bool:
    """A wildcard asks for a formula, and so does an equation, unless it is a detail of a sentence."""
    is_equation = bool(_RELATION.search(formula)) and len(words.split()) < _WORDS_OF_A_SENTENCE
    return is_equation or bool(re.search(r"\?[A-Za-z]", formula))


def _bare_formulas(text: str) -> list[tuple[int, int]]:
    pieces = list(_PIECE.finditer(text))
    bounds = {place for match in _written_bounds(text) for place in range(*match.span())}
    runs: list[tuple[int, int]] = []
    depth, is_running = 0, False
    for place, piece in enumerate(pieces):
        before = pieces[place - 1][0] if place else ""
        after = pieces[place + 1][0] if place + 1 < len(pieces) else ""
        belongs = depth > 0 or piece.start() in bounds or not _is_word(piece[0], before, after)
        belongs |= is_running and not after and piece[0].rstrip("?") in _OPERATOR_WORDS  # v = f lambda
        if belongs:
            runs.append((runs.pop()[0] if is_running else piece.start(), piece.end()))
            depth = max(0, depth + piece[0].count("{") - piece[0].count("}"))
        is_running = belongs
    whole = (pieces[0].start(), pieces[-1].end()) if pieces else None
    return [run for run in runs if _is_formula(text[run[0] : run[1]], is_alone=run == whole)]


def _written_bounds(text: str) -> list[re.Match[str]]:
    return [*BOUNDED_OPERATOR.finditer(text), *BOUNDS_LAST.finditer(text)]


def _is_word(piece: str, before: str, after: str) -> bool:
    if not _WORD.fullmatch(piece) or re.search(f"[{SCRIPTS}]|[Α-ω][A-Za-z]|[A-Za-z][Α-ω]", piece):
        return False
    if not piece.isascii() and re.match(f"[{CJK}、。]", piece):
        return True
    is_operand = before.endswith(tuple(_OPERATORS)) or after.startswith(tuple(_OPERATORS))
    if is_operand and (len(piece) <= 4 or piece in TYPED_NAMES or _UNSPACED_CALL.fullmatch(piece)):
        return False
    is_near_symbols = not all(_WORD.fullmatch(other) for other in (before, after) if other)
    is_applied = after and (after in _OPERATOR_WORDS or not _WORD.fullmatch(after))
    if piece in _OPERATOR_WORDS and is_applied:
        return False
    return not (len(piece.rstrip(")?")) == 2 and is_near_symbols and not _SHORT_WORDS.fullmatch(piece))


def _is_formula(run: str, *, is_alone: bool) -> bool:
    if not (_PLAINLY_FORMULA.search(run) or _written_bounds(run)) or re.match(r"\w+://", run):
        return False
    if _HYPHENATED_TERM.fullmatch(run):
        return False
    if not is_alone and _SYMBOL_IN_A_TERM.fullmatch(run):
        return False
    # Names in code and words joined by a sign, such as "signal+noise", have no single letter or digit to compute with.
    is_spelled_out = all(len(word) > 4 and word not in TYPED_NAMES for word in re.findall(r"[^\W_]+", run))
    return "\\" in run or not is_spelled_out
