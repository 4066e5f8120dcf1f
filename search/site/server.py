"""The web server: a process for each core, all taking connections from the same sockets.

They are spawned, not forked: on macOS a forked process crashes in the system's own libraries.
"""
# ruff: noqa: E402

import django

django.setup()  # a spawned process begins by importing this module

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from waitress import create_server
from waitress.adjustments import Adjustments
from waitress.task import ThreadedTaskDispatcher

from search.runtime.memory import borrow_caches, lend_caches
from search.runtime.tasks import in_thread
from search.site.tuning import tune_process, warm_up

_MOST_CONNECTIONS = 4000  # well above what the lanes admit, so that the rest can be told "busy"
_STOP_SECONDS = 7  # waitress gives the requests under way five
logger = logging.getLogger(__name__)


def listen(host: str, port: int) -> list[socket.socket]:
    """A socket for each address of the host. Raises OSError or ValueError."""
    if not 0 <= port <= 65535:
        raise ValueError("ports go from 0 to 65535")
    addresses = Adjustments(host=host, port=port).listen
    return [socket.create_server(address, family=family, backlog=1024) for family, _, _, address in addresses]


def serve(sockets: list[socket.socket], count: int) -> None:
    """Keep `count` web processes running, until KeyboardInterrupt."""
    processes: list[BaseProcess] = []
    try:
        while True:
            while len(processes) < count:
                with _ctrl_c_put_off():
                    processes.append(_spawn(sockets))
            time.sleep(1)
            for ended in [process for process in processes if not process.is_alive()]:
                logger.error("A web process ended with code %s. Another takes its place.", ended.exitcode)
                processes.remove(ended)
    finally:
        for process in processes:
            process.terminate()
        end = time.monotonic() + _STOP_SECONDS
        for process in processes:
            process.join(max(end - time.monotonic(), 0))
            process.kill()


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """Ctrl-C reaches the whole group. A process started meanwhile keeps it blocked, and is stopped from here."""
    resource_tracker.ensure_running()  # its own start would lift the block
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))  # other threads still receive it
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        signal.signal(signal.SIGINT, handler)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def _spawn(sockets: list[socket.socket]) -> BaseProcess:
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    process = context.Process(target=_answer_requests, args=(sockets, far_end, settings.ALLOWED_HOSTS))
    process.start()
    far_end.close()
    threading.Thread(target=lend_caches, args=(pipe,), daemon=True).start()
    return process


def _answer_requests(sockets: list[socket.socket], pipe: Connection, allowed_hosts: list[str]) -> None:
    settings.ALLOWED_HOSTS = allowed_hosts
    tune_process()
    borrow_caches(pipe)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    in_thread(warm_up)
    options: dict[str, Any] = {"ident": "Termula", "asyncore_use_poll": True, "connection_limit": _MOST_CONNECTIONS}
    if proxies := settings.TERMULA.proxies:
        headers = {"x-forwarded-for", "x-forwarded-proto"}
        options |= {"trusted_proxy": "*", "trusted_proxy_count": proxies, "trusted_proxy_headers": headers}
    server = create_server(WSGIHandler(), sockets=sockets, _dispatcher=_ThreadPerRequest(), **options)
    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, _stop)
        server.run()


class _ThreadPerRequest(ThreadedTaskDispatcher):  # type: ignore[misc]
    """With a fixed number of threads, requests would queue for one before they reached their lanes."""

    def add_task(self, task: Any) -> None:
        super().add_task(task)
        if self.active_count + len(self.queue) > len(self.threads):
            self.set_thread_count(len(self.threads) + 1)


def _stop(*_: Any) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a service manager's signal and the parent's both arrive
    raise KeyboardInterrupt


def _end_with_parent() -> None:
    """If it is killed, the port must come free."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
