"""The ways in which English prose says what a symbol is."""

import re
from collections.abc import Iterator

from search.formulas.meanings.english_phrases import named_quantity, phrase_after, phrase_before
from search.formulas.meanings.passage import DISPLAY, EXPRESSION, SYMBOL, Passage, Statement

_SUBJECTS = re.compile(rf"{SYMBOL}(?:(?: ?, (?:and )?| and ){SYMBOL})*")
_ADVERB = r"(?:(?:just|simply|now|again|here|then|respectively|often|usually|sometimes|also),? )?"
_NAMES = r"(?:denotes?|represents?|stands? for|refers? to|designates?|denoting|representing)"
_ASIDE = r"(?: \([^()]{1,40}\))?"
_CALLED = r"(?:called|known as|termed|referred to as)"
_VERB = re.compile(
    rf"{_ASIDE},? {_ADVERB}(?:(?:(?P<naming>{_NAMES}|(?:is|are) {_ADVERB}{_CALLED})|is|are|(?P<bare>be|being|=)),? )?"
    + _ADVERB
)
_CLAUSE_START = re.compile(
    rf"(?:\A|\n|[.;:,(•{DISPLAY}] ?|\b(?:where|here|and|while|with|let|letting|which|suppose|assume|"
    r"(?:recall|note|suppose|assume|remember) that|(?P<condition>if)) )"
    r"(?:(?:the|each) (?:[a-z]+ )?(?:symbol|letter|quantity|term|constant|parameter|variable|function|factor|number|"
    r"matrix|vector|coefficient|value)s? )?\Z",
    re.I,
)
_DEFINING = re.compile(r"\b(?:where|here|let|with)\b", re.I)
_DENOTE_BY = re.compile(r"\b(?:denote by|write|use) \Z", re.I)
_AFTER_DENOTE_BY = re.compile(r" (?:for |to denote |to represent |(?=the ))")
_LIST_START = re.compile(r"(?:\A|\n)(?:[-•*] )?\Z|[Ww]here:? \Z")
_LIST_MARK = re.compile(r" ?[:–—=] | - ")
_SEPARATOR = re.compile(r",? and |, ")
_RESPECTIVELY = re.compile(r",? ?\(?respectively")
_ENDS_MENTION = re.compile(rf"[ ,.;:)\n](?![-+=<>×/*·≤≥] |{SYMBOL}|{EXPRESSION}|(?:axis|direction|times|th)\b)|\Z")
_SUBJECT = re.compile(r"(?:\A|, |\b(?:where|and|[Tt]hen|that) )(?=[Tt]he )")
_INTRODUCES = re.compile(
    r",? (?:is|are|can be) (?:(?:then|now|thus|therefore|simply) )?"
    r"(?:(?:given|defined|calculated|computed|expressed|written) (?:by|as)(?: follows)?)?:?\s*\Z"
)
_LOOK_BACK = 60


def statements(passage: Passage, wanted: set[int]) -> Iterator[Statement]:
    """Of the symbols at the `wanted` positions, and any that are listed with them."""
    text = passage.text
    if passage.defines_a_symbol and (name := _introduced(passage)):
        yield Statement(passage.centre, name, is_explicit=False)
    for subjects in _SUBJECTS.finditer(text):
        marks = [position for position in range(*subjects.span()) if text[position] == SYMBOL]
        if wanted.isdisjoint(marks):
            continue
        # In "the mass of x, y is the ...", the list that the pattern saw is the end of one clause and the next.
        for first in dict.fromkeys((0, len(marks) - 1)):
            if found := list(_predicated(passage, marks[first:])):
                yield from found
                break
        if _ENDS_MENTION.match(text, marks[0] + 1) and (phrase := phrase_before(passage, marks[0])):
            listed = _symbols(passage, marks)
            for position, index in (
                listed if phrase.endswith("s") and not phrase.endswith(("ss", "us", "is")) else listed[:1]
            ):
                yield Statement(position, phrase, index, is_explicit=False)


