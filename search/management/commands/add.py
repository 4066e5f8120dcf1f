from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandError
from django.db import connections

from extraction import ExtractionError
from extraction.formats import SUFFIXES
from search.ingest.archives import (
    drop_withdrawn,
    entries_left,
    open_archive,
    read_archive,
    remove_archive,
    stored_archive,
)
from search.ingest.folders import changing
from search.ingest.imports import add
from search.ingest.items import Item, expand, is_archive, is_web_address
from search.ingest.outcomes import Outcome, as_json, in_words, summary
from search.ingest.removal import remove_at
from search.language.folding import printable
from search.library.models import Archive
from search.management.base import TermulaCommand, progress_bar, stop_on_signals
from search.runtime.processes import worker_pool
from search.runtime.rush import giving_way


class Command(TermulaCommand):
    help = "Put files, folders, mail and Kiwix archives, and addresses into the library. What is unchanged is skipped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("targets", nargs="+", metavar="PATH_OR_URL")
        parser.add_argument("--public", action="store_true", help="let visitors who are not signed in see them")
        parser.add_argument(
            "--remove", action="store_true", help="take them out of the library; a final * stands for any ending"
        )
        parser.add_argument("--watch", action="store_true", help="go on following the files and folders until Ctrl-C")
        parser.add_argument("--background", action="store_true", help="leave Kiwix archives to the workers")
        parser.add_argument("--json", action="store_true", help="print a line of JSON a document")

    def handle(
        self, *, targets: list[str], public: bool, remove: bool, watch: bool, background: bool, json: bool, **_: Any
    ) -> None:
        if remove and (public or watch):
            raise CommandError("--remove goes with neither --public nor --watch.")
        if background and (remove or watch or not all(map(is_archive, targets))):
            raise CommandError("--background is only for adding Kiwix archives.")
        if watch:
            self._watch(targets, public, json)
            return
        archives = [target for target in dict.fromkeys(targets) if is_archive(target)]
        if remove:
            counts = self._remove(targets, json)
        elif (items := expand(target for target in targets if target not in archives)) or archives:
            counts = self._add(items, public, json)
            for target in archives:
                counts += self._add_archive(target, public, background, json)
        else:
            raise CommandError(f"Found no document there. A folder is searched for {', '.join(SUFFIXES)}.")
        if not counts:
            return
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
            for outcome in giving_way(add(items, public=public)):
                bar.total += (outcome.message or 1) > 1  # a mailbox's length is not known beforehand
                bar.update()
                self._report(outcome, counts, json)
                if not json and outcome.status in ("added", "updated", "moved", "gone"):
                    self.say(printable(in_words(outcome)))
        return counts

    def _add_archive(self, target: str, public: bool, background: bool, json: bool) -> Counter[str]:
        counts = Counter[str]()
        try:
            archive = open_archive(target, public=public, with_workers=background)
            if background:
                self.warn(f"{target} is left to the workers. Add it again without --background to follow and help.")
                return counts
            with progress_bar(archive.entries, "entries") as bar:
                for batch in giving_way(read_archive(archive, worker_pool())):
                    for outcome in batch:
                        self._report(outcome, counts, json)
                    if not bar.disable:
                        bar.update(archive.entries - entries_left(archive) - bar.n)
        except ExtractionError as error:
            self._report(Outcome(target, "failed", error=str(error)), counts, json)
            return counts
        self._report_removed(target, drop_withdrawn(archive), counts, json)
        if Archive.objects.filter(pk=archive.pk, is_damaged=True).exists():
            self.warn(f"{target}: some entries could not be read, so no article of an earlier edition was removed.")
        held = f"{archive.articles.count():,} of its pages state formulas and are in the library"
        self.warn(f"{target}: {held}{'' if archive.is_public else ', hidden from visitors until you give --public'}.")
        return counts

    def _report(self, outcome: Outcome, counts: Counter[str], json: bool) -> None:
        counts[outcome.reported] += 1
        if json:
            self.say_json(as_json(outcome))
        if outcome.error:
            self.warn(f"{outcome.status:8}{outcome.place}: {outcome.error}")
        for warning in outcome.warnings:
            self.warn(f"warning {outcome.place}: {warning}")

    def _remove(self, targets: list[str], json: bool) -> Counter[str]:
        counts = Counter[str]()
        for target in targets:
            try:
                archive = stored_archive(target) if is_archive(target) else None
                urls = remove_archive(archive) if archive else remove_at(target)
            except ValueError as error:
                counts["failed"] += 1
                self.warn(f"{target}: {error}")
                if json:
                    self.say_json({"source": target, "status": "failed", "error": str(error)})
            else:
                self._report_removed(target, urls, counts, json)
        return counts

    def _report_removed(self, target: str, urls: Iterable[str], counts: Counter[str], json: bool) -> None:
        for url in urls:
            counts["removed"] += 1
            if json:
                self.say_json({"source": target, "status": "removed", "url": url})
            else:
                self.say(printable(f"removed {url}"))
