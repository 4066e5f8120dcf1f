"""English number and spelling, for folded words."""

import re
from functools import lru_cache

# Singular ending, plural endings. A word that fits a row is matched in all of that row's forms.
_ENDINGS = (
    (r"(?<=..[^aeiou])", "y", ("ies",)),
    (r"(?:(?<=matr)|(?<=hel))", "ix", ("ices", "ixes")),
    (r"(?:(?<=ind)|(?<=vert|impl|vort))", "ex", ("ices", "exes")),
    (r"(?:(?<=alys|thes)|(?<=^bas)|(?<=^ax))", "is", ("es",)),
    (r"(?<=axim|inim|trem|ptim|ment|ectr|uant|ibri)", "um", ("a", "ums")),
    (r"(?<=teri|hedr|omen)", "on", ("a", "ons")),
    (r"(?:(?<=radi|odul|ucle|lcul|nnul)|(?<=^foc|^loc|^tor))", "us", ("i", "uses")),
    (r"(?<=rmul|ebul)", "a", ("ae", "as")),
    (r"(?:(?<=ss|sh|ch)|(?<=[xz])|(?<=gas)|(?<=bias|zero|lens))", "", ("es",)),
)
_RULES = [(re.compile(f"{before}(?:{'|'.join((*plurals, one))})$"), one, plurals) for before, one, plurals in _ENDINGS]
_SHORTEST_PLURAL, _LONGEST_ENDING = 4, 4
_UMLAUT_E = re.compile(r"e(?<=\w[aou]e)(?=\w\w)")
_AMERICAN_Z = re.compile(r"z(?<=\w\w[iy]z)(?=e|ation|ing)")
_BRITISH_U = re.compile(r"u(?<=\w\w\wou)(?=r(?:s|hood|ing)?$)")


@lru_cache(maxsize=100_000)
def forms(word: str) -> tuple[str, ...]:
    """The word in the singular, then in each plural. Neither need be a real word, so long as both agree."""
    word = word.removesuffix("'s").removesuffix("'")
    for rule, one, plurals in _RULES:
        if match := rule.search(word, len(word) - _LONGEST_ENDING):
            root = word[: match.start()]
            return (root + one, *(root + plural for plural in plurals), root + one + "s")
    if len(word) >= _SHORTEST_PLURAL and word.endswith("s"):
        return tuple(dict.fromkeys((*forms(word[:-1]), word)))
    return (word, word + "s")


def singular(word: str) -> str:
    return forms(word)[0]


@lru_cache(maxsize=20_000)
def plain_spelling(word: str) -> str:
    """One spelling for Schroedinger and Schrodinger, normalise and normalize, neighbour and neighbor."""
    return _BRITISH_U.sub("", _AMERICAN_Z.sub("s", _UMLAUT_E.sub("", word)))
