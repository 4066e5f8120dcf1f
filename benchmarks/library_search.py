"""Time new queries on a filled library.

    python benchmarks/library_search.py FOLDER TERMS.txt
    python benchmarks/library_search.py FOLDER TERMS.txt --beside CHECKOUT ITS_FOLDER

FOLDER is the data folder. Each term is asked once, so no answer comes from the cache. The first form asks a real
server, and weighs it when idle. The second takes turns with another checkout, such as a release with the same
documents, and compares CPU time in a warm process and for a whole command.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import requests
from served import HERE, TERMULA, read_terms, served, spread, termula

_WARMING_SECONDS, _RESTING_SECONDS = 6, 20
_COMMANDS = 5

Site = tuple[Path, dict[str, str]]  # a checkout and its settings


def milliseconds(session: requests.Session, address: str, term: str) -> float:
    start = time.perf_counter()
    session.get(address, params={"q": term}, timeout=60).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def help_milliseconds() -> float:
    start = time.perf_counter()
    subprocess.run([TERMULA, "--help"], capture_output=True, check=True)
    return 1000 * (time.perf_counter() - start)


def site(checkout: Path, folder: str) -> Site:
    return checkout.resolve(), {"TERMULA_HOME": folder, "TERMULA_SOURCES": "library", "TERMULA_SAMPLES": "off"}


def searcher(checkout: Path, settings: dict[str, str]) -> subprocess.Popen[str]:
    command = [sys.executable, str(Path(__file__).with_name("timed_searches.py"))]
    environment = os.environ | settings | {"PYTHONPATH": str(checkout)}
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def query_milliseconds(process: subprocess.Popen[str], term: str) -> float:
    assert process.stdin
    assert process.stdout
    print(term, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def command_milliseconds(checkout: Path, settings: dict[str, str], term: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    if termula(checkout, settings, "search", term, stdout=subprocess.DEVNULL).wait():
        raise SystemExit(f"The search failed in {checkout}.")
    return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def compare(ours: Site, theirs: Site, terms: list[str]) -> None:
    with searcher(*ours) as one, searcher(*theirs) as other:
        report("a new query", [(query_milliseconds(one, term), query_milliseconds(other, term)) for term in terms])
    pairs = [(command_milliseconds(*ours, term), command_milliseconds(*theirs, term)) for term in terms[:_COMMANDS]]
    report("termula search", pairs)


def report(name: str, pairs: list[tuple[float, float]]) -> None:
    ours, theirs = zip(*pairs, strict=True)
    cuts = [statistics.quantiles(times, n=20, method="inclusive") for times in (ours, theirs)]
    median, slow = (cuts[0][place] / cuts[1][place] for place in (9, -1))
    print(f"{name}, CPU ms: {spread(ours)}; beside it: {spread(theirs)}; ratios {median:.2f} and {slow:.2f}")


def through_a_server(folder: str, terms: list[str]) -> None:
    for name, route in (("API", "/api/search"), ("page", "/")):
        with served({"TERMULA_HOME": folder, "TERMULA_SOURCES": "library"}) as server:
            time.sleep(_WARMING_SECONDS)
            before, session = server.megabytes(), requests.Session()
            for visit in ("first", "again"):
                times = [milliseconds(session, server.address + route, term) for term in terms]
                print(f"{name}, {visit}, ms: {spread(times)}")
            time.sleep(_RESTING_SECONDS)
            print(f"idle: {before:.0f} MB before these searches and {server.megabytes():.0f} MB after")
    print(f"termula --help, ms: {spread([help_milliseconds() for _ in range(10)])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("terms", type=Path)
    parser.add_argument("--beside", nargs=2, metavar=("CHECKOUT", "ITS_FOLDER"))
    options = parser.parse_args()
    terms = read_terms(options.terms)
    if options.beside:
        compare(site(HERE, options.folder), site(Path(options.beside[0]), options.beside[1]), terms)
    else:
        through_a_server(options.folder, terms)


if __name__ == "__main__":
    main()
