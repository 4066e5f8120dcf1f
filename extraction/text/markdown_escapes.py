"""Undoes what authors add to TeX so that it survives Markdown."""

import html
import re
from html.entities import html5

from extraction.tex.known import STANDARD, is_known
from extraction.tex.standalone import UNSURE
from extraction.text.source import Math

_ENTITY = re.compile(r"(?<!\\)&(#[0-9]{1,6};|#x[0-9a-fA-F]{1,5};|[A-Za-z]{2,8};)")
_LABEL = re.compile(r"\(\\{1,2}#eq:[^()\n]{1,99}\)")  # bookdown's
_COMPUTED = re.compile(r"`\{?(?:r|python|julia)\}? |\{\{[<% ]")  # what a site's builder would fill in
_TEXT = r"\\(?:text[a-z]*|mbox|math(?:rm|tt|it|sf)|operatorname)\s*\{[^{}]*+\}"
_ESCAPE = re.compile(rf"{_TEXT}|\\.", re.DOTALL)
_COMMAND = re.compile(r"(\\++)([A-Za-z]*)")
_DOUBLED = re.compile(r"(?<!\\)(?:\\{4}|\\{3}(?=\s)|\\\\[,;!%#]|\\(?:left|right|[Bb]igg?[lr]?)\\\\)")
_DOUBLED_PAIR = re.compile(r"(?<!\\)\\\\\{[^\n]{0,500}?\\\\\}")
_DOUBLED_SIGN = re.compile(r"\\{4}|\\{3}(?=\s)|\\\\[{}|,;:!%#$]|\\.", re.DOTALL)
_BAR_OR_BRACKET = re.compile(r"\\.|[()\[\]{}]")


def unescaped(math: Math, *, in_table: bool = False) -> Math:
    """Unsure where the author may have meant either."""
    tex, is_sure = math.tex, not _COMPUTED.search(math.tex)
    if ";" in tex:
        tex = _ENTITY.sub(
            lambda each: html.unescape(each[0]) if each[1][0] == "#" or each[1] in html5 else each[0], tex
        )
    if "\\" in tex:
        tex = _halved(_LABEL.sub("", tex))
        if in_table and r"\|" in math.tex.replace("\\\\", ""):
            tex, are_bars_sure = _with_bars(tex)
            is_sure &= are_bars_sure
        signs = [_sign(escape) for escape in _ESCAPE.finditer(tex)]
        replacements = iter(signs)
        tex = _ESCAPE.sub(lambda escape: next(replacements) or escape[0], tex)
        is_sure &= None not in signs
    return Math(tex, math.display, math.number, math.confidence if is_sure else UNSURE)


def _halved(tex: str) -> str:
    if "\\\\" not in tex:
        return tex
    named = [(len(slashes), "\\" + name) for slashes, name in _COMMAND.findall(tex) if name]
    if named and all(count % 2 == 0 and (name == r"\begin" or is_known(name)) for count, name in named):
        is_command = any(name in STANDARD or len(name) > 3 for _, name in named)  # and not a row that starts with i
        return tex.replace("\\\\", "\\") if is_command else tex
    has_rows = r"\begin" in tex or r"\substack" in tex
    if _DOUBLED.search(tex) or _DOUBLED_PAIR.search(tex) or (not has_rows and re.search(r"\S\\\\\||^\s*\\\\\|", tex)):
        return _DOUBLED_SIGN.sub(lambda sign: "\\\\" if sign[0].count("\\") > 2 else sign[0][-2:], tex)
    return tex


def _sign(escape: re.Match[str]) -> str | None:
    """What an escape stands for, or None if that cannot be told."""
    if len(escape[0]) > 2 or escape[0][1] not in "_*[]+=<^":
        return escape[0]
    if escape[0][1] != "_":
        return escape[0][1]
    before, after = escape.string[max(escape.start() - 20, 0) : escape.start()], escape.string[escape.end() :][:20]
    if (
        not before.strip()
        or before.endswith((r"\_", "{", "(", ","))
        or not after
        or after.startswith((r"\_", "}", ")"))
    ):
        return escape[0]  # a blank to be filled in
    follows_word = re.search(r"(?<![\\A-Za-z])[A-Za-z]{3,}$", before)
    if after[0] in "{\\" or re.search(r"(?:[})\]|]|\\[A-Za-z]+)\s*$", before):
        return "_"
    if follows_word or re.match(r"[A-Za-z]{3}", after):
        return escape[0]  # a name such as n\_samples
    return None if re.match(r"[A-Za-z]{2}(?!\\?[_^])|[0-9]{2}", after) else "_"


def _with_bars(tex: str) -> tuple[str, bool]:
    """In a table, \\| is how a bar is typed. A pair of them may as well be TeX's own norm."""
    if r"\|\|" in tex:
        return tex.replace(r"\|", "|"), True
    if re.search(r"\\\|\\?_|KL", tex):
        return tex, r"\|_" not in tex or re.search(r"\\\|_\{?(?:[12pF]|\\infty)", tex) is not None
    counts, has_pair = [0], False
    for token in _BAR_OR_BRACKET.findall(tex):
        if token in ("(", "[", "{", r"\{"):
            counts.append(0)
        elif token in (")", "]", "}", r"\}") and len(counts) > 1:
            counts.pop()
        elif token == r"\|":
            counts[-1] += 1
            has_pair |= counts[-1] > 1
    return tex.replace(r"\|", "|"), not has_pair
