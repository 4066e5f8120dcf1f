"""Commands of common LaTeX packages and of MathJax, in terms of what KaTeX knows."""

import re

from extraction.tex.chemistry import CHEMISTRY
from extraction.tex.displays import DISPLAYS
from extraction.tex.expansions import Expansion, Final, Macro
from extraction.tex.physics import PHYSICS
from extraction.tex.tokens import Cursor, tokenize
from extraction.tex.units import UNITS
from extraction.tex.vocabulary import commands

# Names, then what stands for them. The highest #n is the number of arguments.
_PLAIN = {
    "bm pmb symbf symbfit mathbfit mathbold": r"\boldsymbol{#1}",
    "mathds mathbbm mathbbmss symbb Bbb": r"\mathbb{#1}",
    "mathbfcal": r"\boldsymbol{\mathcal{#1}}",
    "mathup symup": r"\mathrm{#1}",
    "mathpzc symcal EuScript": r"\mathcal{#1}",
    "mbox hbox textsc textnormal textup textmd": r"\text{#1}",
    "emph textsl": r"\textit{#1}",
    "lefteqn shoveleft shoveright centerline mathlarger mathsmaller vcenter": "{#1}",
    "nicefrac sfrac": "{}^{#1}/_{#2}",
    "cancelto": r"\overset{#1}{\cancel{#2}}",
    "prescript": "{}^{#1}_{#2}{#3}",
    "sideset": "{}#1{#3}#2",
    "accentset": r"\overset{#1}{#2}",
    "slashed": r"\not{#1}",
    "overbar widebar": r"\overline{#1}",
    "uline": r"\underline{#1}",
    "intertext shortintertext": r"&\text{#1}\\",
    "href class cssId style htmlClass htmlId htmlStyle htmlData hyperlink knowl enclose": "{#2}",
    "mathtip texttip texorpdfstring": "{#1}#2#",
    "mathchoice": "{#1}#4#",
    "multicolumn multirow": "{#3}",
    "definecolor": "#3#",
    "setlength addtolength setcounter addtocounter": "#2#",
    "require label slabel IEEElabel index noalign cline hhline footnote leftroot uproot stepcounter usepackage": "#1#",
    "nonumber notag qedhere displaybreak allowbreak nobreak protect relax xspace hfill hfil centering noindent "
    "ignorespaces unskip unboldmath mathstrut strut smallskip medskip bigskip par pause expandafter "
    "allowdisplaybreaks makeatletter makeatother nolinebreak begingroup endgroup": "",
    "toprule midrule bottomrule": r"\hline",
    "cr crcr newline tabularnewline": r"\\",
    "amp": "&",
    "sp": "^",
    "sb": "_",
    "mathsection": r"\S",
    "mapsfrom": "↤",
    "bordermatrix": r"\begin{matrix}#1\end{matrix}",
    "fbox": r"\boxed{\text{#1}}",
    "tensor": "{#1}#2",
    "* -": "",
    "hdots": r"\dots",
    "iddots adots": "⋰",
    "coloneq defeq": ":=",
    "eqdef": r"\overset{\text{def}}{=}",
    "bigtimes": r"\mathop{\times}",
    "iiiint": r"\int\!\!\!\iiint",
    "idotsint": r"\int\cdots\int",
    "degree": r"^\circ",
    "celsius": r"{}^\circ\mathrm{C}",
    "ohm": r"\Omega",
    "micro": r"\mu",
    "textbackslash": r"\backslash",
    "qed": r"\square",
    "mit": r"\it",
    "matrix": r"\begin{matrix}#1\end{matrix}",
    "pmatrix": r"\begin{pmatrix}#1\end{pmatrix}",
    "cases": r"\begin{cases}#1\end{cases}",
    "eqalign": r"\begin{aligned}#1\end{aligned}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    "begin{psmallmatrix}": r"\left(\begin{smallmatrix}",
    "end{psmallmatrix}": r"\end{smallmatrix}\right)",
    "begin{bsmallmatrix}": r"\left[\begin{smallmatrix}",
    "end{bsmallmatrix}": r"\end{smallmatrix}\right]",
    "begin{tabular}": r"\begin{array}",
    "end{tabular}": r"\end{array}",
    "begin{subeqnarray} begin{subeqnarray*}": r"\begin{eqnarray}",
    "end{subeqnarray} end{subeqnarray*}": r"\end{eqnarray}",
    "begin{xxalignat}": r"\begin{alignat}",
    "end{xxalignat}": r"\end{alignat}",
    "IEEEeqnarraymulticol": "{#3}",
    "condition": r",\quad\text{#1}",
    "hiderel": "#1",
    "Aboxed": "#1",
    "MoveEqLeft": "&",
}
_OPERATORS = "sgn sign diag rank tr Tr trace erf erfc sech csch arcsec arccsc arccot arsinh arcosh artanh lcm Res coker"
_IEEE_NUMBERING = commands("IEEEnonumber IEEEyesnumber IEEEyessubnumber IEEEnosubnumber IEEEeqnarraynumspace IEEEstrut")
_MAX_COLUMNS = 50
_UPRIGHT_GREEK = "alpha beta gamma delta epsilon theta lambda mu nu pi rho sigma tau phi chi psi omega"


def template(body: str) -> Macro:
    """A macro from its body alone. "#n#" takes an argument and shows nothing of it."""
    arguments = max(map(int, re.findall(r"#(\d)", body)), default=0)
    return Macro.of(tokenize(re.sub(r"#\d#", "", body), spaces=True), arguments)


def templates(bodies: dict[str, str]) -> dict[str, Expansion]:
    """A macro for each of the names that a key lists."""
    return {"\\" + name: template(body) for names, body in bodies.items() for name in names.split()}


def without_options(body: str) -> Expansion:
    macro = template(body)

    def expansion(cursor: Cursor) -> list[str]:
        cursor.accept("*")
        while body and cursor.optional() is not None:
            pass
        return macro(cursor)

    return expansion


def _root(cursor: Cursor) -> list[str]:
    return [r"\sqrt", "[", *cursor.until(r"\of"), "]"]


def _buildrel(cursor: Cursor) -> list[str]:
    return [r"\overset", "{", *cursor.until(r"\over"), "}"]


def _hspace(cursor: Cursor) -> list[str]:
    cursor.accept("*")
    length = cursor.argument()
    is_plain = re.fullmatch(r"[-+ .\d]+(pt|em|ex|mm|cm|in|mu) *", "".join(length))
    return [Final(r"\hspace"), "{", *length, "}"] if is_plain else [r"\quad"]


def _reference(cursor: Cursor) -> list[str]:
    """A label's name stands for its number, which a formula alone cannot know."""
    name = (token if token.isalnum() or token in ".:" else "-" for token in cursor.argument())
    return [r"\text", "{", *name, "}"]


def _array(cursor: Cursor) -> list[str]:
    """An array whose columns are only l, c, r and rules."""
    cursor.optional()
    written, columns = Cursor(cursor.argument()), []
    while token := written.take():
        if token == "*":
            count = written.word()
            repeated = [column for column in written.argument() if column in "lcr|"][:_MAX_COLUMNS]
            columns += repeated * min(int(count) if re.fullmatch("[0-9]{1,2}", count) else 1, _MAX_COLUMNS)
        elif token in "@!<>pmb":
            written.argument()
            columns += ["l"] if token.isalpha() else []
        elif token in ":|" or token.isalpha():
            columns.append(token if token in "lr" else "c" if token.isalpha() else "|")
    return [Final(r"\begin"), "{", *"array", "}", "{", *(columns or "c"), "}"]


def _unicode(cursor: Cursor) -> list[str]:
    cursor.optional()
    number = re.fullmatch(r"0?x([0-9a-fA-F]{1,5})|([0-9]{1,6})", cursor.word())
    character = chr(int(number[1], 16) if number[1] else int(number[2])) if number else ""
    return [character] if character > "~" and character.isprintable() else []


PACKAGES: dict[str, Expansion] = {
    **templates(_PLAIN),
    **{"\\" + name: template(rf"\operatorname{{{name}}}") for name in _OPERATORS.split()},
    **{r"\up" + name: template("\\" + name) for name in _UPRIGHT_GREEK.split()},
    **CHEMISTRY,
    **DISPLAYS,
    **PHYSICS,
    **UNITS,
    **dict.fromkeys(_IEEE_NUMBERING, without_options("")),
    r"\vspace": without_options("#1#"),
    r"\bbox": without_options("{#1}"),
    r"\makebox": without_options(r"\text{#1}"),
    r"\parbox": without_options(r"\text{#2}"),
    r"\scalebox": without_options(r"\text{#2}"),
    r"\cite": without_options("#1#"),
    r"\begin{array}": _array,
    **dict.fromkeys((r"\ref", r"\cref", r"\Cref", r"\autoref", r"\pageref"), _reference),
    r"\eqref": template(r"(\ref{#1})"),
    r"\root": _root,
    r"\buildrel": _buildrel,
    r"\hspace": _hspace,
    r"\mspace": template(r"\mkern#1 "),
    r"\unicode": _unicode,
    r"\framebox": without_options(r"\fbox{#1}"),
}
