"""Office Math (ECMA-376, part 1, section 22.1) as MathML."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element as Node

from extraction.html.mathml import symbols, to_tex
from extraction.html.mathml.tree import MAX_DEPTH, Element, UnreadableMathError
from extraction.html.pieces import Found, Piece, Skipped
from extraction.office.parts import is_on, value
from extraction.office.symbol_font import from_symbol_font

_REMOVED = ("del", "movefrom")
_TOKEN = re.compile(
    r"(?P<number>[0-9]+(?:\.[0-9]+)?)|(?P<word>[A-Za-z]+)|(?P<space>\s+)|\.\.\.|.[\u0300-\u036f\u20d0-\u20e1]*"
)
_UNSEEN = re.compile("[\u200b\u2060〖〗]")  # the last two only group what is typed
_STYLES = {"p": "normal", "b": "bold", "bi": "bold-italic"}
_NUMBER = re.compile(r"[(\[]?((?:[A-Za-z]{1,3}\.?-?)?[0-9][0-9.\-–]*[a-z]?)?[)\]]?")
_LONGEST_ROW = 2000


def read_equations(node: Node) -> list[Piece]:
    """The formulas of an oMath or an oMathPara. A line that carries on the one above joins it."""
    try:
        _check_depth(node, 0)
        groups: list[list[list[Element]]] = []
        for math in node.iter("omath") if node.tag == "omathpara" else [node]:
            if row := _row(math):
                if groups and _carries_on(row):
                    groups[-1].append(row)
                else:
                    groups.append([row])
        return [_found(rows, node.tag == "omathpara") for rows in groups]
    except UnreadableMathError as error:
        return [Skipped(str(error))]


def _check_depth(node: Node, depth: int) -> None:
    if depth > MAX_DEPTH or len(node) > _LONGEST_ROW:
        raise UnreadableMathError("too many levels" if depth > MAX_DEPTH else "too many symbols")
    for child in node:
        _check_depth(child, depth + 1)


def _carries_on(row: list[Element]) -> bool:
    first = next((item.symbol for item in row if not item.is_blank), "")
    return first in symbols.RELATIONS or first in ("+", "×")


def _found(rows: list[list[Element]], display: bool) -> Found:
    tex, number = to_tex(Element("math", rows[0] if len(rows) == 1 else [_array(rows)]))
    return Found(tex, display, number, is_authored=False)


def _row(node: Node | None) -> list[Element]:
    items = [] if node is None else list(_items(node))
    # A typed space beside an operator adds nothing to the space that TeX sets there.
    return [
        item
        for index, item in enumerate(items)
        if item.get("width") != "0.2em"
        or (0 < index < len(items) - 1 and "mo" not in (items[index - 1].tag, items[index + 1].tag))
    ]


def _items(node: Node) -> Iterator[Element]:
    for child in node:
        if child.tag == "r":
            yield from _run(child)
        elif child.tag in _REMOVED or child.tag.endswith("pr"):
            continue
        elif child.tag in _STRUCTURES and child.find(f"{child.tag}pr/ctrlpr/del") is None:
            yield from _STRUCTURES[child.tag](child)
        else:  # a box, an insertion, a link, or what is left of a deleted structure
            yield from _items(child)


def _run(run: Node) -> Iterator[Element]:
    if any(child.tag in _REMOVED for child in run):
        return
    text = "".join(_characters(each) for each in run.iter())
    if run.find(".//br") is not None and not text:
        return
    if run.find("rpr/aln") is not None:
        yield Element("malignmark")
    if is_on(run, ".//nor"):
        yield Element("mtext", text=text.replace(" ", "\xa0"))
        return
    script, style = value(run, ".//scr", "roman"), value(run, ".//sty")
    variant = _STYLES.get(style, "") if script == "roman" else script
    for token in _TOKEN.finditer(_UNSEEN.sub("", text).replace("∙", "⋅")):  # Word's dot for a product
        yield from _tokens(token, variant, is_literal=is_on(run, "rpr/lit"))


def _characters(node: Node) -> str:
    if node.tag == "sym":
        return from_symbol_font(node.get("char", ""), node.get("font", ""))
    return node.text or "" if node.tag == "t" else " " * (node.tag == "tab")


def _tokens(token: re.Match[str], variant: str, *, is_literal: bool) -> list[Element]:
    text, styled = token[0], {"mathvariant": variant} if variant else {}
    if token["space"]:
        is_wide = len(text) > 2 or not set(text).isdisjoint("\u2001\u2003\u3000")
        return [Element("mspace", attributes={"width": "1em" if is_wide else "0.2em"})]
    if token["number"]:
        return [
            Element("mn", text=text, attributes=styled if variant == "double-struck" or token.string == "0" else {})
        ]
    if token["word"] and (variant == "normal" or text in symbols.FUNCTIONS - {"Pr", "lg"}):
        return [Element("mi", text=text, attributes={"mathvariant": "normal"})]
    if token["word"]:
        return [Element("mi", text=letter, attributes=styled) for letter in text]
    if text == "&" and not is_literal:
        return [Element("malignmark")]
    if unicodedata.category(text[0]) in ("Lo", "Lm") and text not in symbols.SYMBOLS:
        return [Element("mtext", text=text)]
    return [Element("mi" if text[0].isalpha() else "mo", text=text, attributes=styled)]


def _argument(node: Node, name: str) -> Element:
    return Element("mrow", _row(node.find(name)))


def _sign(text: str) -> Element:
    return Element("mo", text=text)


def _layout(tag: str, *names: str) -> Callable[[Node], list[Element]]:
    return lambda node: [Element(tag, [_argument(node, name) for name in names])]


def _scripts(tag: str, *names: str) -> Callable[[Node], list[Element]]:
    def scripted(node: Node) -> list[Element]:
        base = _row(node.find("e"))
        # A script follows the last thing in its base, unless that is drawn as a word.
        keeps_all = len(base) < 2 or base[-1].tag not in ("mi", "mn")
        head, last = ([], base) if keeps_all else (base[:-1], base[-1:])
        return [*head, Element(tag, [Element("mrow", last), *(_argument(node, name) for name in names)])]

    return scripted


def _fraction(node: Node) -> list[Element]:
    kind, parts = value(node, "fpr/type"), [_argument(node, "num"), _argument(node, "den")]
    if kind == "lin":
        top, bottom = (
            Element("mrow", [_sign("("), side, _sign(")")])
            if any(item.text in ("+", "-", "−", "±") for item in side.children[1:])
            else side
            for side in parts
        )
        return [top, _sign("/"), bottom]
    return [Element("mfrac", parts, attributes={"linethickness": "0"} if kind == "noBar" else {})]


def _radical(node: Node) -> list[Element]:
    radicand, degree = _argument(node, "e"), _argument(node, "deg")
    is_square = degree.is_blank or is_on(node, "radpr/deghide")
    return [Element("msqrt", [radicand]) if is_square else Element("mroot", [radicand, degree])]


def _operator(node: Node) -> list[Element]:
    bounds = (
        Element("none") if is_on(node, f"narypr/{name}hide") else _argument(node, name) for name in ("sub", "sup")
    )
    return [Element("msubsup", [_sign(value(node, "narypr/chr") or "∫"), *bounds]), _argument(node, "e")]


def _delimited(node: Node) -> list[Element]:
    inside: list[Element] = []
    for index, argument in enumerate(node.iterfind("e")):
        separator = value(node, "dpr/sepchr", "|")
        inside += [_sign("∣" if separator in "|│" and separator else separator)] * bool(index) + _row(argument)
    opening, closing = (
        _UNSEEN.sub("", value(node, f"dpr/{end}chr", usual)) for end, usual in (("beg", "("), ("end", ")"))
    )
    return [Element("mrow", [_sign(opening), *inside, _sign(closing)])]


def _function(node: Node) -> list[Element]:
    name = _argument(node, "fname")
    holder = name
    while holder.children and holder.children[0].children:
        holder = holder.children[0]
    letters = unicodedata.normalize("NFKC", "".join(item.text for item in holder.children))
    if letters in symbols.FUNCTIONS and not any(item.children for item in holder.children):
        holder.children = [Element("mi", text=letters)]
    return [*name.children, _sign("\u2061"), _argument(node, "e")]


def _accent(node: Node) -> list[Element]:
    mark = Element("mo", text=value(node, "accpr/chr") or "\u0302")
    base = _argument(node, "e")
    if mark.text == "\u033f":  # two bars
        return [Element("mover", [Element("mover", [base, _sign("¯")]), _sign("¯")])]
    mark.text = "¯" if mark.text == "\u0305" else mark.text
    if mark.text not in symbols.OVER_ACCENTS and unicodedata.combining(mark.text[0]):
        raise UnreadableMathError("an accent that TeX lacks")
    return [Element("mover", [base, mark])]


def _bar(node: Node) -> list[Element]:
    return [Element("mover" if value(node, "barpr/pos") == "top" else "munder", [_argument(node, "e"), _sign("‾")])]


def _group_character(node: Node) -> list[Element]:
    mark, base = _sign(value(node, "groupchrpr/chr") or "⏟"), _argument(node, "e")
    is_above = value(node, "groupchrpr/pos") == "top"
    # vertJc says which edge is on the baseline: where that is the arrow's, the rest is its label.
    if mark.text in symbols.RELATIONS and is_above != (value(node, "groupchrpr/vertjc", "top") == "bot"):
        return [Element("munder" if is_above else "mover", [mark, base])]
    return [Element("mover" if is_above else "munder", [base, mark])]


def _prescripts(node: Node) -> list[Element]:
    base, below, above = (_argument(node, name) for name in ("e", "sub", "sup"))
    return [Element("mmultiscripts", [base, Element("mprescripts"), below, above])]


def _border(node: Node) -> list[Element]:
    sides = [side for side in ("top", "bot", "left", "right") if not is_on(node, f"borderboxpr/hide{side}")]
    strikes = {"strikeh": "horizontalstrike", "strikebltr": "updiagonalstrike", "striketlbr": "downdiagonalstrike"}
    notations = [notation for name, notation in strikes.items() if is_on(node, f"borderboxpr/{name}")]
    notations += ["box"] if len(sides) == 4 else [side.replace("bot", "bottom") for side in sides]
    return [Element("menclose", _row(node.find("e")), attributes={"notation": " ".join(notations) or "none"})]


def _phantom(node: Node) -> list[Element]:
    return _row(node.find("e")) if node.find("phantpr/show") is None or is_on(node, "phantpr/show") else []


def _matrix(node: Node) -> list[Element]:
    rows = [Element("mtr", [Element("mtd", _row(cell)) for cell in row.iterfind("e")]) for row in node.iterfind("mr")]
    columns = " ".join(value(column, "mcpr/mcjc", "center") for column in node.iterfind("mpr/mcs/mc"))
    return [Element("mtable", rows, attributes={"columnalign": columns})]


def _array(lines: list[list[Element]]) -> Element:
    """Lines that are aligned at each &, and that may end in # and their number."""
    rows = []
    for line in lines:
        line, label = _without_number(line)
        cells = [Element("mtd")]
        for item in line:
            if item.tag == "malignmark":
                cells.append(Element("mtd"))
            else:
                cells[-1].children.append(item)
        rows.append((label, cells))
    is_aligned = any(len(cells) > 1 and _carries_on(cells[1].children) for _, cells in rows)
    return Element(
        "mtable",
        [Element("mlabeledtr", [Element("mtext", text=label), *cells]) if label else Element("mtr", cells)
         for label, cells in rows],
        attributes={"columnalign": "right left" if is_aligned else "left" if any(c[1:] for _, c in rows) else ""},
    )  # fmt: skip


def _without_number(line: list[Element]) -> tuple[list[Element], str]:
    place = max((index for index, item in enumerate(line) if item.text == "#"), default=None)
    if place is None or not (number := _NUMBER.fullmatch("".join(map(_text, line[place + 1 :])))):
        return line, ""
    return line[:place], number[1] or ""


def _text(element: Element) -> str:
    return "".join(element.text.split()) + "".join(map(_text, element.children))


_STRUCTURES: dict[str, Callable[[Node], list[Element]]] = {
    "acc": _accent,
    "bar": _bar,
    "borderbox": _border,
    "d": _delimited,
    "eqarr": lambda node: [_array([_row(line) for line in node.iterfind("e")])],
    "f": _fraction,
    "func": _function,
    "groupchr": _group_character,
    "limlow": _layout("munder", "e", "lim"),
    "limupp": _layout("mover", "e", "lim"),
    "m": _matrix,
    "nary": _operator,
    "phant": _phantom,
    "rad": _radical,
    "spre": _prescripts,
    "ssub": _scripts("msub", "sub"),
    "ssubsup": _scripts("msubsup", "sub", "sup"),
    "ssup": _scripts("msup", "sup"),
}
