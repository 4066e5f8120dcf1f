"""Formula search on the judged topics of ARQMath-1, Task 2.

    python benchmarks/formula_arqmath.py FOLDER [--official]

FOLDER has topics.tsv, formulas.tsv.gz, qrels.txt and qrels-extra.txt. Every formula is stored in a scratch library,
and each topic's top 1,000 come from the product's index and matcher. Unjudged formulas are then removed, as the
primes in nDCG', MAP' and P'@10 say; grades 2 and 3 count as relevant. The extra topics are for
tuning; the official ones are scored only on request.
Formulas that score the same are put in an order that is fixed by a hash, so that neither id nor kind can help.
"""

import argparse
import gzip
import hashlib
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import ir_measures
from formula_library import scratch_library, store
from ir_measures import AP, P, nDCG

# From a query and how many results are wanted to the ids of formulas, best first.
Ranker = Callable[[str, int], list[str]]

DEPTH = 1000
QRELS = {"extra": "qrels-extra.txt", "official": "qrels.txt"}
MEASURES = {
    "nDCG'": nDCG(judged_only=True),
    "MAP'": AP(rel=2, judged_only=True),
    "P'@10": P(rel=2, judged_only=True) @ 10,
}


def shuffled(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def evaluate(index: Callable[[dict[str, str]], Ranker], description: str) -> None:
    """`index` is given the TeX of every formula, by id."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--official", action="store_true")
    options = parser.parse_args()
    rows = [line.split("\t") for line in (options.folder / "topics.tsv").read_text("utf-8").splitlines()]
    kinds = ("extra", "official") if options.official else ("extra",)
    topics = {topic: tex for topic, tex, kind in rows if kind in kinds}
    with gzip.open(options.folder / "formulas.tsv.gz", "rt", encoding="utf-8") as lines:
        formulas = {row[0]: row[1] for row in (line.split("\t") for line in lines) if row[1]}
    rank = index({formula: formulas[formula] for formula in sorted(formulas, key=shuffled)})

    times = []
    for tex in topics.values():
        start = time.process_time()
        rank(tex, 10)
        times.append(1000 * (time.process_time() - start))
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{len(formulas):,} formulas; the top ten in ms of CPU: median {median:.0f}, 95th percentile {slow:.0f}")

    run = {
        topic: {formula: float(-place) for place, formula in enumerate(rank(tex, DEPTH)[:DEPTH])}
        for topic, tex in topics.items()
    }
    for kind in kinds:
        qrels = list(ir_measures.read_trec_qrels(str(options.folder / QRELS[kind])))
        scores = ir_measures.calc_aggregate(MEASURES.values(), qrels, run)
        figures = "  ".join(f"{name} {scores[measure]:.3f}" for name, measure in MEASURES.items())
        print(f"{kind:8} {len({qrel.query_id for qrel in qrels})} topics  {figures}")


def in_library(formulas: dict[str, str]) -> Ranker:
    from search.library.formula_search import FEWEST_COMPARED, rank_formulas
    from search.library.models import Document

    ids: dict[str, list[str]] = {}
    for formula, key in zip(formulas, store(list(formulas.values())), strict=True):
        ids.setdefault(key, []).append(formula)

    def rank(tex: str, count: int) -> list[str]:
        ranked = rank_formulas(tex, Document.objects.all(), max(count, FEWEST_COMPARED))
        return [formula for each in ranked for formula in ids[each.key]]

    return rank


if __name__ == "__main__":
    with scratch_library():
        evaluate(in_library, __doc__)
