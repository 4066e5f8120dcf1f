"""From a term's judged formulas to its example."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from extraction.tex.standalone import standalone
from search.ranking.evidence import Candidate, Hit, Query
from search.ranking.learned.outline import ROW, likeness, outline
from search.training.examples import RIGHT, UNJUDGED, Example, make_example

ALIKE = 0.87
_SHORTEST_FIRST_ROW = 12


def judged_example(query: Query, hits: Sequence[Hit], judged: list[dict[str, Any]], *, for_svm: bool) -> Example | None:
    """An entry has a `grade`, and the formula's `tex` or just its `key`. A null `path` marks one in no document.

    A candidate takes the grade of the TeX that it most resembles, as a PDF is not always read exactly.
    """
    by_key = {entry["key"]: entry["grade"] for entry in judged if "key" in entry}
    with_tex = [(alone.tex, entry) for entry in judged if "tex" in entry and (alone := standalone(entry["tex"]))]
    forms = [(form, entry["grade"]) for tex, entry in with_tex for form in _forms(outline(tex).symbols)]

    def grade(candidates: Sequence[Candidate]) -> list[int]:
        grades = np.array([by_key.get(candidate.key, UNJUDGED) for candidate in candidates])
        if forms:
            found = [outline(candidate.formula.tex or "").symbols for candidate in candidates]
            alike = likeness(found, [form for form, _ in forms])
            grades = np.where(alike.max(1) >= ALIKE, np.array([value for _, value in forms])[alike.argmax(1)], grades)
        return list(grades)

    right_count = sum(entry["grade"] == RIGHT and entry.get("path", "") is not None for entry in judged)
    images = [(tex, entry["grade"]) for tex, entry in with_tex if for_svm and entry.get("path", "") is not None]
    return make_example(query, hits, grade, right_count, images)


def _forms(symbols: str) -> list[str]:
    """The whole formula, and its opening rows, where a reader may have cut it short."""
    cuts = (place for place, symbol in enumerate(symbols) if symbol == ROW and place >= _SHORTEST_FIRST_ROW)
    return [symbols, *(symbols[:cut] for cut in cuts)]
