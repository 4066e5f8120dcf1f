"""Whole noun phrases, found by the small words around them. A phrase whose edge is in doubt is not returned."""

import re
from dataclasses import dataclass
from itertools import takewhile

from search.formulas.meanings import english_words as words
from search.formulas.meanings.passage import DISPLAY, EXPRESSION, SYMBOL, Passage

MAX_WORDS = 11

_MARKS = SYMBOL + EXPRESSION
_TOKEN = re.compile(rf" ?((?:[^\W_]|[{_MARKS}])(?:[^\W_]|[{_MARKS}]|[-–'’/]|\.(?=\w))*|[^ ])")
_ENDS = frozenset(f".,;:()[\n—–{DISPLAY}")
_NEXT_CLAUSE = re.compile(
    rf" (?:(?:the|a|an) (?:[\w-]+ ){{1,3}})?[{_MARKS}](?:(?:,| and) [{_MARKS}])* (?:is|are|be|the|an?|denotes?|"
    r"represents?|has|being)\b| (?:let|we|is|are|has|can|so|thus|hence|therefore|it|that|suppose|assume|where|then)\b"
)
_AFTER_COMMA = re.compile(
    rf" ?(?:[{_MARKS}{DISPLAY}\n]|\Z|(?:and|or|the|an?|in|with|for|it|is|not|see|let|this|\w+ing|\w+ly|\w+ed|"
    rf"{'|'.join(sorted(words.CLAUSE_OPENERS))})\b)"
)
# After a bracket: the number in "the solution of problem (1)", or the noun in "the total (kinetic) energy".
_GOES_ON = re.compile(r"[\d.]+\)|[^()]{1,20}\) (?!(?:and|or|of|in|at|for|with|that|which|is|on|to|as)\b)[a-z]")
_ADJECTIVE = re.compile(r".*(?:(?<!e)ed|ly|ous|(?<!vari)(?<!observ)(?<!\bt)able|ible|less)")
_THAT_CLAUSE = re.compile(rf" that(?: (?!and\b)[\w{_MARKS}'’-]+){{2,12}}(?=[.,;\n]| and [{_MARKS}] (?:is|the)\b|\Z)")
_BEFORE = re.compile(r"(?:(?:[A-Za-z][\w'’-]+|[Aa]) ){1,8}\Z")
_SUBJECT = re.compile(r"(?:The|(?:where|Here,?|and|,) the) ((?:[\w'’-]{3,} ){0,2}[A-Za-z]{3,}) \Z")
_VERB = re.compile(r" (?:is|are|can be) (?:given|defined|calculated|computed|determined|obtained|related)\b")
_COUNT = re.compile(r"\b(?:the|a) ((?:total )?number of (?:[a-z]+ )?[a-z]+s) \Z", re.I)
_ATTRIBUTE_OPENERS = frozenset({"with", "of", "at", "has", "have", "having", "and", "for", "in"})
_OBJECTS = frozenset({"function", "matrix", "variable", "polynomial", "operator"})
_LOOK_BACK = 90


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    end: int


def phrase_after(passage: Passage, start: int, *, needs_article: bool, in_list: bool = False) -> Phrase | None:
    """The noun phrase that starts here, without its article. Only `in_list` does any "and" or comma end it."""
    tokens = _phrase_tokens(passage.text, start, in_list)
    if tokens and tokens[0][1].lower() in words.ARTICLES:
        tokens = tokens[1:]
    elif needs_article and not (tokens and _is_bare_noun([token[1] for token in tokens])):
        return None
    if len(tokens) > 1 and tokens[0][1] in words.COUNTS and tokens[1][1] != "dimensional":
        tokens = tokens[1:]
    if tokens and tokens[-1][1] in words.COMPLETED_BY_A_CLAUSE and passage.text.startswith(" that ", tokens[-1].end()):
        clause = _THAT_CLAUSE.match(passage.text, tokens[-1].end())
        text = clause and passage.plain(tokens[0].start(1), clause.end())
        return Phrase(text, clause.end()) if clause and text else None
    for length in _lengths([token[1].lower() for token in tokens]):
        text = passage.plain(tokens[0].start(1), tokens[length - 1].end())
        if text and _is_whole([token[1].lower() for token in tokens[:length]]):
            return Phrase(text, tokens[length - 1].end())
    return None


def named_quantity(passage: Passage, start: int, end: int) -> str | None:
    """The stretch without its article, if it is one noun phrase about something that a symbol can stand for."""
    phrase = passage.text[start:end].lower().split()[1:]
    head = list(takewhile(lambda word: word not in words.PREPOSITIONS, phrase))
    if not head or head[-1] not in words.NAMES_OF_SYMBOLS or not _is_whole(phrase) or "," in "".join(phrase):
        return None
    if len(phrase) > MAX_WORDS or not words.CLAUSE_OPENERS.isdisjoint(phrase):
        return None
    return passage.plain(passage.text.index(" ", start), end)


