"""Load what the first search would otherwise wait for."""

import gc

from django.urls import reverse

from extraction.rendering import to_markup
from search.library.skimming import import_readers
from search.library.workers import worker_pool
from search.training.store import active_models


def warm_up() -> None:
    worker_pool().stand_by(import_readers)
    active_models().learned.load_all()
    to_markup("x", display=True)
    reverse("search")  # imports the views
    # Collections would go over all that is loaded by now, in the middle of searches.
    gc.freeze()
    gc.set_threshold(20_000)
