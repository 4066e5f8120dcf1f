"""TeX for MathML's layout: rows, brackets, fractions, scripts and accents."""

import re
from collections.abc import Callable
from itertools import groupby

from extraction.html.mathml import symbols, tables
from extraction.html.mathml.content import CONTENT_TAGS, presented
from extraction.html.mathml.spacing import SPACES, space, spaced_row, trimmed
from extraction.html.mathml.tokens import join, token_tex
from extraction.html.mathml.tree import GROUPS, TOKENS, Element, UnreadableMathError

_SCRIPTED = frozenset({"msub", "msup", "msubsup", "munder", "mover", "munderover", "mmultiscripts"})
_ONE_SYMBOL = re.compile(r"[^\\]|\\[A-Za-z]+|\\[A-Za-z]+\{(?:[^\\{}]|\\[A-Za-z]+)\}")
_TALL = re.compile(r"\\(?:frac|binom|begin|sum|prod|int|left)(?![A-Za-z])")
_TAKES_LIMITS = re.compile(r"\\(?:lim|liminf|limsup|max|min|sup|inf|det|gcd|Pr)|\\(?:under|over)brace\{.*")
_ARROWS = {"→": "xrightarrow", "⟶": "xrightarrow", "←": "xleftarrow", "⟵": "xleftarrow"}
_ENCLOSURES = {
    "box": "boxed", "roundedbox": "boxed", "circle": "boxed", "top": "overline", "bottom": "underline",
    "radical": "sqrt", "updiagonalstrike": "cancel", "downdiagonalstrike": "bcancel", "horizontalstrike": "cancel",
}  # fmt: skip
_ENDINGS = symbols.CLOSING | symbols.BARS


def convert(element: Element, tight: bool = False) -> str:
    """`tight` leaves out the spaces around operators, as people do in scripts."""
    if element.tag in TOKENS:
        return token_tex(element.tag, element.text, element.get("mathvariant"))
    if element.tag in GROUPS:
        return row(element.children, tight)
    if element.tag in CONTENT_TAGS:
        return convert(presented(element), tight)
    if element.tag not in _CONVERTERS:
        raise UnreadableMathError(f"the element <{element.tag}>")
    return _CONVERTERS[element.tag](element)


def table_rows(table: Element) -> tables.Rows:
    rows = (
        line.children[line.tag == "mlabeledtr" :] if line.tag in ("mtr", "mlabeledtr") else [line]
        for line in table.children
    )
    return [["" if cell.is_blank else trimmed(convert(cell)) for cell in cells] for cells in rows]


def row(children: list[Element], tight: bool = False) -> str:
    return spaced_row(_bracketed(children, [convert(child, tight) for child in children]), tight)


def _bracketed(children: list[Element], texs: list[str]) -> list[tuple[str, str]]:
    """Each child's symbol and TeX, with brackets joined to a table or grown around what is tall."""
    marks = [_operator_symbol(child) for child in children]
    shown = [index for index, tex in enumerate(texs) if tex and tex not in SPACES]
    opened: list[int] = []
    for place, index in enumerate(shown):
        mark, inner = marks[index], children[index].core
        if inner.tag == "mtable" or (inner.tag == "mfrac" and _has_no_bar(inner)):
            left = shown[place - 1] if opened and opened[-1] == shown[place - 1] else None
            right = shown[place + 1] if place + 1 < len(shown) and marks[shown[place + 1]] in _ENDINGS else None
            scripts = "" if right is None else texs[right].partition(symbols.FENCES[marks[right]])[2]
            if whole := _fenced(
                inner, *("" if side is None else symbols.FENCES[marks[side]] for side in (left, right))
            ):
                texs[index] = whole + scripts
                for side in (left, right):
                    if side is not None:
                        marks[side] = texs[side] = ""
                opened = opened[:-1] if left is not None else opened
        elif opened and (mark in symbols.CLOSING or (mark in symbols.BARS and mark == marks[opened[-1]])):
            while mark in symbols.CLOSING and len(opened) > 1 and marks[opened[-1]] in symbols.BARS:
                _as_relation(opened.pop(), marks, texs)
            start = opened.pop()
            is_bare = all(texs[side].startswith(symbols.FENCES[marks[side]]) for side in (start, index))
            if is_bare and _can_grow(children[start]) and any(map(_TALL.search, texs[start:index])):
                texs[start], texs[index] = r"\left" + texs[start], r"\right" + texs[index]
            marks[index] = ")"
        elif mark in symbols.BARS and inner.tag in _SCRIPTED:
            texs[index] = r"\Big" * any(map(_TALL.search, texs[max(index - 3, 0) : index])) + texs[index]
        elif mark in symbols.OPENING or mark in symbols.BARS:
            opened.append(index)
    for index in opened:
        if 0 < index < len(children) - 1:
            _as_relation(index, marks, texs)
    return list(zip(marks, texs, strict=True))


