"""Why a formula stands where it does, in plain words.

A reason is given only if its fact holds, and they are ordered by how far their family moved the score.
"""

import math
from collections.abc import Iterator, Mapping

MOST_IN_FAVOUR = 3
_NOTICEABLE = 0.05
_BOXES = {3: "a definition", 2: "a theorem", -1: "a proof", -2: "an example", -3: "an exercise"}


def reasons(signals: Mapping[str, float], parts: Mapping[str, float]) -> tuple[str, ...]:
    """The strongest in favour, then the strongest against."""
    in_favour = sorted(dict(_in_favour(signals)).items(), key=lambda reason: -parts.get(reason[0], 0))
    against = sorted(dict(_against(signals)).items(), key=lambda reason: parts.get(reason[0], 0))
    given = [text for name, text in in_favour[:MOST_IN_FAVOUR] if parts.get(name, 0) > -_NOTICEABLE]
    given += (text for name, text in against[:1] if parts.get(name, 0) < -_NOTICEABLE or not given)
    return tuple(given) or ("It stands in a document that was found for the term.",)


def _in_favour(signal: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    """Of two reasons of a family, the later is the better."""
    if signal["nearness.before"] < math.log(500) or signal["nearness.after"] < math.log(150):
        yield "nearness", "The term is named close by."
    if signal["nearness.sentences_before"] == 0:
        yield "nearness", "The sentence that leads to it names the term."
    if signal["mention.emphasised"] > 0.5:
        yield "mention", "The author emphasises the term here."
    if signal["heading.names_term"]:
        yield "heading", "Its heading names the term."
    if signal["box.kind"] >= 2:
        yield "box", f"It is stated in {_BOXES[int(signal['box.kind'])]}."
    if signal["place.displays_in_section"] == 0 and signal["form.display"]:
        yield "place", "It is the first display of its section."
    if signal["document.title_words"] == 1:
        yield "document", "The document’s title names the term."
    if signal["name.symbol_is_head"] >= 1:
        yield "name", "It defines the symbol that the text gives the term."
    if signal["name.spelled_out"] == 1:
        yield "name", "The formula itself spells the term out."
    if signal["wording.score"] > 0.3:
        yield "wording", "It is introduced as definitions are."
    if signal["agreement.symbols_best"] > 0.1 or signal["agreement.opening_best"] > 0.1:
        yield "agreement", "Another source has a similar formula for the term."
    if sites := int(signal["agreement.sites"]):
        others = "Another source gives" if sites == 1 else f"{sites} other sources give"
        yield "agreement", f"{others} much the same formula."
    if signal["wikidata.likeness"] > 0.75:
        yield "wikidata", "It is like the defining formula in Wikidata."
    if signal["handbook.likeness"] > 0.75:
        yield "handbook", "It is like the handbook’s formula."
    if signal["property.fit"] > 0:
        yield "property", "Its left side is the property that was asked for."


def _against(signal: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    if signal["nearness.before"] > math.log(1000) and signal["nearness.after"] > math.log(300):
        yield "nearness", "The term is not named nearby, though."
    if signal["mention.longer_term_uses"] > 1:
        yield "mention", "The text may mean a longer term, though."
    if signal["box.kind"] < 0:
        yield "box", f"It is part of {_BOXES[int(signal['box.kind'])]}, though."
    if signal["form.head_length"] < 0:
        yield "form", "It is not an equation, though."
    if signal["form.particular_numbers"] >= 2:
        yield "form", "It has particular numbers, though, as examples do."
    if signal["wording.score"] < -0.3:
        yield "wording", "It reads like a step or an example, though."
    if not signal["agreement.sites"] and signal["agreement.symbols_best"] < 0.05:
        yield "agreement", "No other source gives it, though."
