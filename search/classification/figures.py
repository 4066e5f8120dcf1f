"""How well a method does on documents that it was not trained on."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupShuffleSplit, StratifiedGroupKFold

from search.classification.examples import Example

Places = NDArray[np.intp]
Split = tuple[Places, Places]
_LEAST_SITES = 5
_DRAWS = 50


@dataclass(frozen=True)
class Verdict:
    truth: str
    label: str
    probability: float


@dataclass(frozen=True)
class ClassFigures:
    label: str
    documents: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Figures:
    """`macro_f1` is the mean over every class that is either true or predicted of some document."""

    documents: int
    accuracy: float
    macro_f1: float
    calibration_error: float
    classes: list[ClassFigures]


def figures(verdicts: Sequence[Verdict]) -> Figures:
    true, said = Counter(each.truth for each in verdicts), Counter(each.label for each in verdicts)
    right = Counter(each.label for each in verdicts if each.label == each.truth)
    classes = [
        ClassFigures(
            label=label,
            documents=true[label],
            precision=right[label] / max(said[label], 1),
            recall=right[label] / max(true[label], 1),
            f1=2 * right[label] / (true[label] + said[label]),
        )
        for label in sorted(true | said)
    ]
    macro_f1 = sum(each.f1 for each in classes) / len(classes)
    return Figures(len(verdicts), right.total() / len(verdicts), macro_f1, _calibration_error(verdicts), classes)


def _calibration_error(verdicts: Sequence[Verdict]) -> float:
    """The mean gap between probability and accuracy, over ten bands of probability."""
    gaps = [0.0] * 10
    for each in verdicts:
        gaps[min(int(10 * each.probability), 9)] += each.probability - (each.label == each.truth)
    return sum(map(abs, gaps)) / len(verdicts)


def by_site(examples: Sequence[Example]) -> bool:
    """False where too few sites are known, or most classes are one site each: a test site would be a class unseen."""
    pairs = {(example.label, example.site) for example in examples if example.site}
    sites_of_class = Counter(label for label, _ in pairs)
    spread = sum(count > 1 for count in sites_of_class.values())
    return len({site for _, site in pairs}) >= _LEAST_SITES and 2 * spread > len({each.label for each in examples})


def groups(examples: Sequence[Example]) -> list[str]:
    """A document with no site is a site of its own."""
    grouped = by_site(examples)
    return [(grouped and example.site) or f"#{place}" for place, example in enumerate(examples)]


def folds(examples: Sequence[Example], count: int, seed: int = 0) -> list[Split]:
    """Fewer than `count` if there are too few documents, and none if no class has two."""
    labels, sites = [example.label for example in examples], groups(examples)
    count = min(count, len(set(sites)), max(Counter(labels).values()))
    if count < 2:
        return []
    if not by_site(examples):
        dealt = np.empty(len(examples), int)
        dealt[_shuffled_within_classes(labels, seed)] = np.arange(len(examples)) % count
        return [(np.flatnonzero(dealt != fold), np.flatnonzero(dealt == fold)) for fold in range(count)]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a class smaller than the count is fine
        splits = StratifiedGroupKFold(count, shuffle=True, random_state=seed).split(labels, labels, sites)
        return [(train, test) for train, test in splits if len(train) and len(test)]


def holdout(examples: Sequence[Example], share: float, seed: int = 0) -> Split:
    """About `share` of each class for testing. By site, the draw that comes nearest to that."""
    labels = [example.label for example in examples]
    if not by_site(examples):
        order = _shuffled_within_classes(labels, seed)
        is_test = np.diff(np.floor(np.arange(len(order) + 1) * share)) > 0
        return np.sort(order[~is_test]), np.sort(order[is_test])
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    draws = GroupShuffleSplit(_DRAWS, test_size=share, random_state=seed).split(labels, groups=groups(examples))
    train, test = min(
        draws, key=lambda draw: np.abs(np.bincount(classes[draw[1]], minlength=len(sizes)) / sizes - share).sum()
    )
    return train, test


def _shuffled_within_classes(labels: Sequence[str], seed: int) -> Places:
    return np.lexsort((np.random.default_rng(seed).random(len(labels)), np.array(labels)))
