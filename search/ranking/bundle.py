"""The trained models as named text files, whether they ship with Termula or were trained on this site."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

from search.ranking.folds import Folded, fold_key
from search.ranking.learned.model import FirstPass, LearnedModel
from search.ranking.learned.trees import Forest
from search.ranking.svm import ImageSvm

Model = TypeVar("Model")

SHIPPED_FOLDER = Path(__file__).parents[1] / "shipped"
FOLDS_FILE = "folds.json"
EXAMPLES_FILE = "examples.npz"


def file_name(model: str, fold: int | None) -> str:
    stem = model if fold is None else f"{model}-without-fold-{fold}"
    return f"{stem}.json" if model == "first-pass" else f"{stem}.txt"


@dataclass(frozen=True, eq=False)
class Models:
    """`name` differs between any two sets of models."""

    name: str
    files: Mapping[str, str]

    @cached_property
    def svm(self) -> Folded[ImageSvm]:
        return self._folded("svm", lambda fold: ImageSvm.parse(self.files[file_name("svm", fold)]))

    @cached_property
    def learned(self) -> Folded[LearnedModel]:
        def load(fold: int | None) -> LearnedModel:
            first_pass, *forests = (self.files[file_name(part, fold)] for part in ("first-pass", "trees", "likelihood"))
            return LearnedModel(FirstPass.parse(first_pass), *map(Forest.parse, forests))

        return self._folded("learned", load)

    def trained_on(self, term_key: str) -> bool:
        """Such a term is ranked by models that were trained without it."""
        return any(fold_key(term_key) in folds for folds in self._folds.values())

    @cached_property
    def _folds(self) -> dict[str, dict[str, int]]:
        return dict(json.loads(self.files[FOLDS_FILE]))

    def _folded(self, model: str, load: Callable[[int | None], Model]) -> Folded[Model]:
        return Folded(self._folds[model], cache(load))


@cache
def shipped_models() -> Models:
    paths = (path for path in SHIPPED_FOLDER.iterdir() if path.suffix in (".txt", ".json"))
    return Models("shipped", {path.name: path.read_text("utf-8") for path in paths})
