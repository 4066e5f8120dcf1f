"""Real Termula processes on the test's own database.

On PostgreSQL each has a data folder to itself, as on another host. On SQLite they share one.
"""

import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.db import connection
from django.db.models import F

from search.runtime.models import Heartbeat

MANAGE = Path(__file__).parents[1] / "manage.py"

needs_postgresql = pytest.mark.skipif(not settings.TERMULA.database_url, reason="needs DATABASE_URL")
needs_redis = pytest.mark.skipif(not settings.TERMULA.redis_url, reason="needs REDIS_URL, and redis-server")


def until(condition, seconds=90):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "It did not happen in time."
        time.sleep(0.05)
    return value


class Cluster:
    def __init__(self, folder):
        self._folder, self._processes, self._homes = folder, [], 0
        self.log = folder / "cluster.log"
        # On a busy machine the usual deadline could pass, and a search would answer with half of its hits.
        self.settings = {"TERMULA_ALLOW_NETWORKS": "127.0.0.0/8", "TERMULA_DEADLINE": "90"}
        if settings.TERMULA.database_url:
            name = connection.settings_dict["NAME"]
            self.settings["DATABASE_URL"] = urlsplit(settings.TERMULA.database_url)._replace(path=f"/{name}").geturl()
        if settings.TERMULA.redis_url:  # one that may be killed
            with socket.create_server(("127.0.0.1", 0)) as probe:
                self._redis_port = probe.getsockname()[1]
            self.settings["REDIS_URL"] = f"redis://127.0.0.1:{self._redis_port}"
            self.settings["TERMULA_SECRET_KEY"] = secrets.token_hex(32)
            self.start_redis()

    def ask(self, web):
        self.settings |= {"TERMULA_SOURCES": "searxng", "TERMULA_SEARXNG_URL": web.engine.url()}

    def start_redis(self):
        self.redis = self._spawn(["redis-server", "--bind", "127.0.0.1", "--port", str(self._redis_port), "--save", ""])
        assert any("Ready to accept" in line for line in self.redis.stdout)

    def start(self, *arguments, **changes):
        return self._spawn([sys.executable, MANAGE, *arguments], self._environment(changes))

    def run(self, *arguments, **changes):
        command = [sys.executable, MANAGE, *arguments]
        return subprocess.run(command, env=self._environment(changes), capture_output=True, text=True, timeout=180)

    def worker(self):
        process = self.start("worker")
        assert "taking jobs" in process.stdout.readline(), self.log.read_text()
        return process

    def server(self, *options, processes=1, **changes):
        process = self.start("serve", "--port", "0", "--processes", str(processes), *options, **changes)
        address = re.search(r"http://[^/]+", process.stdout.readline())
        assert address, self.log.read_text()
        process.address = address[0]
        return process

    def kill(self, process):
        """As a power cut would, and then as if its silence had lasted long enough to be noticed."""
        self._kill(process)
        Heartbeat.objects.filter(place__endswith=f" {process.pid}").update(beat_at=F("beat_at") - timedelta(minutes=1))

    def _environment(self, changes):
        on_sqlite = "DATABASE_URL" not in self.settings
        self._homes += not on_sqlite
        home = self._folder / f"home-{self._homes}"
        if on_sqlite and not home.exists():
            home.mkdir()
            (home / "termula.sqlite3").symlink_to(connection.settings_dict["NAME"])
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_ALLOW_ASYNC_UNSAFE"}
        return inherited | self.settings | {"TERMULA_HOME": str(home)} | changes

    def _spawn(self, command, environment=None):
        with self.log.open("a") as log:
            options = {"stdout": subprocess.PIPE, "stderr": log, "text": True, "start_new_session": True}
            self._processes.append(subprocess.Popen(command, env=environment, cwd=self._folder, **options))
        return self._processes[-1]

    def _kill(self, process):
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            self._kill(process)
            process.stdout.close()
        print(self.log.read_text() if self.log.exists() else "")
