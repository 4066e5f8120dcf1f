"""How long a formula query takes in a library that already holds documents.

    TERMULA_HOME=FOLDER python benchmarks/formula_speed.py FORMULAS.jsonl [--queries 100]

Each line of FORMULAS.jsonl holds {"tex": ...}; a random sample of them is asked. The first pass also loads the
documents that state the results, and the second finds them in memory. CPU time is what a busy machine distorts least.
"""

import argparse
import json
import os
import random
import statistics
import time
from pathlib import Path

import django


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("formulas", type=Path)
    parser.add_argument("--queries", type=int, default=100)
    options = parser.parse_args()
    lines = options.formulas.read_text("utf-8").splitlines()
    queries = [json.loads(line)["tex"] for line in random.Random(0).sample(lines, options.queries)]

    os.environ.update(TERMULA_SOURCES="library", DJANGO_SETTINGS_MODULE="search.settings")
    django.setup()
    from search.library.formula_search import find_formulas
    from search.library.models import DistinctFormula, Document, Formula

    print(f"{Formula.objects.count():,} formulas, {DistinctFormula.objects.count():,} distinct")
    for name in ("first", "second"):
        times = []
        for tex in queries:
            start = time.process_time()
            find_formulas(tex, Document.objects.all())
            times.append(1000 * (time.process_time() - start))
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"{name:6} pass, ms of CPU: median {statistics.median(times):.0f}, 95th percentile {slow:.0f}")


if __name__ == "__main__":
    main()
