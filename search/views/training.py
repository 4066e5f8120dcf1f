"""Retraining, and going back to earlier models."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from search.evaluation.jobs import training_job
from search.evaluation.training.trainer import TrainingError
from search.evaluation.training.trainings import begin_training, trainings
from search.labels.terms import graded_labels
from search.runtime.model_store.models import Training
from search.searches.rankers import activate
from search.views.access import staff_only


@require_safe
@staff_only
def overview(request: HttpRequest) -> HttpResponse:
    listed = list(trainings())
    context = {
        "trainings": listed,
        "labelled_terms": len(graded_labels(with_samples=False)),
        "is_running": any(training.state == Training.State.RUNNING for training in listed),
        "uses_shipped": not any(training.is_active for training in listed),
    }
    return render(request, "training/overview.html", context)


@require_POST
@staff_only
def start(request: HttpRequest) -> HttpResponse:
    try:
        training_job(begin_training(request.user.get_username()).pk)
    except TrainingError as error:
        messages.error(request, str(error))
    return redirect("training")


@require_POST
@staff_only
def use(request: HttpRequest, training_id: int | None = None) -> HttpResponse:
    finished = trainings().filter(state=Training.State.FINISHED)
    activate(None if training_id is None else get_object_or_404(finished, pk=training_id))
    return redirect("training")


urlpatterns = [
    path("", overview, name="training"),
    path("start", start, name="start-training"),
    path("shipped/use", use, name="use-shipped"),
    path("<int:training_id>/use", use, name="use-training"),
]
