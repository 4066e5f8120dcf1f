"""A report's figures as tables of text, which the pages and the command both show."""

from dataclasses import dataclass

from search.evaluation.metrics import CUTS, MEASURES
from search.evaluation.reports import ABLATION_MEASURES, BASELINE, Figures
from search.evaluation.statistics import Estimate
from search.evaluation.trials import PARTS

_CURVES = ("precision", "recall", "F")
_PAIRED = "Brackets hold the 95% interval of the change. A p above 0.05 means that it may well be chance."


@dataclass(frozen=True, slots=True)
class Table:
    """`groups` head the columns after the first in equal shares."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    groups: tuple[str, ...] = ()

    @property
    def group_width(self) -> int:
        return (len(self.header) - 1) // len(self.groups)


def rankers_table(report: Figures) -> Table:
    rankers = report["rankers"]
    rivals = [name for name in rankers if name != BASELINE]
    rows = [
        [
            measure,
            *(_with_interval(figures["overall"][measure]) for figures in rankers.values()),
            *(_paired(rankers[name]["against_paper"][measure]) for name in rivals),
        ]
        for measure in MEASURES
    ]
    header = ["Measure", *map(str.capitalize, rankers), *(f"{name.capitalize()} − {BASELINE}" for name in rivals)]
    note = "Means over terms, on the top ten of all documents, with 95% intervals. An unjudged result counts as wrong."
    return Table("Rankers side by side", header, rows, note + " p is from a paired permutation test." * bool(rivals))


def curves_table(report: Figures, ranker: str) -> Table:
    parts = report["rankers"][ranker]["parts"]
    rows = [[f"{n}", *(f"{parts[part][curve][n - 1]:.2f}" for curve in _CURVES for part in PARTS)] for n in CUTS]
    header = ["Top", *list(PARTS) * len(_CURVES)]
    return Table(f"Precision, recall and F: {ranker} ranker", header, rows, groups=("Precision", "Recall", "F"))


def parts_table(report: Figures, ranker: str) -> Table:
    parts = report["rankers"][ranker]["parts"]
    rows = [[measure, *(f"{parts[part][measure]:.3f}" for part in PARTS)] for measure in MEASURES]
    note = "The paper’s MAP divides by the number of right answers but by ten at most; TREC’s divides by all of them."
    return Table(f"By kind of document: {ranker} ranker", ["Measure", *PARTS], rows, note)


def ablation_table(report: Figures, ranker: str) -> Table | None:
    without = sorted(report["rankers"][ranker]["without"].items(), key=lambda item: item[1]["MRR"]["mean"])
    rows = [[signal, *(_paired(changes[measure]) for measure in ABLATION_MEASURES)] for signal, changes in without]
    note = f"The change when a signal is left out: the further below zero, the more it is needed. {_PAIRED}"
    return (
        Table(f"Each signal left out: {ranker} ranker", ["Without", *ABLATION_MEASURES], rows, note) if rows else None
    )


def data_set_table(report: Figures) -> Table:
    rows = []
    for part, counts in report["data_set"].items():
        share = f"{counts['right'] / counts['formulas']:.2%}" if counts["formulas"] else "–"
        rows.append([part, *(f"{counts[name]:,}" for name in ("documents", "formulas", "right")), share])
    note = "Summed over terms; a term counts each formula once. MIX also holds Markdown, TeX and other documents."
    return Table("Data set", ["Kind", "Documents", "Formulas", "Right", "Share right"], rows, note)


def terms_table(report: Figures) -> Table:
    rankers = list(report["rankers"])
    rows = []
    for term in report["terms"]:
        flags = ", ".join(["sample"] * term["sample"] + ["fold model"] * bool(term["trained"]))
        row = [term["term"] + f" ({flags})" * bool(flags)]
        for figures in (term["rankers"][ranker] for ranker in rankers):
            grades = "".join("?" if grade is None else str(grade) for grade in figures["grades"])
            row += [grades, f"{figures['MRR']:.2f}"]
        rows.append(row)
    header = ["Term", *["Top ten", "RR"] * len(rankers)]
    note = "2 is right, 1 related, 0 wrong and ? unjudged."
    return Table("Terms, worst first", header, rows, note, tuple(map(str.capitalize, rankers)))


def all_tables(report: Figures) -> list[Table]:
    makers = (curves_table, parts_table, ablation_table)
    by_ranker = (table for ranker in report["rankers"] for make in makers if (table := make(report, ranker)))
    return [terms_table(report), data_set_table(report), *by_ranker, rankers_table(report)]


def comparison_tables(comparison: Figures, earlier: int, later: int) -> dict[str, Table]:
    tables = {}
    for ranker, figures in comparison["rankers"].items():
        rows = [
            [name, f"{figures['before'][name]:.3f}", f"{figures['after'][name]:.3f}", _paired(figures["change"][name])]
            for name in MEASURES
        ]
        header = ["Measure", f"Run {earlier}", f"Run {later}", "Change"]
        tables[ranker] = Table(f"{ranker.capitalize()} ranker", header, rows, _PAIRED)
    return tables


def comparison_note(comparison: Figures) -> str:
    if not comparison["terms"]:
        return "These runs have no term in common."
    return (
        f"Terms in both runs: {comparison['terms']}. In only one, and left out: {comparison['unpaired']}."
        f" With labels or documents that changed in between: {comparison['regraded']}."
    )


def _with_interval(estimate: Estimate, style: str = ".3f") -> str:
    interval = "" if estimate["low"] is None else f" [{estimate['low']:{style}}, {estimate['high']:{style}}]"
    return f"{estimate['mean']:{style}}{interval}"


def _paired(change: Estimate) -> str:
    return _with_interval(change, "+z.3f") + (" p<0.001" if change["p"] < 0.001 else f" p={change['p']:.3f}")
