"""Time searches of a filled library through a real server, and weigh that server when idle.

    python benchmarks/library_search.py FOLDER TERMS.txt

FOLDER is the data folder. Each term is asked once, so no answer comes from the cache.
"""

import argparse
import subprocess
import time
from pathlib import Path

import requests
from served import TERMULA, read_terms, served, spread

_WARMING_SECONDS, _RESTING_SECONDS = 6, 20


def milliseconds(session: requests.Session, address: str, term: str) -> float:
    start = time.perf_counter()
    session.get(address, params={"q": term}, timeout=60).raise_for_status()
    return 1000 * (time.perf_counter() - start)


def help_milliseconds() -> float:
    start = time.perf_counter()
    subprocess.run([TERMULA, "--help"], capture_output=True, check=True)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("terms", type=Path)
    options = parser.parse_args()
    terms = read_terms(options.terms)
    for name, route in (("API", "/api/search"), ("page", "/")):
        with served({"TERMULA_HOME": options.folder, "TERMULA_SOURCES": "library"}) as server:
            time.sleep(_WARMING_SECONDS)
            before, session = server.megabytes(), requests.Session()
            for visit in ("first", "again"):
                times = [milliseconds(session, server.address + route, term) for term in terms]
                print(f"{name}, {visit}, ms: {spread(times)}")
            time.sleep(_RESTING_SECONDS)
            print(f"idle: {before:.0f} MB before these searches and {server.megabytes():.0f} MB after")
    print(f"termula --help, ms: {spread([help_milliseconds() for _ in range(10)])}")


if __name__ == "__main__":
    main()
