"""Formula search on the judged topics of ARQMath-1, Task 2.

    python benchmarks/formula_arqmath.py FOLDER [--official] [--approach0 PYTHON]

FOLDER has topics.tsv, formulas.tsv.gz, qrels.txt and qrels-extra.txt. Every formula is stored in a scratch library,
and each topic's top 1,000 come from the product's index and matcher. Unjudged formulas are then removed, as the
primes in nDCG', MAP' and P'@10 say; grades 2 and 3 count as relevant. The extra topics are for
tuning; the official ones are scored only on request.
Formulas that score the same are put in an order that is fixed by a hash, so that neither id nor kind can help.
With --approach0, the run is Approach0's over the same formulas; PYTHON has pya0 installed.
"""

import argparse
import gzip
import hashlib
from functools import partial
from pathlib import Path

import ir_measures
from formula_approach0 import approach0
from formula_library import scratch_library, store
from ir_measures import AP, P, nDCG

DEPTH = 1000
QRELS = {"extra": "qrels-extra.txt", "official": "qrels.txt"}
MEASURES = {
    "nDCG'": nDCG(judged_only=True),
    "MAP'": AP(rel=2, judged_only=True),
    "P'@10": P(rel=2, judged_only=True) @ 10,
}


def shuffled(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def found_by_us(formulas: list[str], queries: list[str]) -> list[list[int]]:
    with scratch_library():
        from search.library.formula_search import rank_formulas
        from search.library.models import Document

        places: dict[str, list[int]] = {}
        for place, key in enumerate(store(formulas)):
            places.setdefault(key, []).append(place)
        rankings = (rank_formulas(tex, Document.objects.all(), DEPTH) for tex in queries)
        return [[place for match in ranking for place in places[match.key]] for ranking in rankings]


def found_by_approach0(python: Path, formulas: list[str], queries: list[str]) -> list[list[int]]:
    with approach0(python, formulas, DEPTH) as search:
        return [search(tex)[0] for tex in queries]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--official", action="store_true")
    parser.add_argument("--approach0", type=Path, metavar="PYTHON")
    options = parser.parse_args()
    rows = [line.split("\t") for line in (options.folder / "topics.tsv").read_text("utf-8").splitlines()]
    kinds = ("extra", "official") if options.official else ("extra",)
    with gzip.open(options.folder / "formulas.tsv.gz", "rt", encoding="utf-8") as lines:
        formulas = {row[0]: row[1] for row in (line.split("\t") for line in lines) if row[1]}
    order = sorted(formulas, key=shuffled)
    topics = {topic: tex for topic, tex, kind in rows if kind in kinds}
    find = partial(found_by_approach0, options.approach0) if options.approach0 else found_by_us
    rankings = find([formulas[formula] for formula in order], list(topics.values()))
    run = {
        topic: {order[place]: float(-rank) for rank, place in enumerate(found[:DEPTH])}
        for topic, found in zip(topics, rankings, strict=True)
    }

    print(f"{len(formulas):,} formulas; {sum(not found for found in rankings)} topics with no result")
    for kind in kinds:
        qrels = list(ir_measures.read_trec_qrels(str(options.folder / QRELS[kind])))
        scores = ir_measures.calc_aggregate(MEASURES.values(), qrels, run)
        figures = "  ".join(f"{name} {scores[measure]:.3f}" for name, measure in MEASURES.items())
        print(f"{kind:8} {len({qrel.query_id for qrel in qrels})} topics  {figures}")


if __name__ == "__main__":
    main()
