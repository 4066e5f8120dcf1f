"""Train on the shipped examples and this site's labels, and use the result if it is no worse."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from search.evaluation.training import examples
from search.evaluation.training.comparison import compare, setback
from search.evaluation.training.examples import RIGHT, Example
from search.evaluation.training.judgments import judged_example
from search.evaluation.training.trainer import TrainingError, require_extra, train
from search.evaluation.trials import ranking_input
from search.labels.terms import LabelledTerm, labelled_terms
from search.ranking.model_set import Models
from search.runtime.faults import explain
from search.runtime.heartbeats import beating, is_under_way
from search.runtime.locks import lock
from search.runtime.model_store.models import Training
from search.searches.rankers import activate, active_models

# An admin labels the top results and stops, so what lies below is only probably wrong.
_DOUBT_OF_UNLABELLED = 0.3

logger = logging.getLogger(__name__)


def trainings() -> QuerySet[Training]:
    """Newest first. One whose process has died is shown as failed."""
    begun = Training.objects.filter(state=Training.State.RUNNING, is_waiting=False)
    for pk in begun.values_list("pk", flat=True):
        if not is_under_way(f"training {pk}"):
            begun.filter(pk=pk).update(state=Training.State.FAILED, message="It was interrupted.")
    return Training.objects.defer("files").order_by("-pk")


def begin_training(started_by: str) -> Training:
    require_extra()
    with transaction.atomic():
        lock("trainings")
        if trainings().filter(state=Training.State.RUNNING).exists():
            raise TrainingError("A training is already under way.")
        return Training.objects.create(started_by=started_by, message="Waiting to start")


def carry_out(training: Training, on_progress: Callable[[str], None] = lambda _: None) -> None:
    """Leaves the training finished, and in use unless it scored worse, or else failed."""
    with beating(f"training {training.pk}"):
        if Training.objects.filter(pk=training.pk, is_waiting=True).update(is_waiting=False):
            _train_and_store(training, on_progress)
    training.refresh_from_db()


def _train_and_store(training: Training, on_progress: Callable[[str], None]) -> None:
    def note(message: str, **fields: object) -> None:
        Training.objects.filter(pk=training.pk).update(message=message, **fields)

    def progress(message: str) -> None:
        note(message)
        on_progress(message)

    try:
        files, report = _train(progress)
        with transaction.atomic():
            if not report["setback"]:
                activate(training)
            note("", state=Training.State.FINISHED, files=files, report=report)
    except KeyboardInterrupt:
        note("It was interrupted.", state=Training.State.FAILED)
        raise
    except Exception as error:
        logger.exception("Training failed")
        note(f"Training failed: {explain(error) or error}", state=Training.State.FAILED)


def _train(progress: Callable[[str], None]) -> tuple[dict[str, str], dict[str, object]]:
    terms, own, without_documents = {each.term.key: each for each in labelled_terms()}, [], []
    for done, labelled in enumerate(terms.values()):
        progress(f"Reading labelled terms: {done} of {len(terms)} done")
        if example := _own_example(labelled, terms):
            own.append(example)
        else:
            without_documents.append(labelled.term.text)
    shipped = examples.load_examples(examples.shipped_file())
    files = train(shipped + own, progress)
    progress("Measuring")
    groups = compare(active_models(), Models("new", files), shipped)
    return files, {"groups": groups, "without_documents": without_documents, "setback": setback(groups)}


def _own_example(labelled: LabelledTerm, terms: Mapping[str, LabelledTerm]) -> Example | None:
    """The labels of the term as it is meant lie beneath its own, and the example goes into that term's fold."""
    if (found := ranking_input(labelled.term)) is None:
        return None
    meant = terms.get(found[0].term.key, labelled)
    grades, texs = meant.grades | labelled.grades, meant.texs | labelled.texs
    judged = [
        {"key": key, "grade": grade} | ({"tex": texs[key]} if key in texs else {}) for key, grade in grades.items()
    ]
    example = judged_example(*found, judged, for_svm=True)
    return example and replace(example, doubt=_DOUBT_OF_UNLABELLED if RIGHT in example.grades else 0)
