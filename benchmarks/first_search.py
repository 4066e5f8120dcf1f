"""Time a first search on an empty store, beside only downloading its hits.

    python benchmarks/first_search.py http://127.0.0.1:8899 TERMS.txt [--every 7]

The address is a SearXNG on loopback. Each term gets a new server and data folder. The client acts as the page's script
does, and the download asks the engine for its five pages in turn and takes four files at a time from each host.
"""

import argparse
import html
import re
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import requests
from served import read_terms, served, spread

POLL_SECONDS = 0.5
_WARMING_SECONDS = 4


def download(engine: str, term: str) -> float:
    start = time.perf_counter()
    places: dict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(4))

    def get(url: str, place: threading.Semaphore) -> None:
        with place:
            requests.get(url, timeout=60)

    with ThreadPoolExecutor(100) as pool:
        for page in range(1, 6):
            reply = requests.get(f"{engine}/search", {"q": term, "format": "json", "pageno": page}, timeout=60)
            if not (hits := reply.json()["results"]):
                break
            for hit in hits:
                pool.submit(get, hit["url"], places[urlsplit(hit["url"]).netloc])
    return time.perf_counter() - start


def search(address: str, term: str) -> tuple[float, float]:
    """Seconds to the first formulas, and to the finished answer."""
    start, first, due = time.perf_counter(), None, 0.0
    page = requests.get(address, {"q": term}, timeout=60).text
    while True:
        elapsed = time.perf_counter() - start
        first = first or (elapsed if 'class="result"' in page else None)
        if not (poll := re.search(r'data-poll="([^"]+)"', page)):
            return first or elapsed, elapsed
        time.sleep(max(due - elapsed, 0))
        due = max(due, elapsed) + POLL_SECONDS
        page = requests.get(address + html.unescape(poll[1]), headers={"Prefer": first and "wait"}, timeout=60).text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("terms", type=Path)
    parser.add_argument("--every", type=int, default=7, help="take every nth term")
    options = parser.parse_args()
    settings = {
        "TERMULA_SOURCES": "searxng",
        "TERMULA_SEARXNG_URL": options.engine,
        "TERMULA_ALLOW_NETWORKS": "127.0.0.0/8",
    }
    rows = []
    for term in read_terms(options.terms)[:: options.every]:
        bare = download(options.engine, term)
        with tempfile.TemporaryDirectory() as home, served(settings | {"TERMULA_HOME": home}) as server:
            time.sleep(_WARMING_SECONDS)
            first, finished = search(server.address, term)
            again = 1000 * search(server.address, term)[1]
        rows.append((first, bare, finished, finished / bare, again))
        print(
            f"first {first:4.1f} s, finished {finished:4.1f} s, download {bare:3.1f} s, again {again:3.0f} ms: {term}"
        )
    names = ("first formulas, s", "download alone, s", "finished, s", "finished / download", "again, ms")
    for name, column in zip(names, zip(*rows, strict=True), strict=True):
        print(f"{name}: {spread(column, 1)}")


if __name__ == "__main__":
    main()
