"""How well a method does on documents that it was not trained on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass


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
