"""How long a formula query takes in a library that already holds documents, alone or beside other searches.

    python benchmarks/formula_speed.py FORMULAS.jsonl HOME [--beside CHECKOUT HOME]... [--approach0 PYTHON]

Each line of FORMULAS.jsonl holds {"tex": ...}; a random sample of them is asked. HOME is a data folder, and each
checkout needs its own. To see how time grows, put this checkout beside itself, with a folder from variants.py.
Approach0 gets HOME's distinct formulas, and only ranks them: it loads no document.
The first pass also loads the documents that state the results, and the second finds them in memory. The searches take
turns, query by query, and are timed in CPU time, which a busy machine distorts least.
"""

import argparse
import json
import multiprocessing
import os
import random
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from formula_approach0 import approach0

DEPTH = 10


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
    find_formulas(tex, within=Document.objects.all(), limit=DEPTH)
    return 1000 * (time.process_time() - start)


def distinct_formulas() -> list[str]:
    from search.library.models import DistinctFormula

    return list(DistinctFormula.objects.values_list("normal", flat=True))


def time_in(process: ProcessPoolExecutor, tex: str) -> float:
    return process.submit(milliseconds, tex).result()


def report(searches: dict[str, Callable[[str], float]], queries: list[str]) -> None:
    rows = [[search(tex) for search in searches.values()] for tex in queries]
    figures = [(statistics.median(times), statistics.quantiles(times, n=20)[-1]) for times in zip(*rows, strict=True)]
    for name, (median, slow) in zip(searches, figures, strict=True):
        shares = f"{figures[0][0] / median:.2f}, {figures[0][1] / slow:.2f}"
        print(f"  {median:5.1f}, {slow:5.1f} ms; this takes {shares} of that: {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("formulas", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("--beside", type=Path, nargs=2, action="append", default=[], metavar=("CHECKOUT", "HOME"))
    parser.add_argument("--approach0", type=Path, metavar="PYTHON", help="one that has pya0 installed")
    parser.add_argument("--queries", type=int, default=100)
    options = parser.parse_args()
    lines = options.formulas.read_text("utf-8").splitlines()
    queries = [json.loads(line)["tex"] for line in random.Random(0).sample(lines, options.queries)]
    libraries = {"this": (Path(__file__).parents[1], options.home)}
    libraries |= {f"{checkout} on {home}": (checkout, home) for checkout, home in options.beside}

    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        processes = {
            name: stack.enter_context(ProcessPoolExecutor(1, spawn, open_library, paths))
            for name, paths in libraries.items()
        }
        searches: dict[str, Callable[[str], float]] = {name: partial(time_in, each) for name, each in processes.items()}
        if options.approach0:
            formulas = processes["this"].submit(distinct_formulas).result()
            search = stack.enter_context(approach0(options.approach0, formulas, DEPTH))
            queries = [tex for tex in queries if search(tex)[0]]
            print(f"Approach0 answers {len(queries)} of {options.queries} queries, and only those are timed.")
            searches["Approach0"] = lambda tex: search(tex)[1]
        for turn in ("First", "Second"):
            print(f"{turn} pass, CPU time at the median and the 95th percentile")
            report(searches, queries)


if __name__ == "__main__":
    main()
