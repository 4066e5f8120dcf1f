"""The other names that a text gives a term, as in "central limit theorem (CLT)" and "also called"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from search.language.folding import CJK
from search.language.terms import Term

MOST_ALIASES = 3
_MOST_MENTIONS, _REACH = 20, 90
_SMALL_WORDS = frozenset(("a", "an", "the", "of", "and", "for", "in", "to", "on", "by", "with"))
_NAME = r"[^\W\d][\w'’\-]*(?: [^\W\d][\w'’\-]*){0,4}?"
_ALSO = r"(?:(?:also|sometimes|often|commonly|otherwise) (?:called|known as|termed|referred to as)|a\.?k\.?a\.?)"
_CALLED_AFTER = re.compile(
    rf"(?:,| ?\(| is| are|, which is)? ?{_ALSO} (?:the |an? )?[\"“]?({_NAME})[\"”]?"
    r"(?=[,.;:)\ufffc]| (?:is|are|or|in|which)\b| \ufffc)"
)
_CALLED_BEFORE = re.compile(
    rf"(?:^|[\n.;:] ?|\b(?:[Tt]he|[Aa]n?) )({_NAME})(?:,| ?\(| is| are) ?{_ALSO} (?:the |an? )?$"
)
_JAPANESE_NAME = f"(?:(?![ぁ-ん])[{CJK}・]|の(?![ぁ-ん])){{2,20}}"
_CALLED_IN_JAPANESE = re.compile(f"[はを（(、]+(?:別名|または)?[、「]?({_JAPANESE_NAME})」?とも(?:呼|い[うい]|言)")
_ENGLISH_AFTER = re.compile(rf" ?[（(](?:英語?[:：] ?)?({_NAME})[)）,;、]")
_JAPANESE_BEFORE = re.compile(f"({_JAPANESE_NAME}) ?[（(](?:英語?[:：] ?)?$")
_SHORT_AFTER = re.compile(r" ?[(（](?:or )?([A-Z][A-Za-z0-9\-]{1,7}?)s?[)）]")
_LONG_BEFORE = re.compile(r"([^\W\d][\w'’\- ]+) ?[(（](?:or )?$")
_LONG_AFTER = re.compile(r"(?: ?[(（]| stands for |, short for )(?:the )?([^\W\d][\w'’\- ]+)")


def aliases(term: Term, texts: Iterable[tuple[str, str]]) -> list[str]:
    """From texts, plain and folded. Those that most of them give come first."""
    counts = Counter(name for text, folded in texts for name in dict.fromkeys(_aliases(term, text, folded)))
    distinct = {Term(name).key: name for name, _ in reversed(counts.most_common())}
    return [name for key, name in reversed(distinct.items()) if key != term.key][:MOST_ALIASES]


def abbreviates(short: str, name: str) -> bool:
    """Its letters begin the name's words, or stand in order within them."""
    letters = [letter for letter in short.lower() if letter.isalpha()]
    words = [word for word in re.split(r"[ \-–]", name.lower()) if word]
    if not (2 <= len(letters) <= 8 and 0 < len(words) <= len(letters) + 2 and len(name) > 2 * len(letters)):
        return False
    needed = "".join(word[0] for word in words if word not in _SMALL_WORDS)
    return words[0][0] == letters[0] and _is_within(needed, letters) and _is_within(letters, name.lower())


def _aliases(term: Term, text: str, folded: str) -> Iterator[str]:
    for start, end in ((span.start, span.end) for span in term.mentions(folded)[:_MOST_MENTIONS]):
        before, after, written = text[max(start - _REACH, 0) : start], text[end : end + _REACH], text[start:end]
        found = [_CALLED_AFTER.match(after), _CALLED_BEFORE.search(before), _CALLED_IN_JAPANESE.match(after)]
        found.append(_ENGLISH_AFTER.match(after) if term.is_japanese else _JAPANESE_BEFORE.search(before))
        yield from (re.sub("^(?:[Tt]he|[Aa]n?) ", "", match[1]) for match in found if match and len(match[1]) > 2)
        if (short := _SHORT_AFTER.match(after)) and abbreviates(short[1], written):
            yield short[1]
        if long := _LONG_BEFORE.search(before):
            words = long[1].split()
            endings = (" ".join(words[place:]) for place in reversed(range(len(words))))
            yield from [name for name in endings if abbreviates(written, name)][:1]
        if long := _LONG_AFTER.match(after):
            words = long[1].split()
            beginnings = (" ".join(words[:place]) for place in range(len(words), 0, -1))
            yield from [name for name in beginnings if abbreviates(written, name)][:1]


def _is_within(some: Iterable[str], more: Iterable[str]) -> bool:
    rest = iter(more)
    return all(each in rest for each in some)
