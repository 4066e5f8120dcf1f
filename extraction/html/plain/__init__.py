"""Formulas set in plain HTML, with italics, <sup> and <sub>.

Nothing marks where such a formula ends, so only a complete relation is taken: one that is cut short is left as prose.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.html import pieces
from extraction.html.mathml import Element, UnreadableMathError, symbols, to_tex
from extraction.html.pieces import INFERRED, REBUILT, Found, Piece, unmarked
from extraction.html.plain.atoms import SHORT_WORDS, Atom, Kind, atoms_of, to_elements

# A relation, or a script and then an operator: what any formula that is not declared as one must hold.
_RELATION = re.compile(f"[=＝≤≥≦≧≠≈≡∝≃≅≒<>→⇌⇒⇔∈⊂⊆∼]|[{pieces.SUP_END}{pieces.SUB_END}]\\s*[+−×·]")
_DECLARED = re.compile(f"{pieces.MATH}([^{pieces.MATH}{pieces.MATH_END}]*){pieces.MATH_END}")
_TYPESET = re.compile(f"[{pieces.ITALIC}{pieces.STRESS}{pieces.SUP}{pieces.SUB}{pieces.NUMERATOR}²³α-ωΓ-Ω√∑∫]")
_TRAILING_NUMBER = re.compile(r"\s[(（\[]\d+(?:[.\-]\d+)*[a-z]?[)）\]]\s*\Z")
_CONNECTIVES = (Kind.OPERATOR, Kind.RELATION)
_SENTENCE_WORDS = SHORT_WORDS - {"of", "per", "in", "a"} | {"where", "when", "then", "with", "since", "thus", "hence"}
_MOST_WORDS = 8
_LONGEST_TEXT = 5000


def split_plain(text: str, *, is_line: bool) -> Iterator[Piece]:
    """Marked text as prose and formulas. `is_line` says that the text is a whole paragraph."""
    if pieces.MATH not in text and not (
        _RELATION.search(text) and (_TYPESET.search(text) or (is_line and len(text) < 80))
    ):
        yield text
        return
    position = 0
    for start, end, atoms, confidence in _candidates(text, is_line):
        try:
            tex, _ = to_tex(Element("math", to_elements(atoms, _has_italics(atoms))))
        except UnreadableMathError:
            continue
        marks = "".join(pieces.MARK.findall(text[start:end])).replace(pieces.BREAK, "").replace(pieces.DENOMINATOR, "")
        yield from (text[position:start], Found(tex, confidence=confidence, is_authored=False), marks)
        position = end
    yield text[position:]


def _candidates(text: str, is_line: bool) -> Iterator[tuple[int, int, list[Atom], float]]:
    position = 0
    for declared in (*_DECLARED.finditer(text), None):
        end = declared.start() if declared else len(text)
        number = _TRAILING_NUMBER.search(text, max(position, end - 20), end) if not declared else None
        stretch = text[position : number.start() if number else end]
        if _RELATION.search(stretch) and len(stretch) < _LONGEST_TEXT:
            is_whole = is_line and not position and not declared
            for run in _relations(atoms_of(stretch, position), is_whole, is_typeset=bool(_TYPESET.search(stretch))):
                yield run[0].start, run[-1].end, run, INFERRED
        if declared:
            atoms = atoms_of(declared[1]) if len(declared[1]) < _LONGEST_TEXT else []
            if atoms and not re.search(r"[\\$]", declared[1]) and unmarked(declared[1]).strip():
                yield declared.start(), declared.end(), atoms, REBUILT
            position = declared.end()


def _has_italics(atoms: list[Atom]) -> bool:
    """Whether letters without italics are meant to be upright, as are those of a chemical equation."""
    return any(atom.italic or atom.text in ("→", "⇌") or any(map(_has_italics, atom.groups.values())) for atom in atoms)


def _relations(atoms: list[Atom], is_line: bool, *, is_typeset: bool) -> Iterator[list[Atom]]:
    _mark_products(atoms)
    line = _trimmed(atoms)
    words = [atom.text for atom in line if atom.kind in (Kind.WORD, Kind.BREAK)]
    if is_line and words and is_typeset and _names_quantities(line, words) and _is_complete(line):
        yield line
        return
    for first, last in _runs(atoms):
        run = _trimmed(atoms[first:last])
        is_alone = is_line and len(run) == len(line)
        if not _is_complete(run) or not (_has_variable(run) or (is_alone and _has_arithmetic(run))):
            continue
        before = atoms[first - 1] if first and run[0] is atoms[first] else None
        after = atoms[last] if last < len(atoms) and run[-1] is atoms[last - 1] else None
        is_cut = (before and _touches(before, run[0], before)) or (after and _touches(run[-1], after, after))
        if not is_cut:
            yield run


def _touches(left: Atom, right: Atom, outsider: Atom) -> bool:
    """Whether the formula may run on into what stands beside it."""
    if right.kind is Kind.OPERATOR and (left.kind is not Kind.WORD or not right.after_space):
        return left.kind not in (Kind.STOP, Kind.OPEN, Kind.BREAK)
    is_word = outsider.kind is Kind.WORD and outsider.text.isascii() and outsider.text not in '"?'
    return not right.after_space and (
        is_word or (outsider is right and right.kind is Kind.OPEN) or (outsider is left and left.kind is Kind.CLOSE)
    )


def _mark_products(atoms: list[Atom]) -> None:
    """A short word beside an operator is a product of letters, as in y = ax + b; one before a bracket is a function."""
    for left, right in pairwise(atoms):
        for word, other in ((left, right), (right, left)):
            is_short = word.kind is Kind.WORD and word.text.isascii() and word.text.isalpha() and len(word.text) <= 3
            is_close = other.kind in _CONNECTIVES and other.text not in "-–" and word.text.lower() not in SHORT_WORDS
            if is_short and (
                is_close or (other.kind is Kind.VARIABLE and not right.after_space and len(word.text) < 3)
            ):
                word.kind = Kind.LETTER if len(word.text) < 3 or not word.text.islower() or other is left else word.kind
        if left.kind is Kind.WORD and left.text.isalpha() and left.text.isascii() and right.text == "(":
            left.kind = Kind.WORD if right.after_space else Kind.FUNCTION


def _runs(atoms: list[Atom]) -> Iterator[tuple[int, int]]:
    """The stretches between words, cut also at the sentence's own stops and brackets."""
    cuts = {index for index, atom in enumerate(atoms) if atom.kind in (Kind.WORD, Kind.BREAK)}
    opened: list[int] = []
    stops: list[int] = []
    for index, atom in enumerate(atoms):
        if index in cuts:
            cuts.update(opened, stops)
            opened, stops = [], []
        elif atom.kind is Kind.OPEN:
            opened.append(index)
        elif atom.kind is Kind.CLOSE and opened:
            start = opened.pop()
            stops = [stop for stop in stops if stop < start]
        elif atom.kind is Kind.CLOSE:
            cuts.add(index)
        elif atom.kind is Kind.STOP and not _continues_list(atoms, index):
            stops.append(index)
    bounds = [-1, *sorted(cuts.union(opened, stops)), len(atoms)]
    return ((left + 1, right) for left, right in pairwise(bounds) if right - left > 3)


