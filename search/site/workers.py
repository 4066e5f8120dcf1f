"""The workers: threads that take jobs from the queue, and that do the chores."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connections
from django.utils.module_loading import autodiscover_modules
from huey.consumer import Consumer
from huey.contrib.djhuey import HUEY

from search.crawls.queue import join_oldest
from search.evaluation.jobs import recover_lost_jobs
from search.ingest.archives import join_import
from search.runtime.heartbeats import WORKER, beating
from search.runtime.processes import worker_pool
from search.runtime.tasks import in_thread
from search.site.chores import finish_reading, tidy, transcribe_crops
from search.site.tuning import tune_process, warm_up

JOB_THREADS = 8
_CRAWL_SECONDS, _FINISHING_SECONDS, _RECOVERY_SECONDS, _TIDY_SECONDS = 1, 2, 5, 600
logger = logging.getLogger(__name__)


class _Consumer(Consumer):  # type: ignore[misc]
    def _set_signal_handlers(self) -> None:
        """Signals are the command's to handle."""


@contextmanager
def working() -> Iterator[None]:
    """Make this process a worker. Its tidying goes on for as long as it lives."""
    tune_process()
    worker_pool().stand_by("search.ingest.readers:import_readers")
    in_thread(warm_up)
    _repeat(tidy, _TIDY_SECONDS, threading.Event())
    _repeat(transcribe_crops, _RECOVERY_SECONDS, threading.Event())
    _repeat(finish_reading, _FINISHING_SECONDS, threading.Event())
    with job_workers():
        yield


@contextmanager
def job_workers() -> Iterator[None]:
    autodiscover_modules("jobs")
    # huey's idle polling would back off to ten seconds, and a person is waiting.
    consumer = _Consumer(HUEY, workers=JOB_THREADS, periodic=False, initial_delay=0.05, max_delay=0.15)
    stopping = threading.Event()
    with beating(WORKER):
        consumer.start()
        chores = [
            _repeat(recover_lost_jobs, _RECOVERY_SECONDS, stopping),
            _repeat(lambda: join_oldest(stopping), _CRAWL_SECONDS, stopping),
            _repeat(lambda: join_import(stopping), _CRAWL_SECONDS, stopping),
        ]
        try:
            yield
        finally:
            stopping.set()
            consumer.stop(graceful=False)
            for chore in chores:
                chore.join(2)


def _repeat(chore: Callable[[], object], seconds: float, stopping: threading.Event) -> threading.Thread:
    def run() -> None:
        while not stopping.is_set():
            try:
                chore()
            except Exception:
                logger.exception("A worker's chore failed")
            connections.close_all()
            stopping.wait(seconds)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
