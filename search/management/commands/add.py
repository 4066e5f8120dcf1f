from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.core.management.base import CommandError

from extraction.formats import SUFFIXES
from search.library.adding import Outcome, add, expand
from search.management.base import TermulaCommand, printable, progress_bar


class Command(TermulaCommand):
    help = "Put files, folders and addresses into the library. What is unchanged is skipped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("targets", nargs="+", metavar="PATH_OR_URL")
        parser.add_argument("--json", action="store_true", help="print a line of JSON a document")

    def handle(self, *, targets: list[str], json: bool, **_: Any) -> None:
        items = expand(targets)
        if not items:
            raise CommandError(f"Found no document there. A folder is searched for {', '.join(SUFFIXES)}.")
        counts = Counter[str]()
        with progress_bar(len(items), "documents") as bar:
            for outcome in add(items):
                counts[outcome.status] += 1
                bar.update()
                self._report(outcome, json)
        summary = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
        (self.warn if json else self.say)(f"{summary}.")
        if counts["failed"] == len(items):
            raise SystemExit(1)

    def _report(self, outcome: Outcome, json: bool) -> None:
        for problem in filter(None, (outcome.error, *outcome.warnings)):
            self.warn(f"{outcome.source}: {problem}")
        if json:
            read = {"formulas": outcome.formulas, "warnings": outcome.warnings}
            details = {"error": outcome.error} if outcome.error else read
            self.say_json({"source": outcome.source, "status": outcome.status, **details})
        elif outcome.status in ("added", "updated"):
            self.say(printable(f"{outcome.status:8}{outcome.source} ({outcome.formulas} formulas)"))