def _as_relation(index: int, marks: list[str], texs: list[str]) -> None:
    if marks[index] == "∣":
        texs[index] = r"\mid"


def _operator_symbol(element: Element) -> str:
    """The symbol that an element is, or that it is but for its scripts."""
    if element.tag in ("msub", "msup", "msubsup", "munder", "munderover") and element.children:
        base = element.children[0].symbol
        return base if base in symbols.LARGE_OPERATORS or (base in _ENDINGS and element.tag.startswith("ms")) else ""
    return element.text.strip() if element.tag in TOKENS else element.symbol


def _can_grow(bracket: Element) -> bool:
    core = bracket.core
    return core.tag == "mo" and (core.get("stretchy") != "false" or bool(core.get("minsize")))


def _fenced(inner: Element, opening: str, closing: str) -> str:
    if inner.tag == "mtable":
        return tables.fenced_table(inner, table_rows(inner), opening, closing) if opening or closing else ""
    return r"\binom{{{}}}{{{}}}".format(*map(convert, _arguments(inner, 2))) if opening + closing == "()" else ""


def _arguments(element: Element, count: int) -> list[Element]:
    if len(element.children) != count:
        raise UnreadableMathError(f"<{element.tag}> with {len(element.children)} parts")
    return element.children


def _has_no_bar(fraction: Element) -> bool:
    return bool(re.fullmatch(r"0*\.?0+[a-z]*", fraction.get("linethickness")))


def _fraction(element: Element) -> str:
    top, bottom = map(convert, _arguments(element, 2))
    return rf"{{{top} \atop {bottom}}}" if _has_no_bar(element) else rf"\frac{{{top}}}{{{bottom}}}"


def _root(element: Element) -> str:
    radicand, degree = _arguments(element, 2)
    return rf"\sqrt{_optional(degree)}{{{convert(radicand)}}}"


def _optional(argument: Element) -> str:
    tex = trimmed(convert(argument, tight=True))
    return f"[{{{tex}}}]" if "]" in tex else f"[{tex}]"


def _script(mark: str, element: Element | None) -> str:
    if element is None or element.is_blank:
        return ""
    if element.core.tag == "mtable" and all(len(line.children) == 1 for line in element.core.children):
        return mark + r"{\substack{" + r" \\ ".join("".join(cells) for cells in table_rows(element.core)) + "}}"
    tex = trimmed(convert(element, tight=True))
    if mark == "^" and not tex.strip("'{}"):
        return "'" * tex.count("'")
    tex = re.sub(r"^'+", lambda primes: r"\prime" * len(primes[0]) + " ", tex).removeprefix("^").strip()
    return mark + (tex if (len(tex) == 1 and tex.isascii()) or tex == r"\circ" else f"{{{tex}}}")


def _parts(element: Element) -> tuple[Element, Element | None, Element | None]:
    """The base, and what is below and above it."""
    if element.tag in ("msubsup", "munderover"):
        base, below, above = _arguments(element, 3)
        return base, below, above
    base, script = _arguments(element, 2)
    return (base, script, None) if element.tag in ("msub", "munder") else (base, None, script)


def _scripts(element: Element) -> str:
    base, below, above = _parts(element)
    tex, lower, upper = trimmed(convert(base)), _script("_", below), _script("^", above)
    ends_in_script = re.search(r"(?:[\^_](?:\\[A-Za-z]+|.)|['}])$", tex) and re.search(r"[\^_']", tex)
    is_accented = base.core.tag in ("mover", "munder") and re.match(r"\\[a-z]+\{", tex)
    if not tex or (ends_in_script and not is_accented and not tex.endswith(r"\}")):
        tex = f"{{{tex}}}"
    return tex + (upper + lower if upper.startswith("'") else lower + upper)


