"""No model ranks a term that it was trained on."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from search.language.folding import fold as fold_text

Model = TypeVar("Model")

FOLD_COUNT = 5


def fold_key(term_key: str) -> str:
    """A term's letters and digits alone, so that "back-propagation" is held out together with "backpropagation"."""
    return "".join(filter(str.isalnum, fold_text(term_key)))


def assign_folds(term_keys: Iterable[str]) -> dict[str, int]:
    """Folds of equal size, by an order that is arbitrary but the same every time. By `fold_key`."""
    return {key: place % FOLD_COUNT for place, key in enumerate(shuffled(term_keys))}


def shuffled(term_keys: Iterable[str]) -> list[str]:
    return sorted(set(map(fold_key, term_keys)), key=lambda key: hashlib.sha256(key.encode()).digest())


@dataclass(frozen=True, eq=False)
class Folded(Generic[Model]):
    """A model trained on every term in `folds`, and for each fold one trained without that fold's terms.

    `load` is given the fold, or None for the whole model, when that model is first needed.
    """

    folds: Mapping[str, int]
    load: Callable[[int | None], Model]

    def for_term(self, term_key: str) -> Model:
        return self.load(self.folds.get(fold_key(term_key)))

    def load_all(self) -> None:
        for fold in (None, *set(self.folds.values())):
            self.load(fold)
