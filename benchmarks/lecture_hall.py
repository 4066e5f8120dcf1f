"""200 people search a library at the same moment, from one address, while files are imported and labels given.

    python benchmarks/lecture_hall.py FOLDER TERMS.txt DOCUMENTS [--release CHECKOUT ITS_FOLDER]

FOLDER is a filled data folder, of which a copy is used. DOCUMENTS are files that are not in it, enough to outlast the
searches. Each person has a connection of their own and asks for the results page of the next term of the list.
"""

import argparse
import itertools
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests
from served import HERE, add_staff, read_terms, served, signed_in, spread, termula

_LABELLED_TERM = "kinetic energy"


def visit(address: str, term: str) -> tuple[str, float]:
    start = time.perf_counter()
    try:
        outcome = str(requests.get(address, {"q": term}, timeout=300).status_code)
    except requests.RequestException as error:
        outcome = type(error).__name__
    return outcome, time.perf_counter() - start


def label(address: str, staff: requests.Session, formula: dict[str, str], done: threading.Event) -> int:
    """Gives one formula a label under a new term each second. Returns how many it gave."""
    for count in itertools.count(1):
        staff.post(f"{address}/labels/mark", formula | {"q": f"hall {count}", "grade": "2"}, timeout=300)
        if done.wait(1):
            break
    return count


def hall(checkout: Path, folder: Path, terms: list[str], documents: Path) -> tuple[float, float]:
    """Searches a second, and the server's processor seconds for each."""
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(folder, home, dirs_exist_ok=True)
        settings = {"TERMULA_HOME": home, "TERMULA_SOURCES": "library"}
        add_staff(checkout, settings)
        with served(settings, checkout) as server, ThreadPoolExecutor(len(terms) + 1) as people:
            staff, done = signed_in(server.address), threading.Event()
            page = staff.get(server.address, params={"q": _LABELLED_TERM}, timeout=60).text
            formula = {
                name: re.findall(rf'name="{name}" value="(\w+)"', page)[0] for name in ("key", "document", "index")
            }
            with termula(checkout, settings, "add", documents, stdout=subprocess.PIPE) as adding:
                assert adding.stdout and adding.stdout.readline()  # the first file is in
                people.submit(adding.stdout.read)
                start, cpu = time.perf_counter(), server.cpu_seconds()
                with ThreadPoolExecutor() as labeller:
                    given = labeller.submit(label, server.address, staff, formula, done)
                    outcomes, waits = zip(*people.map(lambda term: visit(server.address, term), terms), strict=True)
                    seconds, cpu = time.perf_counter() - start, server.cpu_seconds() - cpu
                    done.set()
                assert adding.poll() is None, "The import ended before the searches did. Give it more documents."
                os.killpg(adding.pid, signal.SIGKILL)
            kept = staff.get(f"{server.address}/labels/export.csv", timeout=60).text.count("hall ")
            megabytes = server.megabytes()
    answered = outcomes.count("200")
    print(f"{checkout}: {answered / seconds:.1f} searches a second; statuses {dict(Counter(outcomes))}")
    print(f"  wait, s: {spread(waits, 1)}; {kept} of {given.result()} labels kept")
    print(f"  server: {1000 * cpu / answered:.0f} ms of processor a search, {megabytes:.0f} MB")
    if refusals := [wait for outcome, wait in zip(outcomes, waits, strict=True) if outcome == "503"]:
        print(f"  wait for a refusal, s: at most {max(refusals):.1f}")
    return answered / seconds, cpu / answered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("folder", "terms", "documents"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--release", nargs=2, type=Path, metavar=("CHECKOUT", "ITS_FOLDER"))
    parser.add_argument("--people", type=int, default=200)
    options = parser.parse_args()
    terms = list(itertools.islice(itertools.cycle(read_terms(options.terms)), options.people))
    rate, cost = hall(HERE, options.folder, terms, options.documents)
    if options.release:
        its_rate, its_cost = hall(*options.release, terms, options.documents)
        print(f"{rate / its_rate:.1f} times the release's throughput, at {cost / its_cost:.2f} of its processor time")


if __name__ == "__main__":
    main()
