"""New models against those in use: their figures side by side, and whether they are worse."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from search.evaluation.runs import Plan, score_terms
from search.evaluation.training.examples import Example
from search.evaluation.training.fitting import FIGURES, cross_validated
from search.evaluation.trials import Trial, graded
from search.labels.terms import graded_labels
from search.ranking.bundle import Models

Group = dict[str, Any]

OWN, SHIPPED = "This site’s terms", "Shipped terms"
_PAPER_FIGURE = "MRR of the paper ranker"
_DECIDING = ("P@1", "MRR", "MAP (paper)", _PAPER_FIGURE)
_PRICE_OF_A_GAIN = 0.01  # what the shipped terms may lose, if the site's own gain
_ROUNDING = 1e-9


def compare(before: Models, after: Models, shipped: Sequence[Example]) -> list[Group]:
    """The site's terms are chosen and scored as an evaluation does it. `terms` counts those in the means."""
    labels = graded_labels(with_samples=False)
    trials = [score_terms(labels, models, Plan(ablation=False)).trials for models in (before, after)]
    groups = [_group(OWN, len(trials[1]), *map(_means, trials))] if all(trials) else []
    answerable = sum(bool(example.right_count) for example in shipped)
    return [*groups, _group(SHIPPED, answerable, *(cross_validated(models, shipped) for models in (before, after)))]


def setback(groups: Sequence[Group]) -> str:
    """The first figure that makes the new models worse, in words; empty if there is none."""
    deciding = [(group["name"], each) for group in groups for each in group["figures"] if each["name"] in _DECIDING]
    has_gained = any(name == OWN and each["after"] > each["before"] + _ROUNDING for name, each in deciding)
    for name, each in deciding:
        if each["before"] - each["after"] > (_PRICE_OF_A_GAIN if name == SHIPPED and has_gained else _ROUNDING):
            return f"{each['name']} fell from {each['before']:.3f} to {each['after']:.3f} on {name.lower()}"
    return ""


def _means(trials: Sequence[Trial]) -> dict[str, float]:
    measures = [graded(trial, "learned").measures() for trial in trials]
    means = {name: fmean(term[name] for term in measures) for name in FIGURES}
    return means | {_PAPER_FIGURE: fmean(graded(trial, "paper").reciprocal_rank() for trial in trials)}


def _group(name: str, terms: int, before: dict[str, float], after: dict[str, float]) -> Group:
    figures = [{"name": figure, "before": before[figure], "after": after[figure]} for figure in after]
    return {"name": name, "terms": terms, "figures": figures}
