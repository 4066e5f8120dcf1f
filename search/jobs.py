"""The work that `termula serve` does in the background. A job carries only an id; its state is in our tables."""

from django.conf import settings
from huey.contrib.djhuey import db_task

from search.evaluation.models import Run
from search.evaluation.runs import carry_out
from search.library.adding import reread_outdated
from search.searches.models import Search
from search.searches.running import run_search
from search.sources.registry import configured_sources
from search.training import retraining
from search.training.models import Training


@db_task()  # type: ignore[untyped-decorator]
def search_job(search_id: int) -> None:
    if search := Search.objects.filter(pk=search_id).first():
        run_search(search, configured_sources(settings.TERMULA))


@db_task()  # type: ignore[untyped-decorator]
def reread_job() -> None:
    reread_outdated()


@db_task()  # type: ignore[untyped-decorator]
def evaluation_job(run_id: int) -> None:
    if run := Run.objects.filter(pk=run_id).first():
        carry_out(run)


@db_task()  # type: ignore[untyped-decorator]
def training_job(training_id: int) -> None:
    if training := Training.objects.filter(pk=training_id, state=Training.State.RUNNING).first():
        retraining.carry_out(training)
