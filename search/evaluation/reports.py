"""The figures of a run, and of two runs side by side, as plain data."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from search.evaluation.metrics import CUTS, MEASURES, f_measure
from search.evaluation.statistics import Estimate, difference, estimate
from search.evaluation.trials import MIX, PARTS, Trial, graded
from search.language.terms import Term

BASELINE = "paper"
ABLATION_MEASURES = ("P@1", "MRR", "MAP (paper)", "Judged")

Figures = dict[str, Any]


def report(trials: Sequence[Trial], default_ranker: str) -> Figures:
    """Terms come worst first by the default ranker."""
    rankers = _rankers(trials)
    by_term = {ranker: _columns(trials, ranker) for ranker in rankers}
    terms = [_term(trial, rankers) for trial in trials]
    return {
        "rankers": {
            ranker: {
                "overall": {measure: estimate(values) for measure, values in by_term[ranker].items()},
                "against_paper": _differences(by_term[ranker], by_term[BASELINE]) if ranker != BASELINE else None,
                "parts": {part: _part(trials, ranker, part) for part in PARTS},
                "without": {
                    signal: _differences(_columns(trials, ranker, without=signal), by_term[ranker], ABLATION_MEASURES)
                    for signal in trials[0]["without"].get(ranker, ())
                },
            }
            for ranker in rankers
        },
        "data_set": {
            part: {
                count: sum(trial["parts"][part][count] for trial in trials)
                for count in ("right", "formulas", "documents")
            }
            for part in PARTS
        },
        "terms": sorted(terms, key=lambda row: [row["rankers"][default_ranker][each] for each in ("MRR", "nDCG")]),
    }


def comparison(earlier: Sequence[Trial], later: Sequence[Trial]) -> Figures:
    """On the terms that both runs scored. Each run keeps the labels of its own day."""
    by_key = {_key(trial): trial for trial in earlier}
    after = [trial for trial in later if _key(trial) in by_key]
    before = [by_key[_key(trial)] for trial in after]
    pairs = list(zip(before, after, strict=True))
    rankers = {}
    for ranker in (ranker for ranker in _rankers(later) if pairs and ranker in _rankers(earlier)):
        old, new = _columns(before, ranker), _columns(after, ranker)
        moved = (
            {"term": trial["term"], "before": was, "after": now}
            for trial, was, now in zip(after, old["MRR"], new["MRR"], strict=True)
            if was != now
        )
        rankers[ranker] = {
            "before": {measure: fmean(values) for measure, values in old.items()},
            "after": {measure: fmean(values) for measure, values in new.items()},
            "change": _differences(new, old),
            "moved": sorted(moved, key=_change),
        }
    return {
        "terms": len(pairs),
        "unpaired": len(earlier) + len(later) - 2 * len(pairs),
        "regraded": sum(old["parts"][MIX]["grades"] != new["parts"][MIX]["grades"] for old, new in pairs),
        "rankers": rankers,
    }


def _key(trial: Trial) -> str:
    """Today's, as a saved run keeps the keys of its release."""
    return Term(trial["term"]).key


def _change(moved: Figures) -> float:
    return float(moved["after"] - moved["before"])


def _rankers(trials: Sequence[Trial]) -> list[str]:
    return list(trials[0]["parts"][MIX]["lists"])


def _columns(trials: Sequence[Trial], ranker: str, part: str = MIX, without: str = "") -> dict[str, list[float]]:
    rows = [graded(trial, ranker, part, without).measures() for trial in trials]
    return {measure: [row[measure] for row in rows] for measure in MEASURES}


def _differences(
    columns: dict[str, list[float]], baseline: dict[str, list[float]], measures: Sequence[str] = MEASURES
) -> dict[str, Estimate]:
    return {measure: difference(columns[measure], baseline[measure]) for measure in measures}


def _part(trials: Sequence[Trial], ranker: str, part: str) -> Figures:
    lists = [graded(trial, ranker, part) for trial in trials]
    precision = [fmean(each.precision(n) for each in lists) for n in CUTS]
    recall = [fmean(each.recall(n) for each in lists) for n in CUTS]
    means = {measure: fmean(values) for measure, values in _columns(trials, ranker, part).items()}
    return {"precision": precision, "recall": recall, "F": list(map(f_measure, precision, recall)), **means}


def _term(trial: Trial, rankers: Sequence[str]) -> Figures:
    lists = {ranker: graded(trial, ranker) for ranker in rankers}
    return {
        "term": trial["term"],
        "sample": trial["sample"],
        "trained": trial["trained"],
        "right": trial["parts"][MIX]["right"],
        "rankers": {ranker: {"grades": each.grades, **each.measures()} for ranker, each in lists.items()},
    }
