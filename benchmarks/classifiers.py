"""Measure the classifiers, and build the shipped ones. docs/classification.md describes the data."""

import argparse
import gzip
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sklearn.model_selection import train_test_split

from search.classification import experiments, shipped
from search.classification.examples import BadRow, Example, list_rows, read_examples
from search.classification.figures import Verdict, figures
from search.classification.methods import METHODS
from search.classification.model import save
from search.classification.trainer import train

_COLUMNS = {"subject": "subject", "kind": "genre"}

Corpus = dict[str, list[Example]]


def planetmath(path: Path, seeds: Sequence[int], fields: Sequence[str]) -> None:
    """The default method, through `train` and `predict`, on 75/25 splits of the seven largest classes."""
    entries = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    largest = dict(Counter(entry["msc"] for entry in entries).most_common(7))
    rows = [{"text": e["tex"], "title": e["title"], "label": e["msc"]} for e in entries if e["msc"] in largest]
    rows = [{name: row[name] for name in (*fields, "label")} for row in rows]
    command = [sys.executable, str(Path(__file__).parents[1] / "manage.py"), "classifier"]
    for seed in seeds:
        rest, test = train_test_split(rows, test_size=0.25, stratify=[row["label"] for row in rows], random_state=seed)
        with tempfile.TemporaryDirectory() as folder:
            for name, part in (("train", rest), ("test", test)):
                Path(folder, f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in part))
            subprocess.run([*command, "train", "--data", "train.jsonl", "--out", "model"], cwd=folder, check=True)
            output = subprocess.check_output([*command, "predict", "model", "--data=test.jsonl", "--json"], cwd=folder)
        answers = zip(test, map(json.loads, output.splitlines()), strict=True)
        _print(f"seed {seed}", [Verdict(row["label"], said["label"], said["probability"]) for row, said in answers])


def read_corpus(manifests: Sequence[Path], root: Path) -> Corpus:
    rows = [row for manifest in manifests for row in list_rows(manifest, label=None, root=root)]
    corpus: Corpus = {name: [] for name in _COLUMNS}
    # A manifest's titles are tidier than those that the readers find, which are all that the product has.
    for row, each in zip(rows, read_examples(replace(r, cells=r.cells | {"title": ""}) for r in rows), strict=True):
        if isinstance(each, BadRow):
            sys.exit(f"{row.cells['path']}: {each.problem}")
        for name, column in _COLUMNS.items():
            corpus[name].append(replace(each, label=row.cells[column]))
    return corpus


def cross_validate(corpus: Corpus, seed: int) -> None:
    for name, examples in corpus.items():
        trials = experiments.trials(examples, share=0, folds=5, seed=seed)
        verdicts = experiments.verdicts(METHODS[name], trials)
        formats = [example.features.document.format for _, test in trials for example in test]
        _print(f"{name}, seed {seed}", verdicts)
        _print("  PDFs", [verdict for verdict, format in zip(verdicts, formats, strict=True) if format == "pdf"])
        sure = [each for each in verdicts if each.probability >= shipped.SURE_PROBABILITY and each.label != "other"]
        _print(f"  sure ({len(sure) / len(verdicts):.3f} of all)", sure)


def ship(corpus: Corpus) -> None:
    for name, examples in corpus.items():
        save(train(METHODS[name], examples), shipped.FOLDER / name)


def time_shipped(corpus: Corpus) -> None:
    times: dict[str, list[float]] = {}
    for features in (example.features for example in corpus["kind"]):
        start = time.process_time()
        shipped.classify(features.document, features.url, features.data)
        times.setdefault(features.document.format, []).append(1000 * (time.process_time() - start))
    for format, (_loading, *rest) in times.items():
        print(f"{format}: median {statistics.median(rest):.1f} ms, slowest {max(rest):.0f} ms")


def _print(name: str, verdicts: Sequence[Verdict]) -> None:
    result = figures(verdicts)
    classes = ", ".join(f"{each.label} {each.f1:.2f}" for each in result.classes)
    overall = f"accuracy {result.accuracy:.3f}, macro-F1 {result.macro_f1:.3f}"
    print(f"{name}: {overall}, calibration error {result.calibration_error:.3f}; F1 {classes}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("planetmath", "corpus", "ship"))
    parser.add_argument("files", nargs="+", type=Path, help="planetmath.jsonl.gz, or the corpus's manifests")
    parser.add_argument("--root", type=Path, default=Path(), help="the corpus's documents")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--no-title", action="store_true", help="give PlanetMath's entries without their titles")
    options = parser.parse_args()
    if options.task == "planetmath":
        planetmath(options.files[0], options.seeds, ["text"] if options.no_title else ["text", "title"])
        return
    corpus = read_corpus(options.files, options.root)
    if options.task == "ship":
        ship(corpus)
        return
    time_shipped(corpus)
    for seed in options.seeds:
        cross_validate(corpus, seed)


if __name__ == "__main__":
    main()
