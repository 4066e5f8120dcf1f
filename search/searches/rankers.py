"""Which models rank this site's searches: those that ship, unless a training here is in use."""

from datetime import datetime
from functools import lru_cache

from django.db import transaction

from search.ranking.model_set import Models, shipped_models
from search.runtime.database import select
from search.runtime.locks import lock
from search.runtime.model_store.models import Training


def active_models() -> Models:
    active = select(Training, ("id", "created_at"), is_active=[True])
    return _trained_models(*active[0].values()) if active else shipped_models()


def activate(training: Training | None) -> None:
    """None goes back to the shipped models."""
    with transaction.atomic():
        lock("trainings")
        Training.objects.filter(is_active=True).update(is_active=False)
        if training:
            Training.objects.filter(pk=training.pk).update(is_active=True)


@lru_cache(maxsize=2)
def _trained_models(pk: int, created_at: datetime) -> Models:
    return Models(f"training {pk} of {created_at:%Y-%m-%d %H:%M:%S}", Training.objects.get(pk=pk).files)
