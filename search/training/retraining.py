"""Train on the shipped examples and this site's labels, and put the result to use."""

import logging
from collections.abc import Callable
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from search.evaluation.labels import LabelledTerm, labelled_terms
from search.evaluation.stored import ranking_input
from search.operations.faults import explain
from search.operations.locks import lock
from search.operations.pulses import beating, is_under_way
from search.ranking.bundle import EXAMPLES_FILE, SHIPPED_FOLDER, Models
from search.training.examples import RIGHT, Example, load_examples
from search.training.fitting import TrainingError, cross_validated, fit, require_extra
from search.training.judgments import judged_example
from search.training.models import Training
from search.training.store import activate, active_models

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
    """Leaves the training finished and in use, or failed with the models as they were."""
    with beating(f"training {training.pk}"):
        if Training.objects.filter(pk=training.pk, is_waiting=True).update(is_waiting=False):
            _train_and_store(training, on_progress)
    training.refresh_from_db()


def shipped_examples() -> list[Example]:
    return load_examples(SHIPPED_FOLDER / EXAMPLES_FILE)


def _train_and_store(training: Training, on_progress: Callable[[str], None]) -> None:
    def note(message: str, **fields: object) -> None:
        Training.objects.filter(pk=training.pk).update(message=message, **fields)

    def progress(message: str) -> None:
        note(message)
        on_progress(message)

    try:
        files, report = _train(progress)
        with transaction.atomic():
            activate(training)
            note("", state=Training.State.FINISHED, files=files, report=report)
    except KeyboardInterrupt:
        note("It was interrupted.", state=Training.State.FAILED)
        raise
    except Exception as error:
        logger.exception("Training failed")
        note(f"Training failed: {explain(error) or error}", state=Training.State.FAILED)


def _train(progress: Callable[[str], None]) -> tuple[dict[str, str], dict[str, object]]:
    terms, own, without_documents = labelled_terms(), [], []
    for done, labelled in enumerate(terms):
        progress(f"Reading labelled terms: {done} of {len(terms)} done")
        if example := _own_example(labelled):
            own.append(example)
        else:
            without_documents.append(labelled.term.text)
    shipped, before = shipped_examples(), active_models()
    files = fit(shipped + own, progress)
    progress("Measuring")
    after = Models("new", files)
    groups = [
        {"name": name, "terms": len(examples), "figures": _side_by_side(before, after, examples)}
        for name, examples in (("This site’s terms", own), ("Shipped terms", shipped))
        if examples
    ]
    return files, {"groups": groups, "without_documents": without_documents}


def _own_example(labelled: LabelledTerm) -> Example | None:
    judged = [
        {"key": key, "grade": grade} | ({"tex": labelled.texs[key]} if key in labelled.texs else {})
        for key, grade in labelled.grades.items()
    ]
    found = ranking_input(labelled.term)
    example = judged_example(*found, judged, for_svm=True) if found else None
    return example and replace(example, doubt=_DOUBT_OF_UNLABELLED if RIGHT in example.grades else 0)


def _side_by_side(before: Models, after: Models, examples: list[Example]) -> list[dict[str, object]]:
    earlier, later = cross_validated(before, examples), cross_validated(after, examples)
    return [{"name": name, "before": earlier[name], "after": later[name]} for name in later]
