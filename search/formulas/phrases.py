"""The English and Japanese phrases with which a text names a formula."""

import re

from extraction import FORMULA_MARK, Formula
from search.language.folding import fold, has_cjk
from search.language.terms import Term

_MOST_WORDS, _LONGEST, _LONGEST_JAPANESE = 6, 60, 20
_SHORT_LEAD = 100
_RESULT = "(?:law|theorem|equation|formula|identity|inequality|rule|principle|lemma|relation|approximation)"
_RESULT_JA = "(?:法則|定理|方程式|公式|恒等式|不等式|原理|補題|関係式|(?<=[ァ-ーa-z])の式)"
_FUNCTION_WORDS = """
    a an the this that these those its their our his her your it we you they one which who where when while whose what
    and or but if then so as is are was were be been being has have had can may will would in on at by for from with to
    into via because since also not now here there thus hence than of after before between about under over
    use using used apply applying recall gives give get obtain yields becomes satisfies solve solving consider
    must should does do not satisfy implies says states tells shows reads holds means follows given let find prove show
"""
_VAGUE_WORDS = """
    following above below previous next last first second third same other another new original resulting corresponding
    general simple simpler useful important basic main famous well-known familiar usual given such some any each every
    two three all final full exact similar above-mentioned so-called equivalent alternative special particular key
    law theorem equation formula identity inequality rule principle lemma relation approximation definition function
    example exercise problem proof solution note remark answer step case result expression form model method property
    corollary proposition condition differential linear recurrence quantity value term system summary introduction
    more most closed explicit recursive polar parametric fundamental beautiful remarkable nice well known
    desired required properties complexity recursion partial ordinary integral matrix vector algebraic boundary initial
"""
_STOP = frozenset(_FUNCTION_WORDS.split())
_VAGUE = _STOP | frozenset(_VAGUE_WORDS.split())
_WORD = rf"(?!(?i:{'|'.join(sorted(_STOP))})(?![\w'’-]))[^\W\d_][\w'’–-]*"
_PHRASE = rf"{_WORD}(?: (?:of (?:the )?)?{_WORD}){{0,5}}"
_LAW = rf"(?:(?:{_WORD} ){{1,4}}(?i:{_RESULT})(?: of (?:{_WORD} ){{0,2}}{_WORD})?|[Ll]aw of (?:{_WORD} ){{0,2}}{_WORD})"
_CALLED = r"(?:(?:also|often|usually|sometimes|commonly|now) )*(?:called|known as|referred to as|termed) (?:the |an? )?"
_THIS = r"(?:[Tt]his|[Tt]he above)(?: (?:equation|formula|result|identity|relation|relationship|inequality))?"
_STATES = (
    r"(?:(?:is|can be|may be) )?(?:then |thus |therefore )?"
    r"(?:is(?: the (?:equation|formula|identity))?|(?:defined|given|written|expressed|stated)(?: as| by)?(?: follows)?"
    r"|(?:states|says)(?: that(?:,? (?:for|in) [^,.]{1,50},)?)?|reads)"
)
_JA_NAME = r"[一-鿿ァ-ヺー・A-Za-z＝=–-]+(?:の[一-鿿ァ-ヺー]+)?"
_GLOSS = r"(?: ?[（(][^()（）\n]{0,50}[)）] ?)?"

_CALLED_DIRECTLY = re.compile(rf"[\s,]*(?:(?:which |and )?is )?{_CALLED}[“\"]?({_PHRASE})[”\"]?(?=\s*[.,;(\n]| and |$)")
_CALLED_NEXT = re.compile(rf"[\s.,]*{_THIS} is (?:{_CALLED}[“\"]?({_PHRASE})|(?:the )?({_LAW}))[”\"]?(?=\s*[.,;(\n]|$)")
_CALLED_JA = re.compile(
    rf"[\s。．,.、，]*(?:これ|この式|上式|この関係式?)?(?:のこと)?[をは][、，]? ?"
    rf"「?({_JA_NAME})」?{_GLOSS}と(?:呼|よ[ぶびば]|い[ういわ]|言[ういわ])"
)
_LAW_BEFORE = re.compile(rf"(?<![\w'’–-])({_LAW})(?:,? (?:which )?{_STATES})?[\s:,]*$")
_CALLED_BEFORE = re.compile(rf"\b(?:following|[Tt]his)(?: \w+)?,? (?:is )?{_CALLED}({_PHRASE})\s*:\s*$")
_LAW_BEFORE_JA = re.compile(
    rf"((?:[ァ-ヺー・A-Za-z＝=–-]+の)?[一-鿿ァ-ヺー・A-Za-z＝=–-]+の?{_RESULT_JA})"
    rf"{_GLOSS}(?:は(?:次式|以下|次)\w{{0,14}})?[は、，:：。\s]*$"
)
_DEFINES = re.compile(
    rf"(?: {FORMULA_MARK})?(?:,? {_STATES})?[\s:]*|{_GLOSS}(?:は|を)[、，]?(?:(?:次式|以下|次)\w{{0,14}})?[。:：\s]*"
)
_ABOUT_IT = re.compile(r"(?i)(?:\b(?:from|by|using|with|into|in|of|to|apply|applying|use) (?:the )?)$")
_A_KIND = re.compile(r"(?:differential|difference|chemical|integral) equation$")
_INDEFINITE = re.compile(r"(?i)\b(?:an?|this|that|any|some|each) $")
_DEFINITE = re.compile(r"(?i)\b(?:the|defin(?:e|ing)) $")
_PROPER = re.compile(r"(?<!\S)[A-ZÀ-Þ].*")
_BOX_TITLE = re.compile(
    r"\s*(?:Theorem|Definition|Lemma|定理|定義)[\s\d.:]*(?:[（(]([^()（）\n]+)[)）]|([^\n.。]+)\.?\n)"
)
_NUMBERING = re.compile(r"^(?:(?:Section|Chapter|§)?[\s\d.:§]+(?<=[\s.:]))?(?:(?:[Tt]he|An?) )?")
_VAGUE_JA = re.compile(
    f"(?:次|以下|上|上記|同様|一般|微分|線形|連立|基本)?の?(?:{_RESULT_JA}|式|関数|定義|例題?|証明|問題?|解)"
)
_RELATION = re.compile(r"[=<>≤≥≈≡]|\\(?:[lg]eq?|approx|equiv|sim|propto|triangleq|coloneqq)")


