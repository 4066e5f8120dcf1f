"""Proofreads a formula: its TeX is typeset afresh, and must put the page's glyphs where the page has them.

The layout stages accept anything that could be a script or a fraction. This asks the opposite question, with a
typesetter's tolerances: given this TeX, would each symbol stand there, on that baseline and in that size?
"""

import json
import re
from collections.abc import Sequence
from enum import auto
from functools import lru_cache
from typing import Any, NamedTuple

import mathra

from extraction.choices import Choice
from extraction.pdf.model import Node, Role

_LONGEST_TEX = 20_000  # characters
_OFF_BASELINE = 0.11  # em
_OFF_BASELINE_IN_CJK = 0.22  # em
_STEP_BACK = 0.2  # em
_SAME_SIZE = 0.78  # share of the larger of two letters on one baseline
_LARGEST_SCRIPT = 0.93  # share of its base's size
_SMALLEST_TYPE = 8.5  # points; up to this size a font may have no smaller one for its scripts
_ROWS_BACK = 60  # baselines among which the row above is looked for
_FAR = 99  # em, as good as any distance

# TeX with none of these is one baseline of symbols from our own table, and needs no typesetter to say so.
_STRUCTURED = re.compile(r"[{}_^'&]|\\left")
# What the typesetter makes of the symbols that TeX writes as several.
_SPELLED_OUT = {"≝": "=def", "ο": "o"}
_OFF_THE_LINE = frozenset("⋮⋱′≝")


class _Place(Choice):
    """How a baseline stands to the one that it hangs on."""

    SUBSCRIPT = auto()
    SUPERSCRIPT = auto()
    UNDER = auto()  # a limit, a label, or the script of something tall
    OVER = auto()
    NUMERATOR = auto()
    DENOMINATOR = auto()
    ROW = auto()  # of a table
    INDEX = auto()  # of a root


# The least and the most by which each is lower than its parent, in em of the parent.
_DROPS = {
    _Place.SUBSCRIPT: (0.04, 0.62),
    _Place.SUPERSCRIPT: (-0.95, -0.1),
    _Place.UNDER: (0.04, _FAR),
    _Place.OVER: (-_FAR, -0.1),
    _Place.NUMERATOR: (-_FAR, -0.2),
    _Place.DENOMINATOR: (0.1, _FAR),
    _Place.ROW: (-_FAR, _FAR),
    _Place.INDEX: (-_FAR, 0),
}
_SIDE_SCRIPTS = (_Place.SUBSCRIPT, _Place.SUPERSCRIPT)
_BESIDE = {"sub": _Place.SUBSCRIPT, "sup": _Place.SUPERSCRIPT}
_TALL_MARKS = frozenset(")]}|‖∣⟩⌋⌉")


class _Baseline(NamedTuple):
    parent: int
    place: _Place


class _Proof(NamedTuple):
    symbols: list[tuple[str, int]]  # in the order of writing, each with the index of its baseline
    baselines: list[_Baseline]  # parents first


class _NotTypesetError(Exception):
    """The TeX has something that the typesetter does not know."""


def agrees_with_page(tex: str, glyphs: Sequence[Node]) -> bool:
    """`glyphs` are those that the TeX was written from, in that order."""
    if not _STRUCTURED.search(tex):
        return _is_straight([glyph for glyph in glyphs if not glyph.centred and glyph.text not in _OFF_THE_LINE])
    proof = _typeset(tex)
    lines = proof and _on_baselines(proof, glyphs)
    if proof is None or lines is None or not all(map(_is_straight, lines)):
        return False
    leaders = list(map(_leader, lines))
    return all(_is_placed(proof.baselines, leaders, index) for index in range(1, len(lines)))


def _leader(line: list[Node]) -> Node | None:
    for glyph in line:
        if glyph.text.isalnum():
            return glyph
    return line[0] if line else None


def _on_baselines(proof: _Proof, glyphs: Sequence[Node]) -> list[list[Node]] | None:
    """The glyphs of each baseline, or None unless the letters and digits are the same, one for one.

    Other symbols are paired where they can be, since TeX and the page cut dots, primes and fences differently.
    """
    shown = [(character, glyph) for glyph in glyphs for character in _SPELLED_OUT.get(glyph.text, glyph.text)]
    lines: list[list[Node]] = [[] for _ in proof.baselines]
    at, end = 0, len(shown)
    for symbol, baseline in proof.symbols:
        if symbol.isalnum():
            while at < end and not shown[at][0].isalnum():
                at += 1
            if at == end or shown[at][0] != symbol:
                return None
        elif at == end or shown[at][0] != symbol:
            continue
        glyph = shown[at][1]
        if not glyph.centred and glyph.text not in _OFF_THE_LINE:
            lines[baseline].append(glyph)
        at += 1
    return None if any(character.isalnum() for character, _ in shown[at:]) else lines


