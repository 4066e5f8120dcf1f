"""Signals from the text around a formula: its sentence, its heading and its document's title."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache

from search.language.folding import CJK
from search.language.terms import Place
from search.language.vocabulary import Vocabulary
from search.ranking.learned.mentions import Mentions
from search.ranking.learned.names import Name
from search.ranking.learned.positions import FAR, MANY
from search.ranking.learned.shortlist import Listed

Signals = dict[str, float]

# Patterns begin with a set of characters, to which the regular expression can skip.
_SENTENCE_END = re.compile(r"[.?!。．\n](?:(?<![.?!])|(?= |$))")
_PROPER_NAME = re.compile(r"[A-Zァ-ヺ](?:(?<=[a-z,] [A-Z])[A-Za-z]{2,}|(?<![A-Z])[ァ-ヺ]{2,})")
_KIND_OF_THING = re.compile(
    r"\b(?:theorem|law|equation|method|rule|function|matrix|distribution|inequality|identity)|方程式|関数|行列|分布|定理"
)
_BEFORE_SITE_NAME = re.compile(" [-|·] ")  # in a title
_NOT_WORDING = re.compile(f"[^a-z{CJK}]+")


def context_signals(shortlist: Sequence[Listed]) -> list[Signals]:
    """What the formulas of one document or section share is made once."""
    of_title, of_section = cache(_title), cache(_section)
    rows = []
    for listed in shortlist:
        mentions, offset = listed.mentions, listed.offset
        before, after = mentions.around(offset)
        rows.append(
            {
                **_sentences(mentions, offset, before, after),
                **_rivals(mentions, offset, before),
                **of_section(mentions, listed.heading or (0, 0), listed.naming_heading),
                **of_title(mentions),
            }
        )
    return rows


def _sentences(mentions: Mentions, offset: int, before: Place | None, after: Place | None) -> Signals:
    folded, name = mentions.folded, mentions.name
    between = folded[max(before[1], offset - 3000) : offset] if before else "\n" * MANY
    to_next = folded[offset : min(after[0], offset + 3000)] if after else "\n" * MANY
    just_before = folded[max(offset - 200, 0) : offset]
    lead, words_before = _SENTENCE_END.split(just_before.rstrip(" \n.。．:："))[-1], name.share_of_words_in(just_before)
    return {
        "nearness.sentences_before": len(_SENTENCE_END.findall(between)),
        "nearness.sentences_after": len(_SENTENCE_END.findall(to_next)),
        "nearness.paragraphs_before": between.count("\n"),
        "nearness.words_before": words_before,
        "nearness.lead_length": len(lead),
        "nearness.words_in_lead": words_before and name.share_of_words_in(lead),
    }


def _rivals(mentions: Mentions, offset: int, before: Place | None) -> Signals:
    """Signs that the text has moved on to something else since it named the term."""
    folded, own_name = mentions.folded, mentions.names.every[0].term
    start, close = (max(before[1] if before else 0, offset - reach) for reach in (300, 120))
    in_lead = _other_concepts(mentions, folded[close:offset])
    return {
        "mention.names_since": len(_PROPER_NAME.findall(mentions.excerpt.text, start, offset)),
        "mention.kinds_since": len(_KIND_OF_THING.findall(folded, start, offset)),
        "mention.concepts_since": len(in_lead),
        "mention.concept_before": math.log1p(offset - close - in_lead[-1] if in_lead else FAR),
        "mention.by_own_name": own_name.is_in_folded(folded[slice(*before)]) if before else -1,
    }


def _section(mentions: Mentions, heading: Place, naming: Place | None) -> Signals:
    title = mentions.folded[slice(*heading)]
    words, share = _heading_fit(mentions.name, title)
    return {
        "heading.words": words,
        "heading.share": share,
        "heading.nearest_share": _heading_fit(mentions.name, mentions.folded[slice(*naming)])[1] if naming else 0,
        "heading.other_concepts": len(_other_concepts(mentions, title[:100])),
    }


def _title(mentions: Mentions) -> Signals:
    title = mentions.hit.folded_title
    words, share = _heading_fit(mentions.name, title)
    return {
        "document.title_words": words,
        "document.title_share": share,
        "document.other_concepts": len(_other_concepts(mentions, title[:100])),
    }


_concepts_in = lru_cache(maxsize=5000)(Vocabulary.concepts_in)


def _other_concepts(mentions: Mentions, folded: str) -> list[int]:
    """Where each of their names ends."""
    query = mentions.names.query
    found = _concepts_in(query.vocabulary, folded) if query.vocabulary else ()
    return [end for end, concept in found if concept != query.concept]


@lru_cache(maxsize=2000)
def _heading_fit(name: Name, folded: str) -> tuple[float, float]:
    """The share of the term's words that a heading holds, and the share of the heading that they make up."""
    return max(_fit(name, part) for part in _BEFORE_SITE_NAME.split(folded[:300]))


def _fit(name: Name, folded: str) -> tuple[float, float]:
    found = [places[0] for word in name.words if (places := word.places(folded))]
    wording = len(_NOT_WORDING.sub("", folded)) if found else 0
    return len(found) / len(name.words), min(sum(end - start for start, end in found) / max(wording, 1), 1)
