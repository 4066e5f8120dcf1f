from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError

from search.management.base import TermulaCommand, printable
from search.site.health import doctors_findings
from search.site.setup import migrate


class Command(TermulaCommand):
    help = "Check the settings, database, disk, queue and workers, and ask each source. Exits 1 if any is failing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print a line of JSON a check")

    def handle(self, *, json: bool, **_: Any) -> None:
        failing = []
        for finding in doctors_findings(migrate):
            if json:
                self.say_json(asdict(finding))
            else:
                self.say(printable(f"{finding.state:9}{finding.part:15}{finding.detail}"))
            if finding.state == "failing":
                failing.append(finding.part)
        if failing:
            raise CommandError(f"Failing: {', '.join(failing)}.")
