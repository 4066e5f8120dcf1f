"""The web server and the workers. One process may run both."""

import ctypes
import gc
import logging
import platform
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse
from django.utils.module_loading import autodiscover_modules
from huey.consumer import Consumer
from huey.contrib.djhuey import HUEY
from waitress import create_server

from extraction.rendering import to_markup
from search.crawls.queue import join_oldest
from search.evaluation.jobs import recover_lost_jobs
from search.runtime.heartbeats import WORKER, beating, forget_the_dead
from search.runtime.locks import exclusively
from search.runtime.processes import worker_pool
from search.searches.rankers import active_models
from search.site.chores import finish_reading, tidy

JOB_THREADS = 8
WEB_THREADS = 24  # the API holds a thread while it waits for a search
_OPEN_FILES = 10_000
_M_ARENA_MAX = -8
_CRAWL_SECONDS, _FINISHING_SECONDS, _RECOVERY_SECONDS, _TIDY_SECONDS = 1, 2, 5, 600
logger = logging.getLogger(__name__)


class _Workers(Consumer):  # type: ignore[misc]
    def _set_signal_handlers(self) -> None:
        """Signals are the command's to handle."""


def share_one_heap() -> None:
    """glibc gives each thread a heap that stays as large as its largest search, which doubles an idle server."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def web_server(host: str, port: int) -> Any:
    """Raises OSError if the address cannot be used."""
    options: dict[str, Any] = {"threads": WEB_THREADS, "ident": "Termula", "asyncore_use_poll": True}
    _allow_open_files()
    if proxies := settings.TERMULA.proxies:
        headers = {"x-forwarded-for", "x-forwarded-proto"}
        options |= {"trusted_proxy": "*", "trusted_proxy_count": proxies, "trusted_proxy_headers": headers}
    return create_server(get_wsgi_application(), host=host, port=port, **options)


def _allow_open_files() -> None:
    """Each file of an upload is open until the request ends, and the usual limit is 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        now, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(_OPEN_FILES, ceiling)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), ceiling))


@contextmanager
def job_workers() -> Iterator[None]:
    autodiscover_modules("jobs")
    # huey's idle polling would back off to ten seconds, and a person is waiting.
    workers = _Workers(HUEY, workers=JOB_THREADS, periodic=False, initial_delay=0.05, max_delay=0.3)
    stopping = threading.Event()
    with beating(WORKER):
        workers.start()
        chores = [
            _repeat(recover_lost_jobs, _RECOVERY_SECONDS, stopping),
            _repeat(lambda: join_oldest(stopping), _CRAWL_SECONDS, stopping),
        ]
        try:
            yield
        finally:
            stopping.set()
            workers.stop(graceful=False)
            for chore in chores:
                chore.join(2)


def keep_tidy() -> None:
    """Now, and from time to time for as long as the process lives."""
    _repeat(_tidy, _TIDY_SECONDS, threading.Event())
    _repeat(finish_reading, _FINISHING_SECONDS, threading.Event())


def _tidy() -> None:
    with exclusively("tidying"):
        forget_the_dead()
        tidy()


def _repeat(chore: Callable[[], None], seconds: float, stopping: threading.Event) -> threading.Thread:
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


def warm_up() -> None:
    worker_pool().stand_by("search.ingest.readers:import_readers")
    _ = active_models().learned  # parses its files
    to_markup("x", display=True)
    reverse("search")  # imports the views
    # Collections would go over all that is loaded by now, in the middle of searches.
    gc.freeze()
    gc.set_threshold(20_000)
