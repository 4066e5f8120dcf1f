"""Nodes to TeX, as a person would write it."""

import re
from collections.abc import Callable, Sequence

from extraction.document import SURE_CONFIDENCE
from extraction.pdf.doubts import is_implausible
from extraction.pdf.grids import split_cells
from extraction.pdf.habits import Habits
from extraction.pdf.model import GUESSED, SCRIPT_RATIO, UNKNOWN, Alphabet, Kind, Node, Role, Row
from extraction.pdf.proof import agrees_with_page
from extraction.pdf.rows import nest
from extraction.pdf.spacing import QUAD, Token, alignment, size_delimiters, space_between
from extraction.pdf.symbols import NEGATION, UNKNOWN_GLYPH, command_for
from extraction.pdf.words import (
    FUNCTIONS,
    OPERATOR_NAMES,
    SPACE,
    is_phrase,
    is_prose_word,
    spelling,
    split_words,
)

_LONGEST_COMMAND = 24  # characters
_LONGER_THAN_PRODUCTS = 4  # capitals
_STAGGER = 0.1  # em by which an index may start under the one before it
_RELATION_SPACE = 0.2  # em
_SMALL_BINOMIAL = 2.0  # em high
_LEAST_BINOMIAL_PITCH = 1.33  # em
_MOST_BINOMIAL_PITCH = 1.4  # em

_ALPHABETS = {
    Alphabet.SCRIPT: r"\mathcal",
    Alphabet.BLACKBOARD: r"\mathbb",
    Alphabet.FRAKTUR: r"\mathfrak",
    Alphabet.MONO: r"\mathtt",
}
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{.": "cases"}
_IN_MATH = {"^": r"\hat{}", "~": r"\sim", "’": "'", "–": "-", "‐": "-", "‑": "-", "—": "-", "·": r"\cdot"}
_IN_TEXT = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", UNKNOWN_GLYPH: "?"} | {
    c: "\\" + c for c in "{}$&#%_"
}
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
_UNTIDY = re.compile(r"\.|dot|mathbf")
_TIDYING: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    (re.compile(r"\.(?:\\,| )*\.(?:\\,| )*\."), r"\\ldots "),
    (re.compile(r"\\cdot(?:(?:\\,| )*\\cdot\b){2} *([-+]?)"), r"\\cdots \1 "),
    (re.compile(r"(\\[lc]dots) +,"), r"\1,"),
    (re.compile(r"(?:\\mathbf\{\d\}){2,}"), lambda digits: r"\mathbf{" + re.sub(r"\D", "", digits[0]) + "}"),
)


