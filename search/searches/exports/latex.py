"""A whole document for LuaLaTeX, which reads the Unicode in titles and formulas."""

import re
import unicodedata
from collections.abc import Iterator

from search.language.folding import has_cjk, printable
from search.searches.exports.entries import Entry, Export
from search.searches.exports.harmless import harmless_tex
from search.searches.sentences import Part

_OPENING = r"""% !TeX program = lualatex
\documentclass{article}
\usepackage{amsmath}
\usepackage[mathbf=sym,mathrm=sym]{unicode-math}
\usepackage[hidelinks]{hyperref}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\sloppy"""
# Commands of web pages and of other packages, each defined only in an export that uses it.
# mathtools has some of them, but breaks \sqrt inside aligned when it meets unicode-math.
_NEEDS = {
    r"\\lt\b": r"\providecommand{\lt}{<}",
    r"\\gt\b": r"\providecommand{\gt}{>}",
    r"\\boldsymbol\b": r"\AtBeginDocument{\renewcommand{\boldsymbol}[1]{\symbfit{#1}}}",
    r"\\[bx]?cancel\b": r"\usepackage{cancel}",
    r"\\(?:square|Box)\b": r"\providecommand{\square}{\mdlgwhtsquare}\providecommand{\Box}{\mdlgwhtsquare}",
    r"\\coloneqq\b": r"\providecommand{\coloneqq}{\coloneq}",
    r"\\mathclap\b": r"\providecommand{\mathclap}[1]{#1}",
    r"\{dcases\}": r"\newenvironment{dcases}{\begin{cases}}{\end{cases}}",
    r"\{rcases\}": r"\newenvironment{rcases}{\left.\begin{array}{ll}}{\end{array}\right\rbrace}",
    r"\\hdashline\b": r"\providecommand{\hdashline}{\hline}",
}
# unicode-math refuses x_\mathcal{S}, where plain LaTeX does without the outer braces.
_BARE_SCRIPT = re.compile(r"(?<!\\)([_^])\s*(\\(?:math[a-z]+|boldsymbol)\{[^{}]*\})")
# The text font has none of these, and TeX drops a missing glyph without a word.
_ONLY_IN_MATH = re.compile(
    "[\u0386-\u03f5\u2032-\u2034\u2102-\u2115\u2118-\u211d\u2124\u2127-\u214a"
    "\u2190-\u22ff\u27c0-\u27ff\u2a00-\u2aff\U0001d400-\U0001d7ff]"
)
_SCRIPTS = re.compile("([¹²³\u2070-\u207f]+)|[\u2080-\u209c]+")
_CYRILLIC = re.compile("[\u0400-\u045f]")  # the Japanese font has it
_ESCAPES = str.maketrans(
    {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {character: "\\" + character for character in "{}$&#_%"}
)


def as_latex(export: Export) -> str:
    blocks = [rf"\section*{{{_text(export.query.strip())}}}", export.byline]
    blocks += (rf"\textbf{{{_text(caution)}}}" for caution in export.cautions)
    for number, entry in enumerate(export.entries(), 1):
        blocks += (rf"\subsection*{{{number}. {_text(entry.title)}}}", *_blocks(entry))
    body = "\n\n".join(filter(None, blocks))
    needs = [line for use, line in _NEEDS.items() if re.search(use, body)]
    needs += [r"\usepackage{luatexja}"] * bool(has_cjk(body) or _CYRILLIC.search(body))
    return "\n".join((_OPENING, *needs, r"\begin{document}", "", body, "", r"\end{document}", ""))


def _blocks(entry: Entry) -> Iterator[str]:
    yield f"{_prose(entry.sentence)}\n{_formula(entry.tex, display=True) if entry.tex else ''}".strip()
    yield from map(_prose, entry.notes)
    yield "; ".join(f"{_formula(symbol)}: {_text(meaning)}" for symbol, meaning in entry.meanings)
    yield ", ".join(filter(None, (rf"Source: \url{{{entry.address}}}", _text(entry.remarks))))


def _prose(parts: list[Part]) -> str:
    return "".join(_formula(part["tex"]) if "tex" in part else _text(part["text"]) for part in parts).strip()


def _formula(tex: str, *, display: bool = False) -> str:
    if (harmless := harmless_tex(tex)) is None:
        return rf"\texttt{{{_text(tex)}}}"
    braced = _BARE_SCRIPT.sub(r"\1{\2}", harmless)
    return rf"\[ {braced} \]" if display else rf"\({braced}\)"


def _text(text: str) -> str:
    escaped = printable(text).translate(_ESCAPES)
    raised = _SCRIPTS.sub(_as_script, escaped)
    return _ONLY_IN_MATH.sub(lambda sign: rf"\({_unaccented(sign[0])}\)", raised)


def _unaccented(sign: str) -> str:
    return unicodedata.normalize("NFD", sign)[0] if sign.isalpha() else sign


def _as_script(run: re.Match[str]) -> str:
    command = "textsuperscript" if run[1] else "textsubscript"
    return rf"\{command}{{{unicodedata.normalize('NFKC', run[0])}}}"
