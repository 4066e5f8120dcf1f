import json
from argparse import ArgumentParser, ArgumentTypeError
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from search.collections.store import example_documents
from search.crawls.crawler import crawl
from search.crawls.examples import examples, labelled_documents
from search.crawls.fetcher import SiteUnavailable
from search.crawls.frontier import (
    DEFAULT_DEPTH,
    DEFAULT_LABELLED_DEPTH,
    DEFAULT_LIMIT,
    LARGEST_NUMBER,
    LONGEST_LABEL,
    Frontier,
    Plan,
)
from search.crawls.models import Crawl
from search.crawls.queue import ending_of, hand_over, interruption, note_ending, remainder
from search.crawls.removal import StillRunning, remove_crawl
from search.crawls.scope import tidy_url
from search.ingest.outcomes import as_json, in_words, summary
from search.language.folding import printable
from search.management.base import TermulaCommand, positive_number, progress_bar
from search.runtime.files import replacing
from search.runtime.heartbeats import WORKER, is_under_way

_RESUME = "Run the same command to resume."


class Command(TermulaCommand):
    help = "Add a site's pages and PDFs to the library. A crawl that was stopped resumes when it is run again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", nargs="?", metavar="URL", help="the page to start from")
        parser.add_argument("--label", type=_label, default="", metavar="L", help="URL lists documents of class L")
        parser.add_argument(
            "--depth",
            type=_depth,
            metavar="N",
            help=f"links to follow in a row; paging is free (default: {DEFAULT_DEPTH}, "
            f"with a label {DEFAULT_LABELLED_DEPTH})",
        )
        parser.add_argument(
            "--limit", type=positive_number, default=DEFAULT_LIMIT, metavar="N", help="documents (default: %(default)s)"
        )
        parser.add_argument("--stay-in-folder", action="store_true", help="take only what is under URL's folder")
        parser.add_argument("--remove", action="store_true", help="remove URL's crawl, and what only it brought")
        parser.add_argument("--restart", action="store_true", help="begin again, though the crawl is unfinished")
        parser.add_argument("--background", action="store_true", help="hand the crawl to the workers, and return")
        parser.add_argument("--json", action="store_true", help="print a line of JSON an address")
        parser.add_argument(
            "--export", type=Path, metavar="F", help="write all labelled documents for `termula classifier train`"
        )
        parser.add_argument("--only", choices=("html", "pdf"), type=str.lower, help="export one kind of document")

    def handle(self, *, url: str | None, label: str, depth: int | None, export: Path | None, **given: Any) -> None:
        if not url and (label or given["remove"] or not export):
            raise CommandError(
                "Give the address to start from." if label or export else "Give an address, or --export."
            )
        if given["only"] and not export:
            raise CommandError("--only goes with --export.")
        if given["background"] and export:
            raise CommandError("--export needs a finished crawl, so it does not go with --background.")
        if given["remove"] and (export or given["background"] or given["restart"]):
            raise CommandError("--remove goes with an address and --label alone.")
        self._tell = self.warn if given["json"] else self.say
        if url:
            if not (start := tidy_url(url)):
                raise CommandError(f"{url} is not an address such as https://example.org/notes/, with no password.")
            if given["remove"]:
                self._remove(start, label)
                return
            if depth is None:
                depth = DEFAULT_LABELLED_DEPTH if label else DEFAULT_DEPTH
            depth, limit = min(depth, LARGEST_NUMBER), min(given["limit"], LARGEST_NUMBER)
            frontier = Frontier(Plan(start, label, depth, limit, given["stay_in_folder"]))
            if frontier.open(restart=given["restart"]):
                self.warn(f"Resuming. Stored so far: {frontier.stored()}.")
            if given["background"]:
                self._hand_over(frontier)
            else:
                self._crawl(frontier, given["json"])
        if export:
            self._export(export, given["only"])

    def _remove(self, start: str, label: str) -> None:
        if not (row := Crawl.objects.filter(start=start, label=label).first()):
            known = (f"{each.start} --label {each.label}" if each.label else each.start for each in Crawl.objects.all())
            raise CommandError(printable(f"There is no such crawl. There are: {', '.join(known) or 'none'}."))
        try:
            self._tell(str(remove_crawl(row, example_documents())))
        except StillRunning as error:
            raise CommandError(str(error)) from None

    def _hand_over(self, frontier: Frontier) -> None:
        hand_over(frontier)
        self._tell("The crawl is with the workers. Staff can watch and stop it on the site, at /crawls/.")
        if not is_under_way(WORKER):
            self.warn("No worker is running. It will begin with `termula serve` or `termula worker`.")

    def _crawl(self, frontier: Frontier, as_lines: bool) -> None:
        counts = Counter[str]()
        try:
            self._report(frontier, counts, as_lines)
        except SiteUnavailable as error:
            note_ending(frontier, interruption(error))
            raise CommandError(f"{error} {_RESUME}") from None
        except KeyboardInterrupt:
            self.warn(f"Stopped. {_RESUME}")
            raise
        finally:
            if counts:
                self._tell(summary(counts))
        note_ending(frontier, ending_of(frontier))
        if left := remainder(frontier):
            self._tell(left)
        if not frontier.stored():
            raise CommandError("Found no document there.")

    def _report(self, frontier: Frontier, counts: Counter[str], as_lines: bool) -> None:
        with progress_bar(1, "documents") as bar:
            for outcome in crawl(frontier):
                counts[outcome.status] += 1
                stored = frontier.stored()
                bar.total = stored + frontier.still_wanted()
                bar.update(stored - bar.n)
                for problem in filter(None, (outcome.error, *outcome.warnings)):
                    self.warn(f"{outcome.source}: {problem}")
                if as_lines:
                    self.say_json(as_json(outcome) | {"label": frontier.plan.label or None})
                elif outcome.status in ("added", "updated"):
                    self.say(printable(in_words(outcome)))

    def _export(self, file: Path, only: str | None) -> None:
        labelled = labelled_documents(only)
        for url in labelled.disputed:
            self.warn(f"{url}: Left out, as listings of several classes lead to it.")
        if not labelled.labels:
            raise CommandError("There is no labelled document to export. Crawl a listing with --label first.")
        try:
            with replacing(file) as draft, draft.open("w", encoding="utf-8") as stream:
                stream.writelines(json.dumps(example) + "\n" for example in examples(labelled.labels))
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self._tell(printable(f"Wrote {file}: {summary(Counter(labelled.labels.values()))}"))


def _depth(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number from zero up")
    return int(text)


def _label(text: str) -> str:
    label = " ".join(printable(text).split())
    if len(label) > LONGEST_LABEL or (text and not label):
        raise ArgumentTypeError(f"a label has from 1 to {LONGEST_LABEL} characters")
    return label
