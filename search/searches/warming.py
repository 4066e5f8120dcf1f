"""Load what the first search would otherwise wait for."""

from extraction.rendering import to_markup
from search.library.skimming import import_readers
from search.library.workers import worker_pool
from search.training.store import active_models


def warm_up() -> None:
    worker_pool().stand_by(import_readers)
    active_models().learned.load_all()
    to_markup("x", display=True)
