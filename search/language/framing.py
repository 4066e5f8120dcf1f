"""The words that people put around a term, as in "what is the formula for variance"."""

import re
from collections.abc import Iterable

from extraction.builder import clean_text
from search.language.terms import Term

# Not "equation of", which begins the equation of state.
_OPENING = re.compile(
    r"(?:(?:what(?:'s|’s| is| are)|define|how (?:to|do (?:i|you)) (?:calculate|compute|find)"
    r"|(?:the )?(?:(?:formula[es]?|definition) (?:for|of)|equations? for)) (?:(?:the|an?) (?=\w{3}))?)+",
    re.IGNORECASE,
)
_CLOSING = re.compile(r" ?(?:とは(?:何|なに)?(?:ですか|か)?|って(?:何|なに)|の(?:求め方|計算方法))[?？。]?$")
_PERHAPS_CLOSING = re.compile(
    r"(?: (?:formula[es]?|equations?|definition)|[ の]?(?:公式|定義式?|計算式)|[ の]式)\??$", re.I
)
_KATAKANA = re.compile("[ァ-ヺー・]+")
_LEAST_SHARE_OF_A_NAME = 0.02  # of the mentions of "distance", more than this are of the "distance formula"
_CAPITALS_OF_A_PERSON = 0.9
LONGEST_TERM = 200


def unframed(term: Term) -> Term:
    """Without the words that are never part of a name."""
    opening = _OPENING.match(term.text)
    bare = Term(_CLOSING.sub("", term.text[opening.end() :].rstrip("?") if opening else term.text))
    return bare if bare.words else term


def without_closing(term: Term) -> Term | None:
    bare = Term(_PERHAPS_CLOSING.sub("", term.text))
    return bare if bare.words and bare != term else None


def meant(term: Term, texts: Iterable[tuple[str, str]]) -> Term:
    """Texts, plain and folded, tell "kinetic energy formula" from "quadratic formula" and "Leibniz formula"."""
    if (bare := without_closing(term)) is None:
        return term
    whole, initials = 0, ""
    for text, folded in texts:
        whole += len(term.mentions(folded))
        initials += "".join(text[mention.start] for mention in bare.mentions(folded))
    is_capitalised = sum(map(str.isupper, initials)) > _CAPITALS_OF_A_PERSON * len(initials)
    is_a_person = len(bare.words) == 1 and (is_capitalised or _KATAKANA.fullmatch(bare.text))
    return term if is_a_person or whole >= _LEAST_SHARE_OF_A_NAME * len(initials) else bare


class QueryError(Exception):
    """A query that cannot be searched for. The message says what to type instead."""


def parse_term(query: str) -> Term:
    return unframed(checked_term(query))


def checked_term(query: str) -> Term:
    term = Term(clean_text(query))
    if not term.text:
        raise QueryError("Type a term, such as “kinetic energy”.")
    if len(term.text) > LONGEST_TERM:
        raise QueryError(f"A term may have at most {LONGEST_TERM} characters; this one has {len(term.text)}.")
    if not term.words:
        raise QueryError("A term needs at least one word, such as “variance”.")
    return term