def _continues_list(atoms: list[Atom], index: int) -> bool:
    """The commas of "n = 1, 2, 3" and the colon of ":=" belong to the formula."""
    following, beyond = [*atoms[index + 1 : index + 3], None, None][:2]
    if following is None:
        return False
    if atoms[index].text != ",":
        return not following.after_space and following.kind is not Kind.WORD
    previous = atoms[index - 1]
    is_item = previous.kind is following.kind is Kind.NUMBER or not {"…", "..."}.isdisjoint(
        (previous.text, following.text)
    )
    return is_item and (beyond is None or beyond.kind in (Kind.STOP, Kind.WORD))


def _trimmed(run: list[Atom]) -> list[Atom]:
    """Without closing punctuation, or an article that happens to stand at an end."""
    while run and run[-1].text in (".", ",", ";", ":", "。", "、", "，", "．"):
        run = run[:-1]
    if len(run) > 1 and _is_article(run[0]) and run[1].after_space and run[1].kind not in _CONNECTIVES:
        run = run[1:]
    if len(run) > 1 and _is_article(run[-1]) and run[-1].after_space and run[-2].kind not in _CONNECTIVES:
        run = run[:-1]
    return run


def _is_article(atom: Atom) -> bool:
    return atom.kind is Kind.LETTER and atom.text in ("a", "A", "I") and not atom.groups


def _is_complete(run: list[Atom]) -> bool:
    is_expression = any(atom.italic for atom in run) and any(
        left.groups and right.text in "+−×·" for left, right in pairwise(run)
    )
    if len(run) < 3 or not (is_expression or any(atom.kind is Kind.RELATION for atom in run)):
        return False
    is_signed = run[0].text in ("-", "−") and not run[1].after_space
    starts_well = run[0].kind not in _CONNECTIVES or is_signed or run[0].text in (*symbols.LARGE_OPERATORS, "√")
    ends_well = run[-1].kind not in (*_CONNECTIVES, Kind.FUNCTION)
    is_balanced = sum((atom.kind is Kind.OPEN) - (atom.kind is Kind.CLOSE) for atom in run) == 0
    has_gap = any(left.kind in _CONNECTIVES and right.kind is Kind.RELATION for left, right in pairwise(run))
    return starts_well and ends_well and is_balanced and not has_gap


def _has_variable(run: list[Atom]) -> bool:
    return any(atom.kind is Kind.VARIABLE or atom.groups for atom in run)


def _has_arithmetic(run: list[Atom]) -> bool:
    kinds = {atom.kind for atom in run}
    return {Kind.LETTER, Kind.OPERATOR} <= kinds and any(atom.text == "=" for atom in run)


def _names_quantities(line: list[Atom], words: list[str]) -> bool:
    """Whether the words of a line are names within one formula, as in "density = m / volume", and no sentence."""
    is_sentence = any(word.lower() in _SENTENCE_WORDS or not (word.isascii() and word.isalpha()) for word in words)
    is_label = any(atom.kind is Kind.STOP or (atom.text == "-" and not atom.after_space) for atom in line)
    is_operand = all(
        Kind.VARIABLE not in (left.kind, right.kind) or not right.after_space
        for left, right in pairwise(line)
        if Kind.WORD in (left.kind, right.kind)
    )
    # In "peak = 3 mean = 1" a word starts a second statement.
    is_label |= any(
        first.kind is Kind.NUMBER and second.kind is Kind.WORD and third.kind is Kind.RELATION and second.text.istitle()
        for first, second, third in zip(line, line[1:], line[2:], strict=False)
    )
    return len(words) <= _MOST_WORDS and is_operand and not is_sentence and not is_label and _has_variable(line)
