"""The work that the workers do in the background. A job carries only an id; its state is in our tables."""

from datetime import timedelta

from django.utils import timezone
from huey.contrib.djhuey import HUEY, db_task

from search.evaluation.models import Run
from search.evaluation.runs import carry_out, fail_lost_runs
from search.evaluation.training import trainings
from search.runtime.model_store.models import Training

# A command that has just made a row is about to do the work itself.
_TIME_TO_BEGIN = timedelta(seconds=10)


@db_task()  # type: ignore[untyped-decorator]
def evaluation_job(run_id: int) -> None:
    if run := Run.objects.filter(pk=run_id).first():
        carry_out(run)


@db_task()  # type: ignore[untyped-decorator]
def training_job(training_id: int) -> None:
    if training := Training.objects.filter(pk=training_id, state=Training.State.RUNNING).first():
        trainings.carry_out(training)


def recover_lost_jobs() -> None:
    """Work whose process died is marked as failed. Work that the queue lost is queued again; it still runs once."""
    fail_lost_runs()
    old = timezone.now() - _TIME_TO_BEGIN
    waiting = trainings.trainings().filter(state=Training.State.RUNNING, is_waiting=True, created_at__lt=old)
    runs = Run.objects.filter(state=Run.State.QUEUED, created_at__lt=old)
    if (waiting.exists() or runs.exists()) and not HUEY.pending_count():
        for pk in waiting.values_list("pk", flat=True):
            training_job(pk)
        for pk in runs.values_list("pk", flat=True):
            evaluation_job(pk)
