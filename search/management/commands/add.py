from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandError
from django.db import connections

from extraction.formats import SUFFIXES
from search.ingest.folders import changing
from search.ingest.imports import add
from search.ingest.items import Item, expand, is_web_address
from search.ingest.outcomes import as_json, in_words, summary
from search.ingest.removal import documents_at, remove
from search.management.base import TermulaCommand, printable, progress_bar, stop_on_signals


class Command(TermulaCommand):
    help = "Put files, folders, mail archives and addresses into the library. What is unchanged is skipped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("targets", nargs="+", metavar="PATH_OR_URL")
        parser.add_argument("--public", action="store_true", help="let visitors who are not signed in see them")
        parser.add_argument(
            "--remove", action="store_true", help="take them out of the library; a final * stands for any ending"
        )
        parser.add_argument("--watch", action="store_true", help="go on following the files and folders until Ctrl-C")
        parser.add_argument("--json", action="store_true", help="print a line of JSON a document")

    def handle(self, *, targets: list[str], public: bool, remove: bool, watch: bool, json: bool, **_: Any) -> None:
        if remove and (public or watch):
            raise CommandError("--remove goes with neither --public nor --watch.")
        if watch:
            self._watch(targets, public, json)
            return
        if remove:
            counts = self._remove(targets, json)
        elif items := expand(targets):
            counts = self._add(items, public, json)
        else:
            raise CommandError(f"Found no document there. A folder is searched for {', '.join(SUFFIXES)}.")
        (self.warn if json else self.say)(summary(counts))
        if counts["failed"] == counts.total():
            raise SystemExit(1)

    def _watch(self, targets: list[str], public: bool, json: bool) -> None:
        if all(map(is_web_address, targets)):
            raise CommandError("--watch follows files and folders. Name at least one.")
        stop_on_signals()
        with suppress(KeyboardInterrupt):
            for number, items in enumerate(changing(targets)):
                if counts := self._add(items, public, json):
                    (self.warn if json else self.say)(summary(counts))
                if number == 0:
                    self.warn("Watching for changes. Ctrl-C stops it.")
                connections.close_all()  # the next change may be days away

    def _add(self, items: list[Item], public: bool, json: bool) -> Counter[str]:
        counts = Counter[str]()
        with progress_bar(len(items), "documents") as bar:
            for outcome in add(items, public=public):
                counts[outcome.reported] += 1
                bar.total += (outcome.message or 1) > 1  # an archive's length is not known beforehand
                bar.update()
                if json:
                    self.say_json(as_json(outcome))
                elif outcome.status in ("added", "updated", "moved", "gone"):
                    self.say(printable(in_words(outcome)))
                if outcome.error:
                    self.warn(f"failed  {outcome.place}: {outcome.error}")
                for warning in outcome.warnings:
                    self.warn(f"warning {outcome.place}: {warning}")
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
