"""Child processes for untrusted work: one that hangs or crashes costs only the job at hand.

pebble's pool has no priorities, so a page behind ten jobs of 0.2 s waited 1 s for its turn; here it is next.
"""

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
from multiprocessing.util import is_exiting
from pkgutil import resolve_name
from queue import Empty, PriorityQueue
from typing import Any, TypeVar, overload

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
    function: Callable[..., Any] | str = field(compare=False)
    arguments: tuple[Any, ...] = field(compare=False)
    future: Future[Any] = field(compare=False)


class WorkerPool:
    """Cheap jobs go first, so that a book does not hold up the pages behind it. Processes start when first needed."""

    def __init__(
        self, size: int, time_limit: float = TIME_LIMIT_SECONDS, niceness: int = 0, memory_bytes: int = 0
    ) -> None:
        self._jobs: PriorityQueue[_Job] = PriorityQueue()
        self._arrivals = itertools.count()
        self._time_limit, self._niceness, self._memory_bytes = time_limit, niceness, memory_bytes
        self._preparation: Callable[[], None] | str | None = None
        self.size = size
        for _ in range(size):
            threading.Thread(target=self._feed_one_worker, daemon=True).start()

    @overload
    def submit(self, function: str, *arguments: Any, cost: int = 0) -> Future[Any]: ...
    @overload
    def submit(self, function: Callable[..., Result], *arguments: Any, cost: int = 0) -> Future[Result]: ...
    def submit(self, function: Callable[..., Any] | str, *arguments: Any, cost: int = 0) -> Future[Any]:
        """The function's module must not need Django. Given as "module:function", only the worker imports it.

        The future fails with ExtractionError, or with OSError if the machine cannot start a process.
        """
        job = _Job(cost, next(self._arrivals), function, arguments, Future())
        self._jobs.put(job)
        return job.future

    def stand_by(self, preparation: Callable[[], None] | str) -> None:
        """From now on, keep a fresh process ready in each place, which has run `preparation`."""
        self._preparation = preparation
        for _ in range(self.size):
            self.submit(preparation)

    def _feed_one_worker(self) -> None:
        worker, has_worked = _Worker(self._memory_bytes or MEMORY_LIMIT_BYTES, self._niceness), False
        while True:
            try:
                job, has_worked = self._jobs.get(timeout=IDLE_SECONDS if has_worked else None), True
            except Empty:
                worker.stop()
                has_worked = False
                if not self._preparation:
                    continue
                job = _Job(0, 0, self._preparation, (), Future())
            if is_exiting():  # a process started now would lose its parent halfway, and print a traceback
                return
            if job.future.set_running_or_notify_cancel():
                try:
                    job.future.set_result(self._run(worker, job))
                except (ExtractionError, OSError) as error:
                    job.future.set_exception(error)
            del job

    def _run(self, worker: "_Worker", job: _Job) -> Any:
        try:
            return worker.run(_read, (job.function, job.arguments), self._time_limit)
        except TimeoutError:
            raise ExtractionError(f"Reading it took more than {self._time_limit:g} seconds.") from None
        except MemoryError:
            raise ExtractionError("Reading it needs more memory than is allowed.") from None
        except InterruptedError:
            raise InterruptedReadingError("The reader was stopped before it had finished.") from None
        except ChildProcessError:
            raise ExtractionError("It crashed the reader.") from None


def run_limited(function: Callable[..., Result], *arguments: Any, seconds: float, memory_bytes: int) -> Result:
    """In a process of its own. Raises what it raises, TimeoutError, MemoryError, or as `_Worker.run` says."""
    worker = _Worker(memory_bytes)
    try:
        result: Result = worker.run(function, arguments, seconds)
    finally:
        worker.stop()
    return result


class _Worker:
    def __init__(self, memory_bytes: int, niceness: int = 0) -> None:
        self._limits = memory_bytes, niceness
        self._process: multiprocessing.process.BaseProcess | None = None

    def run(self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
        """Raises InterruptedError if the process was stopped from outside, and ChildProcessError if it crashed."""
        if self._process is None or not self._process.is_alive():
            self._start()
        try:
            self._pipe.send((function, arguments))
            is_done = self._pipe.poll(seconds)
            error, result = self._pipe.recv() if is_done else (TimeoutError(), None)
        except (EOFError, OSError):
            raise InterruptedError if self._was_stopped() else ChildProcessError from None
        if not is_done:
            self.stop()
        if error:
            raise error
        return result

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_work, args=(far_end, *self._limits), daemon=True)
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


def _work(pipe: Connection, memory_bytes: int, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent ends us
    os.dup2(2, 1)  # whatever a library prints stays out of the parent's JSON
    gc.set_threshold(20_000)  # a reader makes many objects and few cycles
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or ceiling > memory_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, ceiling))
    try:
        while True:
            pipe.send(_outcome(*pipe.recv()))
    except (EOFError, OSError):
        return


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Exception | None, Any]:
    try:
        return None, function(*arguments)
    except Exception as error:
        return error, None


def _read(function: Callable[..., Any] | str, arguments: tuple[Any, ...]) -> Any:
    try:
        return (resolve_name(function) if isinstance(function, str) else function)(*arguments)
    except (ExtractionError, MemoryError):
        raise
    except Exception as error:
        raise ExtractionError(f"The reader failed on it ({type(error).__name__}: {error}).") from None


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
