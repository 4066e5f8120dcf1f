"""A real `termula serve` for the benchmarks that measure what a visitor sees. Linux only."""

import os
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

TERMULA = Path(sys.executable).with_name("termula")


@dataclass(frozen=True)
class Server:
    address: str
    pid: int

    def megabytes(self) -> float:
        """Of the server and its reader processes. A page that they share counts once."""
        pids = subprocess.run(["pgrep", "--session", str(self.pid)], capture_output=True, text=True).stdout.split()
        sizes = (re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M) for pid in pids)
        return sum(int(size) for found in sizes for size in found) / 1024


@contextmanager
def served(settings: Mapping[str, str]) -> Iterator[Server]:
    environment = os.environ | {"TERMULA_SAMPLES": "off", "TERMULA_SEARCHES_PER_MINUTE": "100000"} | dict(settings)
    command = [TERMULA, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True) as run:
        try:
            yield Server(re.findall(r"http://[^/]+", run.stdout.readline() if run.stdout else "")[0], run.pid)
        finally:
            run.terminate()


def read_terms(path: Path) -> list[str]:
    return [line.strip() for line in path.read_text("utf-8").splitlines() if line.strip()]


def spread(values: Sequence[float], digits: int = 0) -> str:
    slow = statistics.quantiles(values, n=20, method="inclusive")[-1]
    return f"median {statistics.median(values):.{digits}f}, 95th percentile {slow:.{digits}f}"
