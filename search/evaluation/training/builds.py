"""Build the models and the examples that ship with Termula, from files of judged formulas."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings

from search.evaluation.folds import FOLDS_FILE, fold_key, shuffled
from search.evaluation.training.comparison import cross_validated
from search.evaluation.training.examples import FILE_NAME, PACKAGE, Example, load_examples, save_examples
from search.evaluation.training.fold_models import cache_fold_files
from search.evaluation.training.judgments import judged_example
from search.evaluation.training.trainer import TrainingError, require_extra, train
from search.language.terms import Term
from search.ranking.model_set import LEARNED_FILES, SVM_FILE, Models
from search.runtime.files import replacing
from search.searches.evidence import gather
from search.searches.jobs import run_search
from search.searches.listings import load_listings
from search.searches.reuse import begin_search
from search.sources.registry import configured_sources

SVM_TERMS = 40  # the paper used 30; the rest are left for testing it


def build_models(paths: Sequence[Path], folder: Path, on_progress: Callable[[str], None]) -> dict[str, float]:
    """Searches for each term with the configured sources. Returns the cross-validated figures."""
    require_extra()
    topics = [topic for path in paths for topic in _read_topics(path)]
    for_svm = shuffled(term.key for term, judged in topics if any("tex" in entry for entry in judged))[:SVM_TERMS]
    examples = []
    for done, (term, judged) in enumerate(topics):
        on_progress(f"Searching: {done} of {len(topics)} terms done")
        search, is_new = begin_search(term, thorough=True, join_unfinished=False)
        if is_new:
            run_search(search, configured_sources(settings.TERMULA))
        query, hits = gather(search, load_listings(search, storable_only=True))
        hits = [hit for hit in hits if hit.origin != "sample"]
        if example := judged_example(query, hits, judged, for_svm=fold_key(term.key) in for_svm):
            examples.append(example)
    if not examples:
        raise TrainingError("The sources have no formula for any of the terms.")
    try:
        return _train_into(folder, examples, on_progress)
    except OSError as error:
        raise TrainingError(f"Cannot write to {folder}: {error.strerror}.") from None


def _train_into(folder: Path, examples: Sequence[Example], on_progress: Callable[[str], None]) -> dict[str, float]:
    folder.mkdir(parents=True, exist_ok=True)
    examples_file = _examples_folder(folder.resolve()) / FILE_NAME
    with ExitStack() as together:  # files of two builds must not mix
        save_examples(examples, saved := together.enter_context(replacing(examples_file)))
        examples = load_examples(saved)  # so that training again from the file gives these very models
        files = train(examples, on_progress)
        shipped = {name: files[name] for name in (*LEARNED_FILES, SVM_FILE, FOLDS_FILE)}
        for name, text in shipped.items():
            together.enter_context(replacing(folder / name)).write_text(text, "utf-8")
    cache_fold_files(Models("shipped", shipped), examples_file, files)
    return cross_validated(Models(str(folder), files), examples)


def _examples_folder(folder: Path) -> Path:
    """The examples of search/shipped have a distribution of their own. Any others lie beside their models."""
    return folder.parents[1] / PACKAGE if folder.parts[-2:] == ("search", "shipped") else folder


def _read_topics(path: Path) -> list[tuple[Term, list[dict[str, Any]]]]:
    try:
        topics = (json.loads(line) for line in path.read_text("utf-8-sig").split("\n") if line.strip())
        return [(Term(topic["term"]), [{**e, "grade": int(e["grade"])} for e in topic["judged"]]) for topic in topics]
    except OSError as error:
        raise TrainingError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError) as error:
        shape = '{"term": ..., "judged": [{"tex": ..., "grade": 2}]}'
        raise TrainingError(f"Each line of {path} must have the shape {shape} ({error!r}).") from None
