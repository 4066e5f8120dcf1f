"""Each term that trains a model lies in one of five folds. Reports score it by a model that lacks that fold."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import lru_cache

from search.language.folding import fold as fold_text
from search.ranking.model_set import Models

FOLD_COUNT = 5
FOLDS_FILE = "folds.json"

# For "learned" and for "svm", the fold of each term that trained it, by `fold_key`.
Folds = Mapping[str, Mapping[str, int]]


def fold_key(term_key: str) -> str:
    """A term's letters and digits alone, so that "back-propagation" is held out together with "backpropagation"."""
    return "".join(filter(str.isalnum, fold_text(term_key)))


def assign_folds(term_keys: Iterable[str]) -> dict[str, int]:
    """Folds of equal size, by an order that is arbitrary but the same every time."""
    return {key: place % FOLD_COUNT for place, key in enumerate(shuffled(term_keys))}


def shuffled(term_keys: Iterable[str]) -> list[str]:
    return sorted(set(map(fold_key, term_keys)), key=lambda key: hashlib.sha256(key.encode()).digest())


@lru_cache(maxsize=4)
def folds_of(models: Models) -> Folds:
    return dict(json.loads(models.files[FOLDS_FILE]))


def was_trained_on(models: Models, term_key: str) -> bool:
    return any(fold_key(term_key) in terms for terms in folds_of(models).values())


def fold_file(name: str, fold: int | None) -> str:
    """With no fold, the file of the model that was trained on every term."""
    return name if fold is None else name.replace(".", f"-without-fold-{fold}.")
