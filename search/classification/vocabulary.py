"""Choose and weight a model's features from its training documents."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_selection import chi2

from search.classification.errors import NoFeaturesError
from search.classification.features import MEASURED, Features
from search.classification.methods import Recipe
from search.classification.vectors import Columns, Vectoriser

_FEW_DOCUMENTS = 200  # below this, a word that one document has is still worth keeping
_LEAST_SPREAD = 0.25  # so that a rare cue is not blown up


def fit_vectoriser(
    recipe: Recipe, documents: Sequence[Features], labels: Sequence[str], sites: Sequence[str]
) -> Vectoriser:
    columns = [_columns(recipe, block, documents, sites) for block in recipe.blocks]
    vectoriser = Vectoriser(recipe.weighting, [each for each in columns if each.names])
    if not vectoriser.columns:
        advice = " A larger divider keeps more." if recipe.divider else ""
        raise NoFeaturesError(f"The documents leave no words to learn from.{advice}")
    if recipe.best and vectoriser.width > recipe.best:
        return _best(vectoriser, np.nan_to_num(chi2(matrix(vectoriser, documents), labels)[0]), recipe.best)
    return vectoriser


def matrix(vectoriser: Vectoriser, documents: Sequence[Features]) -> csr_matrix:
    places, values = zip(*map(vectoriser.entries, documents), strict=True)
    starts = np.cumsum([0, *map(len, places)], dtype=np.int32)
    rows = csr_matrix((np.concatenate(values), np.concatenate(places), starts), (len(documents), vectoriser.width))
    rows.sort_indices()
    return rows


def _columns(recipe: Recipe, block: str, documents: Sequence[Features], sites: Sequence[str]) -> Columns:
    blocks = [document.block(block) for document in documents]
    frequencies: Counter[str] = Counter()
    for each in blocks:
        frequencies.update(each.keys())
    if block in MEASURED:
        names = sorted(frequencies)
        scales = [1 / max(float(np.std([each.get(name, 0) for each in blocks])), _LEAST_SPREAD) for name in names]
        return Columns(block, recipe.blocks[block], names, np.array(scales, np.float32))
    cut: float = recipe.least_documents - 1 if len(documents) >= _FEW_DOCUMENTS else 0
    if recipe.divider and frequencies:
        cut = (max(frequencies.values()) + frequencies.total() / len(frequencies)) / recipe.divider
    names = sorted(name for name, frequency in frequencies.items() if frequency > cut)
    if recipe.least_sites > 1 and len(set(sites)) >= 2 * recipe.least_sites:
        by_site: dict[str, set[str]] = defaultdict(set)
        for site, each in zip(sites, blocks, strict=True):
            by_site[site].update(each)
        spread = Counter(name for each_site in by_site.values() for name in each_site)
        names = [name for name in names if spread[name] >= recipe.least_sites]
    inverse = 1 + np.log((1 + len(documents)) / (1 + np.array([frequencies[name] for name in names])))
    weights = inverse if recipe.weighting == "tf-idf" else np.ones(len(names))
    return Columns(block, recipe.blocks[block], names, weights.astype(np.float32))


def _best(vectoriser: Vectoriser, scores: np.ndarray, count: int) -> Vectoriser:
    chosen = np.zeros(len(scores), bool)
    chosen[np.argsort(-scores, kind="stable")[:count]] = True
    columns, start = [], 0
    for each in vectoriser.columns:
        kept = np.flatnonzero(chosen[start : start + len(each.names)] | (each.block in MEASURED))
        start += len(each.names)
        columns.append(replace(each, names=[each.names[place] for place in kept.tolist()], scales=each.scales[kept]))
    return replace(vectoriser, columns=[each for each in columns if each.names])
