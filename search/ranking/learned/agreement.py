"""Signals from the other formulas of a search. Independent sites agree on a definition, and not on an example.

The formulas that score best on their own evidence vote for those that resemble them, each site once.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from search.ranking.learned.bags import Bags, Runs
from search.ranking.learned.outline import Outline, likeness
from search.ranking.learned.sheet import Sheet

Column = NDArray[np.floating]

VOTERS = 40
NEARLY_THE_SAME = 0.8
_NEIGHBOURHOOD = 1500  # characters
_NO_NEIGHBOUR = -9.0
_LONGEST_FOR_RUNS = 120
# Ways to compare two formulas, each with the likeness that any two have by chance.
_VIEWS: dict[str, tuple[Callable[[Outline], str], float]] = {
    "symbols": (lambda shape: shape.symbols, 0.4),
    "skeleton": (lambda shape: shape.skeleton, 0.55),
    "opening": (lambda shape: shape.opening, 0.45),
    "right_side": (lambda shape: shape.right_side, 0.45),
}


def agreement_signals(sheet: Sheet, scores: Column) -> dict[str, Column]:
    sites, documents, _ = sheet.places.T
    voters = np.argsort(-scores, kind="stable")[:VOTERS]
    weights = np.exp(scores[voters] - scores.max())
    elsewhere = sites[:, None] != sites[voters]
    same_site = ~elsewhere & (np.arange(len(scores))[:, None] != voters)
    in_site_order = np.argsort(sites[voters], kind="stable")
    _, site_starts = np.unique(sites[voters][in_site_order], return_index=True)
    signals: dict[str, Column] = {}
    for name, alike in _likenesses(sheet, voters).items():
        votes = alike * weights
        by_site = np.maximum.reduceat((votes * elsewhere)[:, in_site_order], site_starts, axis=1)
        total = by_site.sum(1)
        signals[f"agreement.{name}"] = total
        signals[f"agreement.{name}_best"] = by_site.max(1)
        signals[f"agreement.{name}_share"] = total / (total.max() + 1e-6)
        signals[f"agreement.{name}_own_site"] = (votes * same_site).max(1)
    best_in_document = np.where(documents[:, None] == documents, scores, -np.inf).max(1)
    return signals | {
        "standing.behind_best": scores - scores.max(),
        "standing.rank": np.log1p(np.argsort(np.argsort(-scores, kind="stable"))),
        "standing.in_document": scores - best_in_document,
        "standing.of_document": best_in_document - scores.max(),
        **_among_all(sheet, scores),
    }


def _likenesses(sheet: Sheet, voters: NDArray[np.intp]) -> dict[str, Column]:
    likenesses: dict[str, Column] = {}
    for name, (view, chance) in _VIEWS.items():
        texts = [view(shape) for shape in sheet.outlines]
        beyond_chance = (likeness(texts, [texts[voter] for voter in voters]) - chance) / (1 - chance)
        likenesses[name] = np.maximum(beyond_chance, 0) ** 1.5
    heads = _head_numbers(sheet.outlines)
    return likenesses | {
        "head": (heads[:, None] == heads[voters]).astype(float),
        "rare_runs": _cosines(_symbol_runs(sheet.outlines), voters),
        "wording": _cosines(sheet.wording, voters),
    }


def _among_all(sheet: Sheet, scores: Column) -> dict[str, Column]:
    sites, documents, offsets = sheet.places.T
    texts, heads = [shape.symbols for shape in sheet.outlines], _head_numbers(sheet.outlines)
    twins = likeness(texts, texts) > NEARLY_THE_SAME
    ahead = np.where(documents[:, None] == documents, offsets[:, None] - offsets, 0)
    twins_by_site = (twins & (sites[:, None] != sites)) @ (sites[:, None] == np.unique(sites))
    return {
        "agreement.sites": twins_by_site.sum(1),
        "place.twins_before": (twins & (ahead > 0)).sum(1),
        "place.same_head_before": ((heads[:, None] == heads) & (ahead > 0)).sum(1),
        "standing.of_previous": np.where((ahead > 0) & (ahead < _NEIGHBOURHOOD), scores, _NO_NEIGHBOUR).max(1),
        "standing.of_next": np.where((ahead < 0) & (ahead > -_NEIGHBOURHOOD), scores, _NO_NEIGHBOUR).max(1),
    }


def _head_numbers(outlines: Sequence[Outline]) -> NDArray[np.int64]:
    """Equal for formulas that define the same thing. One with no relation has a number to itself."""
    first: dict[str, int] = {}
    numbered = enumerate(outlines)
    return np.array([first.setdefault(shape.head, n) if shape.head != shape.symbols else n for n, shape in numbered])


def _symbol_runs(outlines: Sequence[Outline]) -> Bags:
    runs = Runs.of([shape.symbols[:_LONGEST_FOR_RUNS] for shape in outlines])
    return Bags.of_pairs(runs.owners, runs.numbers, len(outlines))


def _cosines(bags: Bags, voters: NDArray[np.intp]) -> Column:
    """Weighted so that what the whole shortlist has in common counts for nothing."""
    count, owners = len(bags.sizes), bags.owners
    _, tokens, holders = np.unique(bags.tokens, return_inverse=True, return_counts=True)
    values = np.log((count + 1) / (holders + 1))[tokens]
    values /= np.sqrt(np.bincount(owners, values**2, count) + 1e-9)[owners]
    is_voted = np.zeros(len(holders), bool)
    is_voted[tokens[np.isin(owners, voters)]] = True
    is_voted &= holders > 1  # any other token adds only to a formula's likeness to itself, which is no vote
    kept, columns = is_voted[tokens], np.cumsum(is_voted) - 1
    vectors = np.zeros((count, is_voted.sum()), np.float32)
    vectors[owners[kept], columns[tokens[kept]]] = values[kept]
    return vectors @ vectors[voters].T
