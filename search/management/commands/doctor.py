from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError

from search.language.folding import printable
from search.management.base import TermulaCommand
from search.site.health import doctors_checks
from search.site.setup import migrate


class Command(TermulaCommand):
    help = "Check the settings, database, disk, queue and workers, and ask each source. Exits 1 if any is failing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print a line of JSON a check")

    def handle(self, *, json: bool, **_: Any) -> None:
        failing = []
        for check in doctors_checks(migrate):
            if json:
                self.say_json(asdict(check))
            else:
                self.say(printable(f"{check.state:9}{check.part:15}{check.detail}"))
            if check.state == "failing":
                failing.append(check.part)
        if failing:
            raise CommandError(f"Failing: {', '.join(failing)}.")