class Writer:
    """Writes one formula, and keeps track of how sure the reading is."""

    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._glyphs: list[Node] = []  # in the order of writing
        self._confidence = 1.0

    def confidence_in(self, tex: str) -> float:
        """How sure the TeX is that this writer wrote. It is sure only if it passes the proof."""
        if self._confidence < SURE_CONFIDENCE or agrees_with_page(tex, self._glyphs):
            return self._confidence
        return GUESSED

    def rows(self, rows: Sequence[list[Node]]) -> str:
        """A display. Its rows are aligned where they have relations one under another."""
        if len(rows) == 1:
            return self.nodes(rows[0])
        places = alignment(rows)
        if places is None:
            return _environment("gathered", [self.nodes(nodes) for nodes in rows])
        halves = ((self.nodes(nodes[:at]), self.nodes(nodes[at:])) for nodes, at in zip(rows, places, strict=True))
        return _environment("aligned", [f"{left} &{right}".strip() for left, right in halves])

    def nodes(self, nodes: list[Node]) -> str:
        if len(nodes) == 1 and _is_bare(node := nodes[0]):  # as most scripts are
            self._glyphs.append(node)
            return node.text
        tokens = self._tokens(nodes)
        if len(tokens) == 1 and tokens[0].tex.isalnum():
            return tokens[0].tex
        size_delimiters(tokens)
        tex = ""
        for index, token in enumerate(tokens):
            space = space_between(tokens[index - 1], token, tokens[index - 2] if index > 1 else None) if index else ""
            if not space and token.tex[:1].isalnum() and _ENDS_IN_COMMAND.search(tex[-_LONGEST_COMMAND:]):
                space = " "
            tex += space + token.tex
        for pattern, tidy in _TIDYING if _UNTIDY.search(tex) else ():
            tex = pattern.sub(tidy, tex)
        return " ".join(tex.split())

    def _row(self, row: Row) -> str:
        return self.nodes(nest(row))

    def _tokens(self, nodes: list[Node]) -> list[Token]:
        tokens: list[Token] = []
        words = split_words(nodes)
        for index, word in enumerate(words):
            first, last = word[0], word[-1]
            for node in word:
                if node.confidence < self._confidence:
                    self._confidence = node.confidence
            if (last.parts or last.below or last.above) and is_implausible(last):
                self._confidence = min(self._confidence, GUESSED)
            before = (first.left - words[index - 1][-1].right) / first.size if index else None
            after = (words[index + 1][0].left - last.right) / first.size if index + 1 < len(words) else None
            follows_text = bool(tokens) and tokens[-1].is_text and (before or 0) < QUAD
            leads_text = after is not None and SPACE < after < QUAD and is_phrase(word, words[index + 1])
            variables = self._habits.upright_capitals and spelling(word).isupper() and len(word) < _LONGER_THAN_PRODUCTS
            if not variables and (leads_text or is_prose_word(word, before, after, follows_text)):
                text = "".join(_IN_TEXT.get(c, c) for c in spelling(word))
                opening = r"\textbf{" if first.style.bold and first.role is Role.LETTER else r"\text{"
                if follows_text and tokens[-1].tex.startswith(opening):
                    opening, first = tokens[-1].tex[:-1].rstrip(), tokens.pop().first
                lead, trail = (" " * (gap is not None and SPACE < gap < QUAD) for gap in (before, after))
                self._glyphs += word
                scripts = self._scripts(last)
                tokens.append(Token(f"{opening}{lead}{text}{trail}}}{scripts}", first, last, Role.SIGN, not scripts))
                continue
            tex, role = self._word(word, before, after)
            tokens.append(Token(self._with_scripts(tex, last), first, last, role))
        return tokens

    def _word(self, word: list[Node], before: float | None, after: float | None) -> tuple[str, Role]:
        node = word[0]
        if len(word) > 1 or (node.role is Role.LETTER and node.kind is Kind.GLYPH):
            return self._letters(word, after)
        if node.kind is not Kind.GLYPH:
            return self._structure(node), node.role
        self._glyphs.append(node)
        spaced = min(before or 0, after or 0) > _RELATION_SPACE and not (node.above or node.below)
        if node.text in ("|", "‖", ":") and spaced and not node.centred:
            return {"|": r"\mid", "‖": r"\parallel", ":": ":"}[node.text], Role.RELATION
        if node.text == "\\" and spaced:
            return r"\setminus", Role.BINARY
        tex = self._symbol(node.text)
        if node.role is Role.ACCENT:
            self._confidence = min(self._confidence, GUESSED)
            return tex + "{}", Role.SIGN
        if node.role in (Role.BRACE, Role.PART, Role.RADICAL):
            self._confidence = min(self._confidence, GUESSED)
            return tex + "{}" * (node.role is Role.BRACE), Role.SIGN
        if node.role is Role.DIGIT and node.style.alphabet is Alphabet.BLACKBOARD:
            return rf"\mathbb{{{tex}}}", node.role
        if (
            node.style.bold
            and node.style.math is (node.text in "∇∂ℓ")
            and (node.role is Role.DIGIT or node.text in "∇∂ℓ")
        ):
            return rf"\{'mathbf' if node.role is Role.DIGIT else 'boldsymbol'}{{{tex}}}", node.role
        return tex, Role.BINARY if tex == "-" else node.role

    def _symbol(self, text: str) -> str:
        if text.endswith(NEGATION) and len(text) > 1:
            return r"\not" + self._symbol(text[:-1])
        if tex := command_for(text) or _IN_MATH.get(text):
            return tex
        if len(text) > 1:
            return " ".join(map(self._symbol, text))
        if text == UNKNOWN_GLYPH:
            self._confidence = min(self._confidence, UNKNOWN)
            return "?"
        return text if text.isascii() else rf"\text{{{text}}}"

    def _letters(self, word: list[Node], after: float | None) -> tuple[str, Role]:
        style, name = word[0].style, spelling(word)
        upright = not style.italic and name.isascii()
        if name in FUNCTIONS and not style.bold and (upright or name in ("max", "min", "det", "lim")):
            self._glyphs += word
            return "\\" + name, Role.OPERATOR
        letters = ""
        for node in word:
            self._glyphs += [node] * (node.kind is Kind.GLYPH)
            letter = self._symbol(node.text) if node.kind is Kind.GLYPH else self._structure(node)
            letters += " " * (letter[:1].isalpha() and bool(_ENDS_IN_COMMAND.search(letters))) + letter
        if any(node.kind is not Kind.GLYPH for node in word):
            return letters, Role.LETTER
        if style.alphabet in _ALPHABETS:
            return f"{_ALPHABETS[style.alphabet]}{{{letters}}}", Role.LETTER
        if style.bold:
            return (rf"\mathbf{{{letters}}}" if upright else rf"\boldsymbol{{{letters}}}"), Role.LETTER
        if not upright or (name.isupper() and self._habits.upright_capitals):
            return letters, Role.LETTER
        if style.alphabet is Alphabet.SANS and not self._habits.sans:
            return rf"\mathsf{{{letters}}}", Role.LETTER
        if name in OPERATOR_NAMES:
            return rf"\operatorname{{{name}}}", Role.OPERATOR
        return rf"\mathrm{{{letters}}}", Role.LETTER

    def _structure(self, node: Node) -> str:
        if node.kind is Kind.GRID:
            return self._grid(node)
        parts = [self._row(part) for part in node.parts]
        match node.kind:
            case Kind.FRACTION:
                return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
            case Kind.ROOT:
                return rf"\sqrt[{parts[1].replace(']', '{]}')}]{{{parts[0]}}}" if parts[1:] else rf"\sqrt{{{parts[0]}}}"
            case Kind.MARKED | Kind.BRACED:
                single = len(node.parts[0].nodes) == 1 and node.text == r"\overrightarrow"
                return (r"\vec" if single else node.text) + f"{{{parts[0]}}}"
        inner = node.parts[0].nodes[0]
        return f"{{{parts[0]}}}" if inner.below or inner.above else parts[0]

    def _with_scripts(self, tex: str, node: Node) -> str:
        if not (node.below or node.above):
            return tex
        if node.kind is not Kind.LIMITS or node.role is Role.STRUCTURE or node.centred or tex[:1] == "{":
            return (tex or "{}") + self._scripts(node)
        if node.role is Role.OPERATOR and (tex.replace(" ", "") in _LIMIT_TAKERS):
            return _LIMIT_TAKERS[tex.replace(" ", "")] + self._scripts(node)
        below, above = (self._row(limit) if limit else "" for limit in (node.below, node.above))
        if arrow := _LABELLED_ARROWS.get(tex):
            return arrow + (f"[{{{below}}}]" if below else "") + f"{{{above}}}"
        tex = rf"\underset{{{below}}}{{{tex}}}" if below else tex
        return rf"\overset{{{above}}}{{{tex}}}" if above else tex

    def _scripts(self, node: Node) -> str:
        if node.kind is not Kind.LIMITS and node.below and node.above and _is_staggered(node.above, node.below):
            upper, lower = node.copy(), node.copy()
            upper.below = lower.above = None
            return self._scripts(upper) + "{}" + self._scripts(lower)
        if node.text in (".", ",") and node.above and not node.below and spelling(node.above.nodes).isdigit():
            return ""  # a footnote mark
        below, above = (self._row(script) if script else "" for script in (node.below, node.above))
        below = rf"\mathrm{{{below[1:]}}}" if below[1:] in FUNCTIONS else below
        primes = ""
        if not above.strip("' "):
            primes, above = above.replace(" ", ""), ""
        above = above.replace("'", r"\prime ").strip() if above.startswith("'") else above
        return primes + "".join(
            mark + (tex if len(tex) == 1 else f"{{{tex}}}") for mark, tex in (("_", below), ("^", above)) if tex
        )

    def _grid(self, node: Node) -> str:
        name = _MATRICES.get(node.text)
        table = [
            [self.nodes(cell) for cell in cells] for cells in split_cells(node.parts, 2 if name == "cases" else None)
        ]
        lines = [" & ".join(cells).rstrip("& ") if cells[-1] == "" else " & ".join(cells) for cells in table]
        if not node.text:
            return r"\substack{" + r" \\ ".join(" ".join(cells) for cells in table) + "}"
        if node.text == "()" and len(table) == 2 and len(table[0]) == 1 and _is_binomial(node, self._habits.size):
            return rf"\binom{{{lines[0]}}}{{{lines[1]}}}"
        if name:
            return _environment(name, lines)
        opener, closer = (command_for(delimiter) or "." for delimiter in (node.text[0], node.text[-1]))
        return rf"\left{opener} {_environment('matrix', lines)} \right{closer}"


