"""Conventions by which a page tells its kind, in four languages. A model learns what each is worth.

Pooling many wordings into one cue lets a kind be recognised on a site, or in a language, that training never saw.
"""

import re
from math import log1p

from extraction import Document
from search.classification.shape import MOST_MARKUP

# In the title or the address.
_NAMES = {
    "exercises": r"exerc[ií]|problems\b|problem (?:set|sheet)|home ?work|\bhw\b|worksheet|assignment|\bexams?\b|midterm"
    r"|\bquiz|\bsolutions\b|\bsolns?\b|\banswers?\b|\bpset|演習|問題集|練習|解答|試験|課題|习题",
    "index": r"contents|\btoc\b|overview|welcome|\bhome\b|syllabus|gen ?index|sitemap|目次|一覧|目录|sumário",
    "cheatsheet": r"cheat|refresher|ref(?:erence)? ?card|formula ?(?:sheet|ry)|quick ref|equation ref"
    r"|公式集|formulário",
    "slides": r"slide|beamer|presentation|\btalks?\b|スライド",
    "textbook": r"chap|\bch\b|\bsec\b|section|book|\bnotes\b|lecture|course|lesson|tutorial"
    r"|講義|入門|第.{1,3}[章回]|capítulo",
    "api-docs": r"\bapi\b|documentation|reference|manual|\blibs?\b|library|\bmodules?\b|generated"
    r"|::|[a-z]\.[a-z]+\.[a-z]|リファレンス|ライブラリ",
    "encyclopedia": r"wiki|pedia|pédia|glossary|dictionary|事典|辞典|百科",
    "qa": r"\bquestions?\b|\bforums?\b|\bthreads?\b|\?\s*(?:$|[-|])|質問",
    "blog": r"blog|\bposts?\b|\bentry\b|diary|ブログ|日記|博客",
    "paper": r"\bpapers?\b|publication|journal|proceedings|preprint|論文",
}
# At the start of a heading.
_HEADINGS = {
    "exercises": r"exerc[ií]|problem|question|solution|answer|homework|task|演習|問|練習|解答|課題|习题",
    "api-docs": r"parameters|returns?\b|synopsis|constructor|members?\b|methods$|attributes|usage|public |template"
    r"|.*documentation|引数|戻り値|制約|コンストラクタ",
    "encyclopedia": r"see also|external links|further reading|history|notes$|definition$|properties$"
    r"|関連項目|外部リンク|脚注",
    "paper": r"abstract|related work|conclusion|acknowledg|discussion|results|references|概要|謝辞|参考文献|resumo",
    "qa": r"answers?\b|your answer|回答",
}
# Anywhere in the text.
_PHRASES = {
    "tasks": (
        *("show that", "prove that", "find the", "compute the", "calculate the", "determine the", "points)", "hint"),
        *("求めよ", "示せ", "せよ", "なさい", "mostre que", "calcule"),
    ),
    "first person": (" i ", "\ni ", "i'm ", "i've ", " my ", "私", "思う", "思い", "てみ", " eu "),
    "asking": ("thanks", "any help", "my question", "how do i", "how can i", "i tried", "i know", "教えてください"),
    "teaching": (
        *("this chapter", "this section", "we will", "we have", "recall", "let us", "let's", "chapter "),
        *("本章", "この章", "本節", "しよう", "capítulo", "vamos"),
    ),
    "research": ("this paper", "et al", "we propose", "this work", "doi", "本稿", "本研究", "este artigo"),
    "programming": ("returns ", "parameter", "default", "::", "()", "template", "返し", "返す"),
    "defining": (" is a ", " is an ", "known as", "named after", "is called", "とは"),
}
# In a page's source: what publishing software of each kind writes.
_MARKUP = {
    "qa": (b"qapage", b"acceptedanswer", b"upvote", b"vote-up", b'class="answer"', b'class="question"', b"post-text"),
    "blog": (
        *(b"blogposting", b"article:published_time", b"entry-content", b"post-title", b"post-meta", b"post-date"),
        *(b"rss+xml", b"atom+xml", b'rel="tag"', b"comment-form", b"/blog/", b"last modified"),
    ),
    "encyclopedia": (b"mediawiki", b"/wiki/", b"action=edit", b"cite_note", b"infobox", b"catlinks"),
    "api-docs": (
        b"doxygen",
        b"sig-name",
        b"sig-param",
        b"field-list",
        b"memproto",
        b"docblock",
        b"[source]",
        b"synopsis",
    ),
    "slides": (b'class="reveal"', b'class="slides"', b'class="slide"', b'class="slide ', b"remark.create", b"slidy"),
    "paper": (b"citation_title", b"citation_doi", b"citation_author", b"scholarlyarticle", b"ltx_abstract"),
    "textbook": (b'rel="next"', b'rel="prev"', b"chapter"),
}
_NAME_PATTERNS = {kind: re.compile(pattern, re.MULTILINE) for kind, pattern in _NAMES.items()}
_HEADING_PATTERNS = {kind: re.compile(rf"[\d\W]*(?:{pattern})") for kind, pattern in _HEADINGS.items()}
_DATED = re.compile(r"/(?:19|20)\d\d[/-]\d\d[/-]")
_FOLDER = re.compile(r"/(?:index\.\w+)?$")
_DOOR = re.compile(r"^https?://[^/]+(?:/[^/]+)?/(?:index\.\w+)?$")


def in_wording(names: str, headings: list[str], text: str) -> dict[str, float]:
    names, text = names.lower(), text.lower()
    lowered = [heading.lower() for heading in headings]
    opening = text[:200]
    cues = {}
    for kind, pattern in _NAME_PATTERNS.items():
        cues[f"named {kind}"] = float(bool(pattern.search(names)))
        cues[f"opens as {kind}"] = float(bool(pattern.search(opening)))
    for kind, pattern in _HEADING_PATTERNS.items():
        count = sum(bool(pattern.match(heading)) for heading in lowered)
        cues[f"headings of {kind}"] = (count / (len(lowered) + 2)) ** 0.5
    for name, phrases in _PHRASES.items():
        cues[name] = log1p(5000 * sum(map(text.count, phrases)) / (len(text) + 500))
    cues["abstract"] = float(any(word in text[:1500] for word in ("abstract", "概要", "要旨", "resumo")))
    return cues


def in_markup(document: Document, url: str, data: bytes) -> dict[str, float]:
    if document.format != "html":
        return {}
    source = data[:MOST_MARKUP].lower()
    cues = {f"marked {kind}": log1p(sum(sign in source for sign in signs)) for kind, signs in _MARKUP.items()}
    addresses = {"dated address": _DATED, "folder address": _FOLDER, "front door": _DOOR}
    return cues | {name: float(bool(pattern.search(url[:1000]))) for name, pattern in addresses.items()}
