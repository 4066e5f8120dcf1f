from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from search.evaluation.training.builds import build_models
from search.evaluation.training.trainer import TrainingError
from search.evaluation.training.trainings import begin_training, carry_out, trainings
from search.language.folding import printable
from search.management.base import TermulaCommand
from search.runtime.model_store.models import Training
from search.searches.rankers import activate


class Command(TermulaCommand):
    help = "Train the learned ranker and the paper's SVM on the shipped examples and this site's labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--list", action="store_true", help="list the trainings, and which is in use")
        instead.add_argument("--use", metavar="NUMBER", help="go back to an earlier training, or to: shipped")
        instead.add_argument(
            "--judgments", nargs="+", type=Path, metavar="F", help="build models from these files alone, into --out"
        )
        parser.add_argument(
            "--out", type=Path, metavar="DIR", help="the folder for --judgments: search/shipped, or any other"
        )
        parser.add_argument("--json", action="store_true", help="print the figures as a line of JSON")

    def handle(self, *, use: str | None, judgments: list[Path] | None, out: Path | None, **given: Any) -> None:
        if bool(judgments) != bool(out):
            raise CommandError("--judgments and --out go together.")
        try:
            if given["list"]:
                self._list()
            elif use:
                self._use(use)
            elif judgments and out:
                figures = build_models(judgments, out, self.warn)
                summary = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
                self.say_json(figures) if given["json"] else self.say(f"Cross-validated: {summary}")
            else:
                self._train(given["json"])
        except TrainingError as error:
            raise CommandError(str(error)) from None

    def _train(self, json: bool) -> None:
        earlier = trainings().filter(is_active=True).first()
        training = begin_training("the command line")
        carry_out(training, self.warn)
        if training.state == Training.State.FAILED:
            raise CommandError(training.message)
        for term in training.report["without_documents"]:
            self.warn(f"Left out, as no stored document has a formula for it: {term}")
        if json:
            self.say_json({"training": training.pk, "in_use": training.is_active, **training.report})
            return
        for group in training.report["groups"]:
            self.say(f"{group['name']} ({group['terms']}), cross-validated".ljust(48) + "before   after")
            for figure in group["figures"]:
                self.say(f"  {figure['name']:46}{figure['before']:6.3f}{figure['after']:8.3f}")
        if setback := training.report["setback"]:
            self.say(f"{training} is not in use: {setback}. To use it anyway: termula train --use {training.pk}")
        else:
            self.say(f"{training} is in use. To go back: termula train --use {earlier.pk if earlier else 'shipped'}")

    def _list(self) -> None:
        for training in trainings():
            state = "in use" if training.is_active else training.state
            self.say(printable(f"{training.pk:<8}{state:10}{training.created_at:%Y-%m-%d %H:%M} {training.started_by}"))
        self.say("shipped" if trainings().filter(is_active=True).exists() else "shipped in use")

    def _use(self, name: str) -> None:
        choices = {str(each.pk): each for each in trainings().filter(state=Training.State.FINISHED)}
        if name.lower() != "shipped" and name not in choices:
            raise CommandError(
                f"There is no finished training {name}. Choose from: {', '.join([*choices, 'shipped'])}."
            )
        activate(choices.get(name))
        self.say(f"{choices[name]} is in use." if name in choices else "The shipped models are in use.")