def _phrase_tokens(text: str, start: int, in_list: bool) -> list[re.Match[str]]:
    """The words up to the end of the clause."""
    tokens: list[re.Match[str]] = []
    while (token := _TOKEN.match(text, start)) and len(tokens) < 3 * MAX_WORDS:
        word, start = token[1], token.end()
        if word == "," and not in_list and not _AFTER_COMMA.match(text, start):
            return []  # "a real, symmetric matrix"
        if word == "(" and tokens and (tokens[-1][1] in words.SMALL_WORDS or _GOES_ON.match(text, start)):
            return []
        if word == DISPLAY and tokens and tokens[-1][1] in words.PREPOSITIONS:
            return []
        is_adjective = tokens and tokens[-1][1] in words.ARTICLES and word in ("given", "known")
        if word in _ENDS or (word in words.CLAUSE_OPENERS and not is_adjective):
            break
        if word == "and" and (in_list or _NEXT_CLAUSE.match(text, start)):
            break
        tokens.append(token)
    return tokens


def _is_bare_noun(phrase: list[str]) -> bool:
    """ "t is time" and "h is Planck's constant" need no article."""
    return phrase[0].endswith(("'s", "’s")) or (
        len(phrase) <= 2 and phrase[-1] in words.NAMES_OF_SYMBOLS - {"constant", "prime", "variable"}
    )


def _lengths(phrase: list[str]) -> list[int]:
    """Where the phrase may end, longest first: at its clause's end, or before a part that only adds detail."""
    lengths = [len(phrase)]
    for index, word in enumerate(phrase[1:], 1):
        following = phrase[index + 1] if index + 1 < len(phrase) else ""
        is_participle = word.endswith(("ed", "ing")) and following in words.SMALL_WORDS
        if (
            word in ("with", "at", "in", "for", "on")
            or word in words.PARTICIPLES
            or (is_participle and following != "of")
        ):
            lengths.append(index)
    if phrase and phrase[-1] in _MARKS and len(phrase) > 1 and phrase[-2] in words.NAMES_OF_SYMBOLS:
        lengths.append(len(phrase) - 1)
    return sorted((length for length in lengths if 0 < length <= MAX_WORDS), reverse=True)


def _is_whole(phrase: list[str]) -> bool:
    first, last = phrase[0], phrase[-1]
    if (
        first in words.SMALL_WORDS
        or last in words.SMALL_WORDS
        or last in words.UNFINISHED
        or _ADJECTIVE.fullmatch(last)
    ):
        return False
    if not words.OUTSIDERS.isdisjoint(phrase) or not all(word[0].isalnum() or word[0] in _MARKS for word in phrase):
        return False
    if "between" in phrase and "and" not in phrase and not last.endswith("s"):
        return False
    if "and" in phrase and "between" not in phrase and (last in _MARKS or "of" not in phrase[: phrase.index("and")]):
        return False
    head = next((index for index, word in enumerate(phrase) if word in words.PREPOSITIONS), len(phrase))
    if not any(word.isalpha() and len(word) > 2 for part in phrase[:head] for word in re.split("[-–'’]", part)):
        return False
    if not words.PARTICIPLES.isdisjoint(phrase[-2:]):
        return False
    return len(phrase) > 1 or first not in words.RELATIONAL


def phrase_before(passage: Passage, position: int) -> str | None:
    """The name that a symbol is given in passing: "the spring constant k", "a body of mass m"."""
    before = passage.text[max(position - _LOOK_BACK, 0) : position]
    if "number of" in before.lower() and (count := _COUNT.search(before)):
        return count[1]
    if _VERB.match(passage.text, position + 1) and (subject := _SUBJECT.search(before)):
        phrase = subject[1].lower().split()
        if words.SMALL_WORDS.isdisjoint(phrase) and words.CLAUSE_OPENERS.isdisjoint(phrase) and _is_whole(phrase):
            return None if phrase[-1] in words.NAMES_OF_NOTATION else subject[1]
    noun = before[:-1].rpartition(" ")[2].lower()
    if noun not in words.NAMES_OF_SYMBOLS or not (run := _BEFORE.search(before)):
        return None
    written = run[0].split()
    # "The interval x ∈ [0, 1]" and "the curve y = x²" name the whole formula.
    if noun in words.PLACES and not passage.stands_alone(position):
        return None
    lowered = [word.lower() for word in written]
    for index in range(len(written) - 2, max(len(written) - 6, -1), -1):
        word, modifiers = lowered[index], lowered[index + 1 : -1]
        if word in words.DETERMINERS or word in words.COUNTS:
            # In "the radius of the circle r", the symbol may belong to either noun.
            is_ambiguous = index > 0 and lowered[index - 1] == "of" and noun not in _OBJECTS
            return None if is_ambiguous else " ".join(written[index + 1 :])
        if word in _ATTRIBUTE_OPENERS:
            is_ambiguous = (
                word == "of" and index > 0 and lowered[index - 1] in words.RELATIONAL | words.NAMES_OF_SYMBOLS
            )
            has_verb = any(each.endswith("ing") for each in modifiers) or (word == "and" and len(modifiers) > 1)
            return None if is_ambiguous or has_verb else " ".join(written[index + 1 :])
        if word in words.OUTSIDERS | words.PREPOSITIONS | words.CLAUSE_OPENERS or re.search("[^'’su]s$|^or$", word):
            break
    return None
