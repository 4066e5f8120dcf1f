"""A finished run as files for spreadsheets and for trec_eval."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from search.evaluation.metrics import DEPTH, MEASURES
from search.evaluation.models import Run
from search.evaluation.reports import Figures
from search.evaluation.trials import PARTS, Trial, graded
from search.runtime.tables import write_csv


def downloads(run: Run) -> dict[str, Callable[[], bytes]]:
    """What writes each file, by its name."""
    files: dict[str, Callable[[], bytes]] = {
        "figures.csv": lambda: write_csv(_figure_rows(run.summary)),
        "terms.csv": lambda: write_csv(_term_rows(run.outcome["trials"])),
        "topics.txt": lambda: "".join(f"{trial['key']}\t{trial['term']}\n" for trial in run.outcome["trials"]).encode(),
    }
    for part in PARTS:
        files[f"qrels-{part.lower()}.txt"] = partial(_qrels, run, part)
        for ranker in run.summary["rankers"]:
            files[f"run-{ranker}-{part.lower()}.txt"] = partial(_trec_run, run, part, ranker)
    return files


def _qrels(run: Run, part: str) -> bytes:
    """A term with nothing judged gets one line too, or trec_eval would leave it out of its means."""
    return "".join(
        f"{trial['key']} 0 {name} {grade}\n"
        for trial in run.outcome["trials"]
        for name, grade in (trial["parts"][part]["grades"] or {"none": 0}).items()
    ).encode()


def _trec_run(run: Run, part: str, ranker: str) -> bytes:
    """Scores fall strictly: trec_eval sorts by score, and would reorder the ranker's ties."""
    return "".join(
        f"{trial['key']} Q0 {name} {place} {DEPTH + 1 - place} termula-{ranker}\n"
        for trial in run.outcome["trials"]
        for place, name in enumerate(trial["parts"][part]["lists"][ranker], 1)
    ).encode()


def _figure_rows(report: Figures) -> Iterator[Sequence[object]]:
    yield "ranker", "documents", "comparison", "measure", "value", "low", "high", "p"
    for ranker, figures in report["rankers"].items():
        estimates = {"": figures["overall"], "minus paper": figures["against_paper"] or {}}
        estimates |= {f"change without {signal}": changes for signal, changes in figures["without"].items()}
        for comparison, by_measure in estimates.items():
            for measure, each in by_measure.items():
                yield ranker, "MIX", comparison, measure, each["mean"], each["low"], each["high"], each.get("p")
        for part, means in figures["parts"].items():
            values = {measure: means[measure] for measure in MEASURES if part != "MIX"}
            for curve in ("precision", "recall", "F"):
                values |= {f"{curve}@{n}": value for n, value in enumerate(means[curve], 1)}
            yield from ((ranker, part, "", measure, value, None, None, None) for measure, value in values.items())
    for part, counts in report["data_set"].items():
        yield from (("", part, "", name, count, None, None, None) for name, count in counts.items())


def _term_rows(trials: Sequence[Trial]) -> Iterator[Sequence[object]]:
    yield "term", "sample", "trained on", "ranker", "documents", "right answers", *MEASURES
    for trial in trials:
        about = trial["term"], int(trial["sample"]), trial["trained"]
        for name, part in trial["parts"].items():
            for ranker in part["lists"]:
                yield *about, ranker, name, part["right"], *graded(trial, ranker, name).measures().values()
