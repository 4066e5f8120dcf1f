"""The rankers' trained models as named text files, whether they ship with Termula or were trained on this site."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from search.ranking.learned.model import FirstPass, LearnedModel
from search.ranking.learned.trees import Forest
from search.ranking.svm import ImageSvm

SHIPPED_FOLDER = Path(__file__).parents[1] / "shipped"
LEARNED_FILES = ("first-pass.json", "trees.txt", "likelihood.txt", "sieve.txt")
SVM_FILE = "svm.txt"


@dataclass(frozen=True, eq=False)
class Models:
    """`name` differs between any two sets of models."""

    name: str
    files: Mapping[str, str]

    @cached_property
    def svm(self) -> ImageSvm:
        return ImageSvm.parse(self.files[SVM_FILE])

    @cached_property
    def learned(self) -> LearnedModel:
        first_pass, *forests = (self.files[name] for name in LEARNED_FILES if name in self.files)
        return LearnedModel(FirstPass.parse(first_pass), *map(Forest.parse, forests))


@cache
def shipped_models() -> Models:
    paths = (path for path in SHIPPED_FOLDER.iterdir() if path.suffix in (".txt", ".json"))
    return Models("shipped", {path.name: path.read_text("utf-8") for path in paths})
