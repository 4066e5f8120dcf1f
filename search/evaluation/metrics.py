"""The measures of one ranked list. docs/evaluation.md defines them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log2

DEPTH = 10
RIGHT = 2
CUTS = range(1, DEPTH + 1)
MEASURES = ("P@1", "MRR", "MAP (paper)", "MAP (TREC)", "nDCG", "Judged")


@dataclass(frozen=True, slots=True)
class Graded:
    """`grades` are those of the results in order, None if unjudged. `known` are those of all that could be returned."""

    grades: Sequence[int | None]
    known: Sequence[int]

    def precision(self, n: int) -> float:
        return len(self._right_places(n)) / n

    def recall(self, n: int) -> float:
        return _share(len(self._right_places(n)), self.known.count(RIGHT))

    def reciprocal_rank(self) -> float:
        return max((1 / place for place in self._right_places(DEPTH)), default=0.0)

    def paper_average_precision(self) -> float:
        """Ten right answers in ten places score 1, however many more there are."""
        return _share(self._precision_sum(), min(DEPTH, self.known.count(RIGHT)))

    def trec_average_precision(self) -> float:
        return _share(self._precision_sum(), self.known.count(RIGHT))

    def ndcg(self) -> float:
        return _share(_gain(self.grades[:DEPTH]), _gain(sorted(self.known, reverse=True)[:DEPTH]))

    def judged(self) -> float:
        """An empty list hides no right answer, and counts as judged."""
        top = self.grades[:DEPTH]
        return sum(grade is not None for grade in top) / len(top) if top else 1.0

    def measures(self) -> dict[str, float]:
        """Under the names of their means."""
        precisions = self.paper_average_precision(), self.trec_average_precision()
        values = self.precision(1), self.reciprocal_rank(), *precisions, self.ndcg(), self.judged()
        return dict(zip(MEASURES, values, strict=True))

    def _right_places(self, n: int) -> list[int]:
        return [place for place, grade in enumerate(self.grades[:n], 1) if grade == RIGHT]

    def _precision_sum(self) -> float:
        return sum(count / place for count, place in enumerate(self._right_places(DEPTH), 1))


def f_measure(precision: float, recall: float) -> float:
    return _share(2 * precision * recall, precision + recall)


def _gain(grades: Iterable[int | None]) -> float:
    return sum((grade or 0) / log2(place + 1) for place, grade in enumerate(grades, 1))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