def is_statement(formula: Formula) -> bool:
    """An inline fragment, unlike an equation or a display, is seldom what a name nearby belongs to."""
    return formula.display or bool(_RELATION.search(formula.tex or ""))


def only_qualifies(lead: str) -> bool:
    """Whether an inline formula only qualifies the subject, as in "a matrix with A = A' is called symmetric"."""
    return bool(lead.strip()) and not re.search(rf"(?i){_RESULT}\W*$|(?:式|関係)\s*$", lead)


def named_after(following: str, *, stands_alone: bool) -> list[str]:
    match = _CALLED_NEXT.match(following)
    if stands_alone:
        match = match or _CALLED_DIRECTLY.match(following) or _CALLED_JA.match(following)
    return [name for name in match.groups() if name] if match else []


def named_before(lead: str) -> list[str]:
    """A law that is only being used, as in "by Ohm's law,", does not name what follows."""
    if match := _CALLED_BEFORE.search(lead) or _LAW_BEFORE_JA.search(lead):
        return [match[1]]
    match = _LAW_BEFORE.search(lead)
    if not match or _ABOUT_IT.search(before := lead[: match.start()]) or _INDEFINITE.search(before):
        return []
    if proper := _PROPER.search(match[1]):
        return [proper[0]]
    return [match[1]] if _DEFINITE.search(before) and not _A_KIND.search(match[1]) else []


def is_bold_name(before: str, between: str) -> bool:
    """Whether a bold phrase with these words before it, and these between it and a display, names the display."""
    is_introduced = _DEFINITE.search(before) if before.strip() else between.strip()
    return bool(is_introduced) and defines(between)


def sets_a_condition(lead: str) -> bool:
    return bool(re.search(r"(?i)\b(?:let|such that|know that|suppose|if|where)\W*$", lead))


def defines(between: str) -> bool:
    return bool(_DEFINES.fullmatch(between))


def box_title(opening: str) -> list[str]:
    match = _BOX_TITLE.match(opening)
    return [title for title in match.groups() if title] if match else []


def names_a_result(title: str, between: str) -> bool:
    """A title that is a law's name, or one that the sentence before the display defines."""
    name = as_name(title)
    if not name:
        return False
    mentions = Term(name).mentions(fold(between))
    if re.fullmatch(f"{_LAW}|{_JA_NAME}{_RESULT_JA}", name) and (mentions or len(between) < _SHORT_LEAD):
        return not sets_a_condition(between)
    return any(defines(between[span.end :]) for span in mentions)


def as_name(phrase: str) -> str:
    """The phrase without number, article and punctuation, or "" if it is no name."""
    name = _NUMBERING.sub("", phrase.strip(' \n.,:;#¶“”"「」。'), count=1).strip()
    if has_cjk(name):
        is_name = 1 < len(name) <= _LONGEST_JAPANESE and re.fullmatch(_JA_NAME, name) and not _VAGUE_JA.fullmatch(name)
        return name if is_name else ""
    words = name.split()
    while words and words[0].lower() in (
        "following",
        "famous",
        "well-known",
        "familiar",
        "so-called",
        "usual",
        "above",
    ):
        del words[0]
    name = " ".join(words)
    is_specific = any(word.lower().removesuffix("s") not in _VAGUE and word.lower() not in _VAGUE for word in words)
    fits = 2 < len(name) <= _LONGEST and len(words) <= _MOST_WORDS and not re.search(r"[a-z]{2}[A-Z]\b", name)
    return name if is_specific and fits and re.fullmatch(_PHRASE, name) else ""
