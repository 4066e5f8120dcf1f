"""The web server and the job workers, in one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.utils.module_loading import autodiscover_modules
from huey.consumer import Consumer
from huey.contrib.djhuey import HUEY
from waitress import create_server

from search import jobs
from search.searches.starting import abandon_unfinished

JOB_THREADS = 8
WEB_THREADS = 24  # the API holds a thread while it waits for a search


class _Workers(Consumer):  # type: ignore[misc]
    def _set_signal_handlers(self) -> None:
        """Signals are the server's to handle."""


def web_server(host: str, port: int) -> Any:
    """Raises OSError if the address cannot be used."""
    return create_server(get_wsgi_application(), host=host, port=port, threads=WEB_THREADS, ident="Termula")


@contextmanager
def job_workers() -> Iterator[None]:
    autodiscover_modules("jobs")
    abandon_unfinished()
    # huey's idle polling would back off to ten seconds, and a person is waiting.
    workers = _Workers(HUEY, workers=JOB_THREADS, periodic=False, initial_delay=0.05, max_delay=0.3)
    workers.start()
    jobs.reread_job()
    try:
        yield
    finally:
        workers.stop(graceful=False)
