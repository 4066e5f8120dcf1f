"""The models that never saw a term. A site's training stores its own; the shipped models' are made on demand."""

import hashlib
import json
import logging
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from search.evaluation.folds import FOLD_COUNT, fold_file, fold_key, folds_of, was_trained_on
from search.evaluation.training import examples
from search.evaluation.training.trainer import HOW_TO_INSTALL, TrainingError, fit, has_extra
from search.ranking.model_set import LEARNED_FILES, SVM_FILE, Models
from search.runtime.files import replacing

logger = logging.getLogger(__name__)


def can_hold_out(models: Models) -> bool:
    return _stores_folds(models) or has_extra()


def held_out(models: Models, term_key: str) -> Models:
    """The first call for a term of the shipped models trains their fold models, which takes minutes."""
    if not was_trained_on(models, term_key):
        return models
    folds, key = folds_of(models), fold_key(term_key)
    return _without(models, folds["learned"].get(key), folds["svm"].get(key))


def cache_fold_files(models: Models, examples_file: Path, files: Mapping[str, str]) -> None:
    path = _cache_path(models, examples_file)
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(json.dumps(files), "utf-8")


def _stores_folds(models: Models) -> bool:
    return fold_file(SVM_FILE, 0) in models.files


@lru_cache(maxsize=(FOLD_COUNT + 1) ** 2)
def _without(models: Models, learned_fold: int | None, svm_fold: int | None) -> Models:
    files = {**models.files, **_fold_files(models)}
    folds = dict.fromkeys(LEARNED_FILES, learned_fold) | {SVM_FILE: svm_fold}
    chosen = {name: files[fold_file(name, fold)] for name, fold in folds.items() if name in models.files}
    return Models(f"{models.name} without folds {learned_fold} and {svm_fold}", chosen)


@lru_cache(maxsize=2)
def _fold_files(models: Models) -> Mapping[str, str]:
    if _stores_folds(models):
        return models.files
    source = examples.shipped_file()
    if not (path := _cache_path(models, source)).exists():
        known, folds = examples.load_examples(source), folds_of(models)
        if any(example.term_key not in folds["learned"] for example in known):
            raise TrainingError(f"The installed examples are not those of the shipped models. {HOW_TO_INSTALL}")
        logger.warning("Training the fold models of the shipped ranker. This takes a few minutes, once.")
        cache_fold_files(models, source, fit(known, folds, range(FOLD_COUNT)))
    return dict(json.loads(path.read_text("utf-8")))


def _cache_path(models: Models, examples_file: Path) -> Path:
    digest = hashlib.sha256(examples_file.read_bytes() + json.dumps(models.files, sort_keys=True).encode())
    return Path(settings.TERMULA.home, "fold-models", f"{digest.hexdigest()}.json")
