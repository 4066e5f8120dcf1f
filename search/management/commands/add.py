from argparse import ArgumentParser
from collections import Counter
from typing import Any

from django.core.management.base import CommandError

from extraction.formats import SUFFIXES
from search.library.adding import add, expand
from search.library.outcomes import as_json, in_words, summary
from search.library.removing import documents_at, remove
from search.management.base import TermulaCommand, printable, progress_bar


class Command(TermulaCommand):
    help = "Put files, folders, mail archives and addresses into the library. What is unchanged is skipped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("targets", nargs="+", metavar="PATH_OR_URL")
        parser.add_argument("--public", action="store_true", help="let visitors who are not signed in see them")
        parser.add_argument(
            "--remove", action="store_true", help="take them out of the library; a final * stands for any ending"
        )
        parser.add_argument("--json", action="store_true", help="print a line of JSON a document")

    def handle(self, *, targets: list[str], public: bool, remove: bool, json: bool, **_: Any) -> None:
        counts = self._remove(targets, json) if remove else self._add(targets, public, json)
        (self.warn if json else self.say)(summary(counts))
        if counts["failed"] == counts.total():
            raise SystemExit(1)

    def _add(self, targets: list[str], public: bool, json: bool) -> Counter[str]:
        items = expand(targets)
        if not items:
            raise CommandError(f"Found no document there. A folder is searched for {', '.join(SUFFIXES)}.")
        counts = Counter[str]()
        with progress_bar(len(items), "documents") as bar:
            for outcome in add(items, public=public):
                counts[outcome.status] += 1
                bar.total += (outcome.message or 1) > 1  # an archive's length is not known beforehand
                bar.update()
                for problem in filter(None, (outcome.error, *outcome.warnings)):
                    self.warn(f"{outcome.place}: {problem}")
                if json:
                    self.say_json(as_json(outcome))
                elif outcome.status in ("added", "updated"):
                    self.say(printable(in_words(outcome)))
        return counts

    def _remove(self, targets: list[str], json: bool) -> Counter[str]:
        counts = Counter[str]()
        for target in targets:
            try:
                documents, error = documents_at(target), "The library holds nothing from there."
            except ValueError as refusal:
                documents, error = {}, str(refusal)
            remove(list(documents))
            lines = [{"source": target, "status": "removed", "url": url} for url in documents.values()]
            if not documents:
                self.warn(f"{target}: {error}")
            for line in lines or [{"source": target, "status": "failed", "error": error}]:
                counts[line["status"]] += 1
                if json:
                    self.say_json(line)
                elif documents:
                    self.say(printable(f"removed {line['url']}"))
        return counts
