"""Says what is wrong with the TeX of a query, and where."""

import re
from dataclasses import dataclass

from extraction.rendering import RenderError, can_render, to_svg
from extraction.tex.vocabulary import ACCENTS, MATH_FONTS, TEXT_FONTS, commands
from search.formulas.query import ParsedQuery
from search.formulas.wildcards import preview_tex

LONGEST_QUERY = 2000
MAX_DEPTH = 50
_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|\?[A-Za-z]|\S", re.DOTALL)
_ARGUMENTS = {
    **dict.fromkeys((*ACCENTS, *MATH_FONTS, *TEXT_FONTS, r"\sqrt", "^", "_"), 1),
    **dict.fromkeys(commands("frac dfrac tfrac cfrac binom overset underset"), 2),
}
_NO_ARGUMENT = ("}", "^", "_", "&", "\\\\", r"\right")
_MOST_COMMANDS_TRIED = 40


@dataclass(frozen=True, slots=True)
class TexProblem:
    """`position` counts characters from 0."""

    message: str
    position: int


def check_query(query: ParsedQuery) -> TexProblem | None:
    """With the position in the whole query as it was typed."""
    if query.tex is None or (problem := check_tex(query.tex)) is None:
        return None
    as_typed = check_tex(query.typed) or TexProblem(problem.message, 0)
    return TexProblem(as_typed.message, query.start + as_typed.position)


def check_tex(tex: str) -> TexProblem | None:
    if len(tex) > LONGEST_QUERY:
        return TexProblem(f"A formula in a query can have {LONGEST_QUERY:,} characters at most.", LONGEST_QUERY)
    tokens = list(_TOKEN.finditer(tex))
    if problem := _unbalanced(tokens) or _missing_argument(tokens):
        return problem
    try:
        to_svg(preview_tex(tex))
    except RenderError as error:
        return _unknown_command(tokens) or _double_script(tokens) or TexProblem(str(error), 0)
    return None


def _closer(token: str) -> str:
    if token.startswith(r"\begin") and token.endswith("}"):
        return r"\end" + token[token.index("{") :]
    return {"{": "}", r"\left": r"\right"}.get(token, "")


def _unbalanced(tokens: list[re.Match[str]]) -> TexProblem | None:
    opened: list[re.Match[str]] = []
    for token in tokens:
        text = "".join(token[0].split())
        if _closer(text):
            opened.append(token)
            if len(opened) > MAX_DEPTH:
                return TexProblem(f"The formula is nested more than {MAX_DEPTH} deep.", token.start())
        elif text in ("}", r"\right") or text.startswith(r"\end{"):
            if not any(_closer(each[0]) == text for each in opened):
                return TexProblem(f"This {text} closes nothing.", token.start())
            if _closer(opened[-1][0]) != text:
                break
            opened.pop()
    if opened:
        return TexProblem(f"This {opened[-1][0]} has no {_closer(opened[-1][0])} to close it.", opened[-1].start())
    return None


def _after_argument(tokens: list[re.Match[str]], place: int) -> int | None:
    if place >= len(tokens) or tokens[place][0] in _NO_ARGUMENT:
        return None
    depth = 0
    for end in range(place, len(tokens)):
        depth += (tokens[end][0] == "{") - (tokens[end][0] == "}")
        if depth == 0:
            return end + 1
    return None


def _missing_argument(tokens: list[re.Match[str]]) -> TexProblem | None:
    for place, token in enumerate(tokens):
        following = place + 1
        for _ in range(count := _ARGUMENTS.get(token[0], 0)):
            if (end := _after_argument(tokens, following)) is None:
                needs = f"two parts, as in {token[0]}{{a}}{{b}}" if count == 2 else "something after it"
                return TexProblem(f"This {token[0]} needs {needs}.", token.start())
            following = end
    return None


def _unknown_command(tokens: list[re.Match[str]]) -> TexProblem | None:
    firsts = {token[0]: token.start() for token in reversed(tokens) if token[0].startswith("\\")}
    for command in sorted(firsts, key=firsts.__getitem__)[:_MOST_COMMANDS_TRIED]:
        if command.startswith((r"\end", r"\left", r"\right", r"\middle")) and not command.endswith("arrow"):
            continue
        uses = (
            f"x{command}{{1}}{{1}}{{1}}{_closer(command)}",
            f"x{command}(x",
            f"x{command}{{1em}}",
            rf"\sum{command}",
        )
        if not any(map(can_render, uses)):
            return TexProblem(f"{command} is not a command that Termula knows.", firsts[command])
    return None


def _double_script(tokens: list[re.Match[str]]) -> TexProblem | None:
    for place, token in enumerate(tokens):
        end = _after_argument(tokens, place + 1) if token[0] in ("^", "_") else None
        if end is not None and end < len(tokens) and tokens[end][0] == token[0]:
            return TexProblem(f"A second {token[0]} needs braces to show what it belongs to.", tokens[end].start())
    return None