def _limits(element: Element) -> str:
    base, below, above = _parts(element)
    tex = trimmed(convert(base))
    if base.symbol in symbols.LARGE_OPERATORS or _TAKES_LIMITS.fullmatch(tex):
        if above is None or above.symbol not in symbols.OVER_ACCENTS:
            return tex + _script("_", below) + _script("^", above)
    elif base.symbol in _ARROWS and above and above.symbol not in symbols.OVER_ACCENTS:
        under = _optional(below) if below and not below.is_blank else ""
        return f"\\{_ARROWS[base.symbol]}{under}{{{trimmed(convert(above))}}}"
    for script, accents, command in ((below, symbols.UNDER_ACCENTS, "under"), (above, symbols.OVER_ACCENTS, "over")):
        if script is None or script.is_blank:
            continue
        if script.symbol in accents and base.symbol not in symbols.RELATIONS:
            narrow, wide = accents[script.symbol]
            is_bar = narrow == "overline" and script.core.get("stretchy") == "false"
            tex = f"\\{'bar' if is_bar else narrow if _ONE_SYMBOL.fullmatch(tex) else wide}{{{tex}}}"
        elif script.core.tag in ("munder", "mover") and _is_brace(script.core, accents):
            tex = f"\\{command}brace{{{tex}}}" + _script("_" if script is below else "^", script.core.children[1])
        else:
            tex = f"\\{command}set{{{trimmed(convert(script, tight=True))}}}{{{tex}}}"
    return tex


def _is_brace(labelled: Element, accents: dict[str, tuple[str, str]]) -> bool:
    return accents.get(_arguments(labelled, 2)[0].symbol, ("",))[0].endswith("brace")


def _multiscripts(element: Element) -> str:
    if not element.children:
        return ""
    base, *scripts = element.children
    split = next((index for index, script in enumerate(scripts) if script.tag == "mprescripts"), len(scripts))
    after, before = (
        [_script("_", below) + _script("^", above) for below, above in zip(side[::2], side[1::2], strict=False)]
        for side in (scripts[:split], scripts[split + 1 :])
    )
    tex = convert(base)
    tex = f"{{{tex}}}" if base.core.tag in _SCRIPTED or not tex else tex
    return join([*("{}" + pair for pair in before if pair), tex, "{}".join(after)])


def _fenced_list(element: Element) -> str:
    separators = "".join(element.attributes.get("separators", ",").split())
    items = [Element("mo", text=element.attributes.get("open", "("))]
    for index, child in enumerate(element.children):
        if index and separators:
            items.append(Element("mo", text=separators[min(index, len(separators)) - 1]))
        items.append(child)
    return row([*items, Element("mo", text=element.attributes.get("close", ")"))])


def _enclosed(element: Element) -> str:
    tex = row(element.children)
    for notation in element.get("notation").split() or ["longdiv"]:
        if notation == "longdiv":
            tex = rf"\overline{{){tex}}}"
        elif notation in _ENCLOSURES:
            tex = f"\\{_ENCLOSURES[notation]}{{{tex}}}"
    return tex


def lines(math: Element) -> list[str]:
    """A formula's lines, split where it breaks them itself."""
    runs = groupby(math.children, key=lambda child: child.get("linebreak") == "newline" and child.is_blank)
    return [trimmed(row(list(run))) for is_break, run in runs if not is_break]


_CONVERTERS: dict[str, Callable[[Element], str]] = {
    "mfrac": _fraction,
    "msqrt": lambda element: rf"\sqrt{{{row(element.children)}}}",
    "mroot": _root,
    "mmultiscripts": _multiscripts,
    "mfenced": _fenced_list,
    "menclose": _enclosed,
    "mspace": space,
    "mtable": lambda element: tables.bare_table(element, table_rows(element), is_whole=False),
    **dict.fromkeys(("msub", "msup", "msubsup"), _scripts),
    **dict.fromkeys(("munder", "mover", "munderover"), _limits),
    **dict.fromkeys(("mphantom", "none", "maligngroup", "malignmark", "annotation"), lambda element: ""),
}