_LABELLED_ARROWS = {r"\to": r"\xrightarrow", r"\longrightarrow": r"\xrightarrow", r"\longleftarrow": r"\xleftarrow"}
_LIMIT_TAKERS = (
    {name: name for name in (r"\lim", r"\max", r"\min", r"\sup", r"\inf", r"\det", r"\gcd", r"\Pr")}
    | {r"\lim\sup": r"\limsup", r"\lim\inf": r"\liminf", r"\arg\max": r"\arg\max", r"\arg\min": r"\arg\min"}
    | {rf"\operatorname{{arg{end}}}": rf"\operatorname*{{arg{end}}}" for end in ("max", "min")}
)


def _is_bare(node: Node) -> bool:
    """Whether a node is a sure digit or italic letter that TeX writes as itself."""
    style = node.style
    plain = node.kind is Kind.GLYPH and node.confidence == 1 and not (node.below or node.above or style.bold)
    ordinary = node.role is Role.DIGIT or (node.role is Role.LETTER and style.italic)
    return plain and ordinary and style.alphabet is Alphabet.PLAIN and len(node.text) == 1 and node.text.isascii()


def _is_staggered(above: Row, below: Row) -> bool:
    """As the indices of a tensor are, whose order matters."""
    return below.left > above.right - _STAGGER * above.size


def _is_binomial(grid: Node, text_size: float) -> bool:
    """A binomial's rows stand further apart than a matrix's, or are set in script size."""
    upper, lower = grid.parts
    pitch = (lower.axis - upper.axis) / grid.size
    counts = re.search(r"[nNm]", spelling(upper.nodes)) and re.fullmatch(r"[ijklmnr\d+−]+", spelling(lower.nodes))
    small = grid.height < _SMALL_BINOMIAL * grid.size and grid.size < SCRIPT_RATIO * text_size
    roomy = any(
        node.kind is Kind.FRACTION or node.size < SCRIPT_RATIO * grid.size for node in upper.nodes + lower.nodes
    )
    spaced = _LEAST_BINOMIAL_PITCH < pitch < _MOST_BINOMIAL_PITCH and (not roomy or spelling(upper.nodes) in ("n", "N"))
    return bool(counts) or small or spaced or (spelling(upper.nodes) == "n" and spelling(lower.nodes).isalpha())


def _environment(name: str, lines: list[str]) -> str:
    guarded = (f"{{}}{line}" if line.startswith(("[", "*")) else line for line in lines)
    return rf"\begin{{{name}}} " + r" \\ ".join(guarded) + rf" \end{{{name}}}"
