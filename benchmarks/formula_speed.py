"""How long a formula query takes in a library that already holds documents, alone or beside another checkout.

    python benchmarks/formula_speed.py FORMULAS.jsonl HOME [--beside CHECKOUT HOME] [--queries 100]

Each line of FORMULAS.jsonl holds {"tex": ...}; a random sample of them is asked. HOME is a data folder, and each
checkout needs its own. The first pass also loads the documents that state the results, and the second finds them in
memory. The checkouts take turns, query by query, and are timed in CPU time, which a busy machine distorts least.
"""

import argparse
import json
import multiprocessing
import os
import random
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path


def open_library(checkout: Path, home: Path) -> None:
    import django

    sys.path.insert(0, str(checkout))
    os.environ.update(TERMULA_HOME=str(home), TERMULA_SOURCES="library", DJANGO_SETTINGS_MODULE="search.settings")
    django.setup()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)


def milliseconds(tex: str) -> float:
    from search.library.formula_search import find_formulas
    from search.library.models import Document

    start = time.process_time()
    find_formulas(tex, within=Document.objects.all())
    return 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("formulas", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("--beside", type=Path, nargs=2, metavar=("CHECKOUT", "HOME"))
    parser.add_argument("--queries", type=int, default=100)
    options = parser.parse_args()
    lines = options.formulas.read_text("utf-8").splitlines()
    queries = [json.loads(line)["tex"] for line in random.Random(0).sample(lines, options.queries)]
    libraries = {"this": (Path(__file__).parents[1], options.home)} | (
        {"other": options.beside} if options.beside else {}
    )

    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        processes = [
            stack.enter_context(ProcessPoolExecutor(1, spawn, open_library, tuple(paths)))
            for paths in libraries.values()
        ]
        for turn in ("first", "second"):
            rows = [[process.submit(milliseconds, tex).result() for process in processes] for tex in queries]
            for name, times in zip(libraries, zip(*rows, strict=True), strict=True):
                median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                print(f"{turn:6} pass, {name:5} checkout, ms of CPU: median {median:.0f}, 95th percentile {slow:.0f}")


if __name__ == "__main__":
    main()