def _is_straight(line: list[Node]) -> bool:
    """Whether glyphs run from left to right on one baseline, with their letters in one size."""
    last = letter = None
    for glyph in line:
        if last and glyph.left < last.left - _STEP_BACK * glyph.size:
            return False
        if last and glyph.y != last.y:
            slack = _OFF_BASELINE_IN_CJK if Role.CJK in (glyph.role, last.role) else _OFF_BASELINE
            if abs(glyph.y - last.y) > slack * max(glyph.size, last.size):
                return False
        if glyph.role is Role.LETTER or glyph.role is Role.DIGIT:
            if letter and not _SAME_SIZE < glyph.size / letter.size < 1 / _SAME_SIZE:
                return False
            letter = glyph
        last = glyph
    return True


def _is_placed(baselines: list[_Baseline], leaders: list[Node | None], index: int) -> bool:
    """Whether a baseline is as high, and its type as small, as its place calls for."""
    own = leaders[index]
    parent, place = baselines[index]
    base = leaders[parent]
    if own is None:
        return True
    if place is _Place.ROW:
        rows = (
            leaders[at]
            for at in range(index - 1, max(parent, index - _ROWS_BACK), -1)
            if baselines[at] == baselines[index]
        )
        above = next(filter(None, rows), own)
        return _SAME_SIZE < own.size / above.size < 1 / _SAME_SIZE
    if base:
        least, most = _DROPS[place]
        if not least < (own.y - base.y) / base.size < most:
            return False
    while base is None and parent and place not in _SIDE_SCRIPTS:  # as in a power that is only a fraction
        parent, place = baselines[parent]
        base = leaders[parent]
    if base is None or place not in _SIDE_SCRIPTS:
        return True
    return own.size < _LARGEST_SCRIPT * base.size or base.size < _SMALLEST_TYPE or parent > 0


@lru_cache(maxsize=2048)
def _typeset(tex: str) -> _Proof | None:
    proof = _Proof([], [_Baseline(0, _Place.ROW)])
    if len(tex) > _LONGEST_TEX:
        return None
    try:
        _set(json.loads(mathra.tex_to_tree(tex)), 0, proof)
    except (ValueError, _NotTypesetError):
        return None
    return proof


def _set(tree: dict[str, Any], baseline: int, proof: _Proof) -> None:
    kind = tree["type"]
    if text := tree.get("name") or tree.get("symbol") or tree.get("value"):
        for character in text:
            proof.symbols.append((character, baseline))
        if kind != "arrow":
            return
    if kind == "colored":  # which is how an unknown command is shown
        raise _NotTypesetError
    base = tree.get("base") or tree.get("radicand")
    for child in (base,) if base else tree.get("children") or tree.get("parts") or ():
        _set(child, baseline, proof)
    for place, children in _hanging(tree) if kind != "row" else ():
        proof.baselines.append(_Baseline(baseline, place))
        own = len(proof.baselines) - 1
        for child in children:
            _set(child, own, proof)


def _hanging(tree: dict[str, Any]) -> list[tuple[_Place, list[dict[str, Any]]]]:
    """The parts of a tree that have baselines of their own."""
    match tree["type"]:
        case "table":
            return [(_Place.ROW, cells) for cells in tree["rows"]]
        case "scripts":
            base = tree["base"]
            is_low = base["type"] in ("identifier", "number", "accent", "text") or (
                base["type"] == "operator" and base["symbol"] not in _TALL_MARKS
            )
            places = _BESIDE if is_low else {"sub": _Place.UNDER, "sup": _Place.OVER}
        case "fraction":
            places = {"num": _Place.NUMERATOR, "den": _Place.DENOMINATOR}
        case "stacked" | "arrow":
            places = {"below": _Place.UNDER, "above": _Place.OVER}
        case "brace":
            places = {"label": _Place.OVER if tree["above"] else _Place.UNDER}
        case _:
            places = {"index": _Place.INDEX}
    return [(place, [tree[key]]) for key, place in places.items() if key in tree]
