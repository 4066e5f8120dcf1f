"""Run the experiments, and set out their results as records, as tables and as a plot."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from search.classification import experiments
from search.classification.examples import Example
from search.classification.experiments import ComparisonResult, DividerResult, Trial
from search.classification.figures import Figures, by_site, figures
from search.classification.methods import Method
from search.runtime.files import replacing

_THESES_TEST_SHARE = 0.25
_PAGES_TEST_SHARE = 0.3


@dataclass(frozen=True)
class Section:
    """One experiment, for programs and for people."""

    records: list[dict[str, Any]]
    lines: list[str]


@dataclass(frozen=True)
class Report:
    examples: Sequence[Example]
    folds: int | None = None
    seed: int = 0

    def of_method(self, method: Method) -> Section:
        over = self._trials(_THESES_TEST_SHARE, self.folds)
        result = figures(experiments.verdicts(method, over))
        record = {"experiment": "method", "method": method.name, **asdict(result)}
        return Section([record], [f"Method {method.name}: {self._split(over)}", *_class_table(result)])

    def of_dividers(self, plot: Path) -> Section:
        over = self._trials(_THESES_TEST_SHARE, None)
        results = list(experiments.divider_experiment(over[0]))
        _plot(results, plot)
        header = ("method", "divider", "features", "accuracy", "select s", "train s", "classify s", "total s")
        lines = [f"Naive Bayes over the dividers: {self._split(over)}", *_table(header, [*map(_divider_row, results)])]
        records = [{"experiment": "dividers", **asdict(each), "plot": str(plot)} for each in results]
        return Section(records, [*lines, f"The plot is in {plot}"])

    def of_comparison(self, seconds: float) -> Section:
        over = self._trials(_PAGES_TEST_SHARE, self.folds)
        results = list(experiments.comparison(over, seconds))
        header = ("learner", "title, address", "stems, stop words", "weighting", "SMOTE", "accuracy", "macro-F1")
        lines = [f"Learners compared: {self._split(over)}", *_table(header, [*map(_comparison_row, results)])]
        for learner in dict.fromkeys(each.learner for each in results):
            best = max((each for each in results if each.learner == learner), key=lambda each: each.figures.accuracy)
            title = f"Ensemble of {', '.join(best.members)}" if best.members else f"The most accurate row of {learner}"
            lines += ("", title, *_class_table(best.figures))
        records = [{"experiment": "comparison", **asdict(each), **asdict(each.figures)} for each in results]
        return Section([{name: each[name] for name in each if name != "figures"} for each in records], lines)

    def _trials(self, share: float, folds: int | None) -> list[Trial]:
        return experiments.trials(self.examples, share=share, folds=folds, seed=self.seed)

    def _split(self, over: Sequence[Trial]) -> str:
        sizes = f"{len(over)} folds" if over[1:] else f"{len(over[0][0])} to train, {len(over[0][1])} to test"
        return f"{sizes}, {'split by site' if by_site(self.examples) else 'split at random within each class'}"


def _divider_row(result: DividerResult) -> Sequence[object]:
    seconds = result.selecting_seconds, result.training_seconds, result.classifying_seconds
    return result.method, result.divider or "no cut", result.features, result.accuracy, *seconds, sum(seconds)


def _comparison_row(result: ComparisonResult) -> Sequence[object]:
    treatment = result.title_and_address, result.stemmed, result.weighting, result.smote
    return result.learner, *treatment, result.figures.accuracy, result.figures.macro_f1


def _class_table(result: Figures) -> Iterator[str]:
    rows = [(each.label, each.documents, each.precision, each.recall, each.f1) for each in result.classes]
    yield from _table(("class", "documents", "precision", "recall", "F1"), rows)
    yield f"Accuracy {result.accuracy:.3f}, macro-F1 {result.macro_f1:.3f}"


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    cells = [header, *([*map(_cell, row)] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *rest in cells:
        yield "  ".join(("", name.ljust(first), *map(str.rjust, rest, widths)))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def _plot(results: Sequence[DividerResult], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Features", ylabel="Accuracy", title="Naive Bayes by divider")
    for method, legend in (("bayes", "a term counts once"), ("bayes-counts", "terms weighted by count")):
        points = [(each.features, each.accuracy, each.divider) for each in results if each.method == method]
        drawn = [(count, accuracy, divider) for count, accuracy, divider in points if accuracy is not None]
        axes.plot([point[0] for point in drawn], [point[1] for point in drawn], marker="o", label=legend)
        for count, accuracy, divider in drawn if method == "bayes" else ():
            axes.annotate(str(divider or "no cut"), (count, accuracy), (0, -14), textcoords="offset points", size=8)
    axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=120)
