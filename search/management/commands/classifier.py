from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from search.classification.errors import ClassifierError
from search.classification.examples import BadRow, Example, list_rows, read_examples, with_one_spelling
from search.classification.methods import DEFAULT_METHOD, METHODS, Method
from search.classification.model import load, save
from search.language.folding import printable
from search.management.base import TermulaCommand, positive_number, progress_bar

_EXPERIMENTS = ("method", "dividers", "comparison")
_TRAIN_EXTRA = ("sklearn", "imblearn", "lightgbm", "matplotlib")


class Command(TermulaCommand):
    help = "Train, apply and measure a classifier of documents, on your own labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        train = actions.add_parser("train", help="learn from labelled documents")
        predict = actions.add_parser("predict", help="label documents with a trained model")
        report = actions.add_parser("report", help="measure methods on documents held out of training")
        predict.add_argument("model", type=Path, metavar="DIR", help="the folder that `train` wrote")
        for each in (train, predict, report):
            each.add_argument("--data", type=Path, required=True, metavar="F", help="JSON lines, CSV, or a folder")
            each.add_argument("--root", type=Path, metavar="DIR", help="where paths start (default: beside F)")
            each.add_argument("--json", action="store_true", help="print lines of JSON")
        for each in (train, report):
            each.add_argument("--label", default="label", metavar="COLUMN", help="the column that holds the class")
            each.add_argument("--method", type=str.lower, choices=METHODS, default=DEFAULT_METHOD)
            each.add_argument("--divider", type=positive_number, metavar="N", help="keep only frequent words")
            each.add_argument(
                "--seconds",
                type=positive_number,
                default=60,
                metavar="N",
                help="for an ensemble's search (default: 60)",
            )
        train.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the model goes")
        report.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where dividers.png goes")
        report.add_argument("--only", choices=_EXPERIMENTS, help="run one experiment, not all three")
        report.add_argument("--folds", type=positive_number, metavar="N", help="cross-validate, in place of one split")
        report.add_argument("--seed", type=positive_number, default=0, metavar="N", help="draw another split")

    def handle(self, *, action: str, **options: Any) -> None:
        if action != "predict" and not all(map(find_spec, _TRAIN_EXTRA)):
            raise CommandError("Training needs the `train` extra. In a checkout, run: pip install '.[train]'")
        try:
            {"train": self._train, "predict": self._predict, "report": self._report}[action](options)
        except ClassifierError as error:
            raise CommandError(printable(str(error))) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(
                printable(f"{error.strerror}: {error.filename}" if error.filename else str(error))
            ) from None

    def _train(self, options: dict[str, Any]) -> None:
        from search.classification.trainer import train

        examples, left_out = self._labelled(options)
        model = train(_method(options), examples)
        save(model, options["out"])
        classes = dict(sorted(Counter(example.label for example in examples).items()))
        if options["json"]:
            sizes = {"documents": len(examples), "left_out": left_out, "features": model.vectoriser.width}
            self.say_json({"model": str(options["out"]), "method": model.method, "classes": classes, **sizes})
        else:
            self.say(f"Trained {model.method} on {len(examples)} documents, with {model.vectoriser.width} features.")
            self.say(printable("Classes: " + ", ".join(f"{label} ({count})" for label, count in classes.items())))
            self.say(f"The model is in {options['out']}")

    def _predict(self, options: dict[str, Any]) -> None:
        model, any_labelled = load(options["model"]), False
        for each in self._read(options, label=None):
            if isinstance(each, BadRow):
                if options["json"]:
                    self.say_json({"label": None, "probability": None, "source": each.place, "error": each.problem})
                continue
            any_labelled = True
            probabilities = {label: round(value, 6) for label, value in model.probabilities(each.features).items()}
            label, probability = next(iter(probabilities.items()))
            if options["json"]:
                answer = {"label": int(label) if model.numbered else label, "probability": probability}
                self.say_json(answer | {"source": each.place, "probabilities": probabilities})
            else:
                self.say(printable(f"{each.place}: {label} ({probability:.2f})"))
        if not any_labelled:
            raise SystemExit(1)

    def _report(self, options: dict[str, Any]) -> None:
        from search.classification.report import Report

        if options["folds"] == 1:
            raise ClassifierError("Cross-validation needs two folds or more.")
        report = Report(self._labelled(options)[0], options["folds"], options["seed"])
        sections = {
            "method": lambda: report.of_method(_method(options)),
            "dividers": lambda: report.of_dividers(options["out"] / "dividers.png"),
            "comparison": lambda: report.of_comparison(options["seconds"]),
        }
        for name in [options["only"]] if options["only"] else _EXPERIMENTS:
            section = sections[name]()
            if options["json"]:
                for record in section.records:
                    self.say_json(record)
            else:
                self.say("\n".join(map(printable, section.lines)) + "\n\n")

    def _labelled(self, options: dict[str, Any]) -> tuple[list[Example], int]:
        """The usable documents, and how many others there were."""
        rows = list(self._read(options, label=options["label"]))
        examples = [each for each in rows if isinstance(each, Example)]
        if not examples:
            raise ClassifierError(f"No document in {options['data']} can be used.")
        if left_out := len(rows) - len(examples):
            self.warn(f"Left out {left_out} of {len(rows)} documents.")
        return with_one_spelling(examples), left_out

    def _read(self, options: dict[str, Any], label: str | None) -> Iterator[Example | BadRow]:
        rows = list_rows(options["data"], label=label, root=options["root"])
        with progress_bar(len(rows), "documents") as bar:
            for each in read_examples(rows):
                bar.update()
                if isinstance(each, BadRow):
                    self.warn(f"{options['data']}, {each.place}: {each.problem}")
                yield each


def _method(options: dict[str, Any]) -> Method:
    method = METHODS[options["method"]]
    recipe = replace(method.recipe, divider=options["divider"])
    return replace(method, recipe=recipe, seconds=method.seconds and options["seconds"])
