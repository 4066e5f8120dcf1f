"""From a term's judged formulas to its example."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from extraction.tex.standalone import standalone
from search.evaluation.training.examples import RIGHT, UNJUDGED, Example, make_example
from search.formulas.readings import Candidate, Hit
from search.ranking.evidence import Query
from search.ranking.learned.outline import ROW, likeness, outline

ALIKE = 0.87
_SHORTEST_FIRST_ROW = 12
# Judgments by key alone grade an earlier model's top results, so they repeat its taste, and count for less.
_WEIGHT_WITH_TEX = 3


def judged_example(query: Query, hits: Sequence[Hit], judged: list[dict[str, Any]], *, for_svm: bool) -> Example | None:
    """An entry has a `grade`, and the formula's `tex` or just its `key`. A null `path` marks one in no document.

    A candidate takes the grade of the TeX that it most resembles, as a PDF is not always read exactly.
    """
    by_key = {entry["key"]: entry["grade"] for entry in judged if "key" in entry}
    with_tex = [(alone.tex, entry) for entry in judged if "tex" in entry and (alone := standalone(entry["tex"]))]

    def grade(candidates: Sequence[Candidate]) -> list[int]:
        found = [outline(candidate.formula.tex or "").symbols for candidate in candidates]
        known = [(form, entry["grade"]) for tex, entry in with_tex for form in _forms(outline(tex).symbols)]
        known += (
            (form, by_key[each.key])
            for form, each in zip(found, candidates, strict=True)
            if form and each.key in by_key
        )
        alike = likeness(found, [form for form, _ in known])
        resembled = [known[row.argmax()][1] if row.max(initial=0) >= ALIKE else UNJUDGED for row in alike]
        return [by_key.get(each.key, grade) for each, grade in zip(candidates, resembled, strict=True)]

    right_count = sum(entry["grade"] == RIGHT and entry.get("path", "") is not None for entry in judged)
    images = [(tex, entry["grade"]) for tex, entry in with_tex if for_svm and entry.get("path", "") is not None]
    example = make_example(query, hits, grade, right_count, images)
    return example and replace(example, weight=_WEIGHT_WITH_TEX if with_tex else 1)


def _forms(symbols: str) -> list[str]:
    """The whole formula, and its opening rows, where a reader may have cut it short."""
    cuts = (place for place, symbol in enumerate(symbols) if symbol == ROW and place >= _SHORTEST_FIRST_ROW)
    return [symbols, *(symbols[:cut] for cut in cuts)]
