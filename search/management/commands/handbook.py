from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from search.calculation.checks import CHECKS, Outcome, check, recorded
from search.calculation.records import with_checks
from search.language.concepts import HandbookError, read_concepts
from search.language.folding import printable
from search.management.base import TermulaCommand
from search.sources.handbook import SHIPPED_FOLDER


class Command(TermulaCommand):
    help = "Check the handbook's formulas by machine: that they render, and their identities, moments and dimensions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        action = parser.add_subparsers(dest="action", required=True).add_parser("check", help="run the checks")
        action.add_argument("files", nargs="*", type=Path, metavar="FILE", help="default: the files that ship")
        action.add_argument("--record", action="store_true", help="write the checks that pass into each concept")
        action.add_argument("--unchecked", action="store_true", help="also say what could not be checked, and why")

    def handle(self, *, files: list[Path], record: bool, unchecked: bool, **_: Any) -> None:
        counts: Counter[tuple[str, Outcome]] = Counter()
        for file in files or sorted(SHIPPED_FOLDER.glob("*.toml")):
            try:
                counts.update(self._check(file, record, unchecked))
            except (HandbookError, OSError, UnicodeDecodeError) as error:
                raise CommandError(printable(f"{file}: {error}")) from None
        for name in CHECKS:
            self.say(f"{name}: " + ", ".join(f"{counts[name, outcome]} {outcome}" for outcome in Outcome))
        if any(outcome is Outcome.FAILED for _, outcome in counts):
            raise SystemExit(1)

    def _check(self, file: Path, record: bool, unchecked: bool) -> list[tuple[str, Outcome]]:
        text = file.read_bytes().decode()
        outcomes, passed = [], {}
        for concept in read_concepts(text):
            verdicts = check(concept)
            passed[concept.id] = recorded(concept, verdicts)
            for name, verdict in verdicts.items():
                outcomes.append((name, verdict.outcome))
                has_failed = verdict.outcome is Outcome.FAILED
                for why in verdict.why.splitlines() if has_failed or unchecked else ():
                    self.say(
                        printable(f"{file.name} [{concept.id}] {name} {'failed' if has_failed else 'skipped'} {why}")
                    )
        if record and (changed := with_checks(text, passed)) != text:
            draft = file.with_suffix(".draft")
            draft.write_bytes(changed.encode())
            draft.replace(file)
        return outcomes
