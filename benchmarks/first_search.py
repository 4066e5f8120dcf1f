"""Time a first search on an empty store, beside only downloading its hits.

    python benchmarks/first_search.py http://127.0.0.1:8899 TERMS.txt [--every 7] [--release CHECKOUT]

The address is a SearXNG on loopback. Each term gets a new server and data folder. The client acts as the page's script
does, and the download asks the engine for its five pages in turn and takes four files at a time from each host.
The engine has been asked for the term before, so that neither side pays for its own work.
"""

import argparse
import html
import re
import shutil
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import requests
from served import HERE, add_staff, read_terms, served, signed_in, spread

POLL_SECONDS = 0.5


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


def search(session: requests.Session, address: str, term: str) -> tuple[float, float]:
    """Seconds to the first formulas, and to the finished answer."""
    start, first, due = time.perf_counter(), None, 0.0
    page = session.get(address, params={"q": term}, timeout=60).text
    while True:
        elapsed = time.perf_counter() - start
        first = first or (elapsed if 'class="result"' in page else None)
        if not (poll := re.search(r'data-poll="([^"]+)"', page)):
            return first or elapsed, elapsed
        time.sleep(max(due - elapsed, 0))
        due = max(due, elapsed) + POLL_SECONDS
        pace = {"Prefer": "wait" if first else "glance"}
        page = session.get(address + html.unescape(poll[1]), headers=pace, timeout=60).text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("terms", type=Path)
    parser.add_argument("--every", type=int, default=7, help="take every nth term")
    parser.add_argument("--release", type=Path, metavar="CHECKOUT", help="time this code too, in turns")
    options = parser.parse_args()
    settings = {
        "TERMULA_SOURCES": "searxng",
        "TERMULA_SEARXNG_URL": options.engine,
        "TERMULA_ALLOW_NETWORKS": "127.0.0.0/8",
    }
    rows = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        empty = {checkout: f"{scratch}/{side}" for side, checkout in enumerate((HERE, options.release)) if checkout}
        for checkout, folder in empty.items():
            add_staff(checkout, {"TERMULA_HOME": folder})  # pages on loopback are private
        for term in read_terms(options.terms)[:: options.every]:
            requests.get(f"{options.engine}/search", {"q": term, "format": "json"}, timeout=60)
            bare = download(options.engine, term)
            for checkout, folder in empty.items():
                home = shutil.copytree(folder, tempfile.mkdtemp(dir=scratch), dirs_exist_ok=True)
                with served(settings | {"TERMULA_HOME": home}, checkout) as server:
                    session, cpu = signed_in(server.address), server.cpu_seconds()
                    first, finished = search(session, server.address, term)
                    cpu = server.cpu_seconds() - cpu
                rows[checkout].append((bare, first, finished, finished / bare, cpu))
                print(
                    f"download {bare:.1f}, first {first:.1f}, finished {finished:.1f}, CPU {cpu:.1f}: {term}",
                    flush=True,
                )
    names = ("download alone, s", "first formulas, s", "finished, s", "finished / download", "processor time, s")
    for checkout, measured in rows.items():
        print(checkout)
        for name, column in zip(names, zip(*measured, strict=True), strict=True):
            print(f"  {name}: {spread(column, 1)}")


if __name__ == "__main__":
    main()