def _introduced(passage: Passage) -> str | None:
    """The subject of "The kinetic energy is given by", before a display."""
    start = passage.sentence_start(max(passage.centre - 2, 0))
    sentence = passage.text[start : passage.centre]
    if verb := _INTRODUCES.search(sentence):
        for subject in _SUBJECT.finditer(sentence, 0, verb.start()):
            if name := named_quantity(passage, start + subject.end(), start + verb.start()):
                return name
    return None


def _symbols(passage: Passage, marks: list[int]) -> list[tuple[int, int]]:
    return [(mark, index) for mark in marks for index in range(len(passage.symbols_at(mark)))]


def _predicated(passage: Passage, marks: list[int]) -> Iterator[Statement]:
    """What is said after the symbols: "m is the mass", "a and b are the width and height"."""
    symbols = _symbols(passage, marks)
    opening = _predicate_start(passage, marks[0], marks[-1] + 1, is_plural=len(symbols) > 1)
    if not opening:
        return
    start, needs_article = opening
    if len(symbols) == 1:
        if phrase := phrase_after(passage, start, needs_article=needs_article):
            yield Statement(marks[0], phrase.text)
        return
    for (position, index), text in zip(symbols, _phrases_in_turn(passage, start, len(symbols)), strict=False):
        yield Statement(position, text, index)


def _predicate_start(passage: Passage, start: int, end: int, *, is_plural: bool) -> tuple[int, bool] | None:
    """Where the phrase would start, and whether only an article could show that it is a noun phrase."""
    text, back = passage.text, max(start - _LOOK_BACK, 0)
    before = text[back:start]
    if (mark := _LIST_MARK.match(text, end)) and _LIST_START.search(before):
        return mark.end(), False
    if (link := _AFTER_DENOTE_BY.match(text, end)) and _DENOTE_BY.search(before):
        return link.end(), True
    verb = _VERB.match(text, end)
    if not (
        verb and (verb[0].strip(" ,") or text.startswith(" the ", end)) and (clause := _CLAUSE_START.search(before))
    ):
        return None
    sentence = passage.sentence_start(start)
    if clause["condition"] and not (start < passage.centre and passage.sentence_start(passage.centre) <= start):
        return None
    words = verb[0].replace(",", " ").split()
    is_defining = bool(_DEFINING.search(text, sentence, start))
    if verb["naming"]:
        return verb.end(), False
    if ("is" in words and not is_plural) or ("are" in words and (is_plural or is_defining)):
        return verb.end(), True
    # After "x and y, z", what is left of a list has no verb of its own.
    if verb["bare"] == "be" and before.endswith((f"{SYMBOL}, ", f"{EXPRESSION}, ")):
        return None
    if verb["bare"] or (not words and not is_plural and text.startswith(" the ", end)):
        return (verb.end(), True) if is_defining else None
    return None


def _phrases_in_turn(passage: Passage, start: int, count: int) -> list[str]:
    """One phrase for each of `count` symbols, or none."""
    phrases: list[str] = []
    position = start
    while phrase := phrase_after(passage, position, needs_article=False, in_list=True):
        phrases.append(phrase.text)
        position = phrase.end
        separator = _SEPARATOR.match(passage.text, position)
        if len(phrases) == count or not separator:
            break
        position = separator.end()
    if len(phrases) == count and passage.text.startswith("the ", start):
        # In "the real and imaginary parts", the first phrase lacks the noun that it shares with the last.
        shares_noun = len(phrases[0].split()) < len(phrases[-1].partition(" of ")[0].split())
        repeats_article = passage.text.count("the ", start, position) >= count and " of " not in phrases[-1]
        return phrases if repeats_article or not shares_noun else []
    shared = phrase_after(passage, start, needs_article=False)
    if shared and " and " not in shared.text and shared.text.partition(" of ")[0].endswith("s"):
        return [] if len(phrases) > 1 or _RESPECTIVELY.match(passage.text, shared.end) else [shared.text] * count
    return []
