"""Add the same documents to an empty library with another checkout of Termula and with this one. Linux only.

python benchmarks/adding.py DOCUMENTS --against CHECKOUT [--every 10]

Where Tesseract is on the PATH, the time includes OCR: some seconds for each scanned page, which version 0.1.0 skips.
"""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).parents[1]
_LOAD = """
import time
from search.library.conversions import load_readings
from search.library.models import Conversion
start = time.process_time()
load_readings(list(Conversion.objects.values_list("original", "pk")))
print(time.process_time() - start)
"""


def termula(checkout: Path, home: Path, *arguments: str | Path) -> subprocess.Popen[str]:
    settings = {"TERMULA_HOME": str(home), "TERMULA_SOURCES": "library", "TERMULA_SAMPLES": "off"}
    environment = os.environ | settings | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, checkout / "manage.py", *arguments]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def megabytes(home: Path) -> tuple[float, float]:
    """Of the store, and of the originals in it."""
    with closing(sqlite3.connect(home / "termula.sqlite3")) as database:
        [(whole,)] = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        [(originals,)] = database.execute("SELECT total(length(compressed)) FROM library_original")
    return whole / 1e6, originals / 1e6


def measure(checkout: Path, documents: Path, home: Path) -> dict[str, float]:
    termula(checkout, home, "migrate").communicate()
    start = time.perf_counter()
    adding = termula(checkout, home, "add", documents)
    print(checkout, adding.stdout.read().splitlines()[-1], flush=True)
    usage, seconds = os.wait4(adding.pid, 0)[2], time.perf_counter() - start
    whole, originals = megabytes(home)
    return {
        "CPU, s": usage.ru_utime + usage.ru_stime,
        "clock, s": seconds,
        "largest process, MB": usage.ru_maxrss / 1024,
        "store, MB": whole,
        "store without originals, MB": whole - originals,
        "loading every reading, ms": 1000
        * float(termula(checkout, home, "shell", "-c", _LOAD).communicate()[0].split()[-1]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--against", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="take one in so many of the pages and PDFs")
    options = parser.parse_args()
    paths = sorted(path for path in options.documents.rglob("*") if path.suffix in (".html", ".pdf"))
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "documents")).mkdir()
        for number, path in enumerate(paths[:: options.every]):
            shutil.copy(path, folder / f"{number}-{path.name}")
        theirs = measure(options.against.resolve(), folder, Path(scratch, "theirs"))
        ours = measure(HERE, folder, Path(scratch, "ours"))
    for name in ours:
        print(f"{name:30}{theirs[name]:8.1f}{ours[name]:8.1f}{ours[name] / theirs[name]:8.2f}")


if __name__ == "__main__":
    main()
