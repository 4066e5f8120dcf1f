"""A real `termula serve` for the benchmarks that measure what a visitor sees. Linux only."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests

TERMULA = Path(sys.executable).with_name("termula")
HERE = Path(__file__).resolve().parents[1]
_PASSWORD = "a password for benchmarks"


@dataclass(frozen=True)
class Server:
    address: str
    pid: int

    def megabytes(self) -> float:
        """Of all its processes. A page that they share counts once."""
        sizes = (re.findall(r"^Pss: +(\d+)", text, re.M) for text in self._files("smaps_rollup"))
        return sum(int(size) for found in sizes for size in found) / 1024

    def cpu_seconds(self) -> float:
        """Of all its processes so far, those that have ended too."""
        ticks = (sum(map(int, text.rpartition(")")[2].split()[11:15])) for text in self._files("stat"))
        return sum(ticks) / os.sysconf("SC_CLK_TCK")

    def wait_until_idle(self) -> None:
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.08:
            before = now
            time.sleep(1)

    def _files(self, name: str) -> Iterator[str]:
        for pid in subprocess.run(["pgrep", "--session", str(self.pid)], capture_output=True, text=True).stdout.split():
            with suppress(OSError):
                yield Path(f"/proc/{pid}/{name}").read_text()


def termula(checkout: Path, settings: Mapping[str, str], *arguments: object, **options: Any) -> subprocess.Popen[str]:
    """A command of that checkout's code, with the packages that are installed here."""
    environment = os.environ | {"TERMULA_SAMPLES": "off", "PYTHONPATH": str(checkout)} | dict(settings)
    command = [sys.executable, str(checkout / "manage.py"), *map(str, arguments)]
    return subprocess.Popen(command, env=environment, text=True, start_new_session=True, **options)


@contextmanager
def served(settings: Mapping[str, str], checkout: Path = HERE) -> Iterator[Server]:
    """It has warmed up."""
    with termula(checkout, settings, "serve", "--port", "0", stdout=subprocess.PIPE) as run:
        try:
            server = Server(re.findall(r"http://[^/]+", run.stdout.readline() if run.stdout else "")[0], run.pid)
            requests.get(server.address, timeout=120).raise_for_status()
            server.wait_until_idle()
            yield server
        finally:
            run.terminate()


def add_staff(checkout: Path, settings: Mapping[str, str]) -> None:
    account = ("createsuperuser", "--noinput", "--username=staff", "--email=staff@example.org")
    termula(checkout, {**settings, "DJANGO_SUPERUSER_PASSWORD": _PASSWORD}, *account, stdout=subprocess.DEVNULL).wait()


def signed_in(address: str) -> requests.Session:
    session = requests.Session()
    session.get(f"{address}/sign-in", timeout=60)
    form = {"username": "staff", "password": _PASSWORD, "csrfmiddlewaretoken": session.cookies["csrftoken"]}
    session.post(f"{address}/sign-in", form, timeout=60).raise_for_status()
    session.headers.update({"X-CSRFToken": session.cookies["csrftoken"], "X-Requested-With": "fetch"})
    return session


def read_terms(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text("utf-8").splitlines() if line.strip()]


def spread(values: Sequence[float], digits: int = 0) -> str:
    slow = statistics.quantiles(values, n=20, method="inclusive")[-1]
    return f"median {statistics.median(values):.{digits}f}, 95th percentile {slow:.{digits}f}"
