"""Score a search's shortlist and put it in order."""

from collections.abc import Iterator, Sequence

import numpy as np

from search.formulas.readings import Hit
from search.ranking.evidence import Query, Ranked
from search.ranking.learned.model import FAMILIES, LearnedModel, family
from search.ranking.learned.outline import likeness, outline
from search.ranking.learned.reasons import reasons
from search.ranking.learned.sheet import Sheet
from search.ranking.learned.shortlist import shortlist
from search.ranking.learned.trees import Floats

SIGNALS = (*FAMILIES, "wikidata")
# Added after the trees rather than learned by them, so that they rank as well without Wikidata as they can.
WIKIDATA_WEIGHT = 3.0
_LIKENESS_BY_CHANCE = 0.5


def rank(query: Query, hits: Sequence[Hit], model: LearnedModel, without: str = "") -> Iterator[Ranked]:
    """The shortlist, best first. A score is the sum of its parts."""
    if not (listed := shortlist(query, hits)):
        return
    sheet, forest = Sheet.of(listed), model.forest
    signals = model.signals(sheet, without)
    like_wikidata = _like_any(sheet, () if without == "wikidata" else query.defining_formulas)
    from_wikidata = WIKIDATA_WEIGHT * np.maximum(like_wikidata - _LIKENESS_BY_CHANCE, 0) / (1 - _LIKENESS_BY_CHANCE)
    scores = forest.predict(signals) + from_wikidata
    likelihoods = 1 / (1 + np.exp(-model.likelihood.predict(signals) - from_wikidata))
    for row in np.argsort(-scores, kind="stable"):
        parts = {"baseline": forest.baseline, "wikidata": float(from_wikidata[row])}
        for name, moved in zip(forest.signal_names, forest.contributions(signals[row]).tolist(), strict=True):
            parts[family(name)] = parts.get(family(name), 0) + moved
        facts = dict(zip(sheet.signal_names, sheet.signals[row].tolist(), strict=True))
        facts |= dict(zip(forest.signal_names, signals[row].tolist(), strict=True))
        yield Ranked(
            listed[row].whole,
            score=round(float(scores[row]), 4),
            parts={name: round(value, 3) for name, value in parts.items() if value},
            reasons=reasons(facts | {"wikidata.likeness": like_wikidata[row]}, parts),
            likelihood=round(float(likelihoods[row]), 3),
        )


def _like_any(sheet: Sheet, texs: Sequence[str]) -> Floats:
    """Likeness with the letters and without them, averaged, to the nearest of some formulas."""
    if not texs:
        return np.zeros(len(sheet.outlines))
    others = [outline(tex) for tex in texs]
    with_letters = likeness([shape.opening for shape in sheet.outlines], [shape.opening for shape in others])
    skeletons = ([shape.skeleton[: shape.opening_length] for shape in shapes] for shapes in (sheet.outlines, others))
    return np.asarray((with_letters + likeness(*skeletons)).max(1) / 2, dtype=float)
