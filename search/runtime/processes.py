"""Worker processes for untrusted documents: one that hangs or crashes costs only the document at hand."""

import gc
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache
from multiprocessing.connection import Connection
from queue import Empty, PriorityQueue
from typing import Any, TypeVar

from extraction import ExtractionError

Result = TypeVar("Result")

TIME_LIMIT_SECONDS = 300
MEMORY_LIMIT_BYTES = 3 * 1024**3
IDLE_SECONDS = 15  # a worker then ends, and gives back the memory that a book took
_BACKGROUND_NICENESS = 10
_STOPPED_FROM_OUTSIDE = {-each for each in signal.Signals if each.name in ("SIGTERM", "SIGKILL", "SIGHUP", "SIGINT")}


class InterruptedReadingError(ExtractionError):
    """The worker was stopped from outside, which says nothing about the document."""


@dataclass(order=True)
class _Job:
    cost: int
    arrival: int
    function: Callable[..., Any] = field(compare=False)
    arguments: tuple[Any, ...] = field(compare=False)
    future: Future[Any] = field(compare=False)


class WorkerPool:
    """Cheap jobs go first, so that a book does not hold up the pages behind it. Processes start when first needed."""

    def __init__(self, size: int, time_limit: float = TIME_LIMIT_SECONDS, niceness: int = 0) -> None:
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._arrivals = itertools.count()
        self._time_limit, self._niceness = time_limit, niceness
        self._preparation: Callable[[], None] | None = None
        self.size = size
        for _ in range(size):
            threading.Thread(target=self._feed_one_worker, daemon=True).start()

    def submit(self, function: Callable[..., Result], *arguments: Any, cost: int = 0) -> Future[Result]:
        """The function's module must not need Django.

        The future fails with ExtractionError, or with OSError if the machine cannot start a process.
        """
        job = _Job(cost, next(self._arrivals), function, arguments, Future())
        self._jobs.put(job)
        return job.future

    def stand_by(self, preparation: Callable[[], None]) -> None:
        """From now on, keep a fresh process ready in each place, which has run `preparation`."""
        self._preparation = preparation
        for _ in range(self.size):
            self.submit(preparation)

    def _feed_one_worker(self) -> None:
        worker, has_worked = _Worker(self._niceness), False
        while True:
            try:
                job, has_worked = self._jobs.get(timeout=IDLE_SECONDS if has_worked else None), True
            except Empty:
                worker.stop()
                has_worked = False
                if not self._preparation:
                    continue
                job = _Job(0, 0, self._preparation, (), Future())
            if job.future.set_running_or_notify_cancel():
                try:
                    job.future.set_result(worker.run(job, self._time_limit))
                except (ExtractionError, OSError) as error:
                    job.future.set_exception(error)
            del job


class _Worker:
    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: multiprocessing.process.BaseProcess | None = None

    def run(self, job: _Job, time_limit: float) -> Any:
        if self._process is None or not self._process.is_alive():
            self._start()
        try:
            self._pipe.send((job.function, job.arguments))
            if not self._pipe.poll(time_limit):
                self.stop()
                raise ExtractionError(f"Reading it took more than {time_limit:g} seconds.")
            outcome = self._pipe.recv()
        except (EOFError, OSError):
            if self._was_stopped():
                raise InterruptedReadingError("The reader was stopped before it had finished.") from None
            raise ExtractionError("It crashed the reader.") from None
        if isinstance(outcome, ExtractionError):
            raise outcome
        return outcome

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_work, args=(far_end, self._niceness), daemon=True)
        process.start()
        self._process = process
        far_end.close()

    def _was_stopped(self) -> bool:
        assert self._process
        self._process.join(5)  # its pipe closes a moment before it ends
        code = self._process.exitcode
        self.stop()
        return code is None or code in _STOPPED_FROM_OUTSIDE  # None if our own exit has just reaped it

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()


def _work(pipe: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent ends us
    os.dup2(2, 1)  # whatever a library prints stays out of the parent's JSON
    gc.set_threshold(20_000)  # a reader makes many objects and few cycles
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or ceiling > MEMORY_LIMIT_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, ceiling))
    try:
        while True:
            pipe.send(_outcome(*pipe.recv()))
    except (EOFError, OSError):
        return


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except ExtractionError as error:
        return error
    except MemoryError:
        return ExtractionError("Reading it needs more memory than is allowed.")
    except Exception as error:
        return ExtractionError(f"The reader failed on it ({type(error).__name__}: {error}).")


_creation_lock = threading.Lock()


def worker_pool() -> WorkerPool:
    """The one lasting pool of this process, with a worker a core."""
    with _creation_lock:
        return _pool(0)


def background_pool() -> WorkerPool:
    """For work that nobody waits for. Its processes get the time that all others leave."""
    with _creation_lock:
        return _pool(_BACKGROUND_NICENESS)


@cache
def _pool(niceness: int) -> WorkerPool:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return WorkerPool(cores, niceness=niceness)
