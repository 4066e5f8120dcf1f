from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.template.defaultfilters import pluralize

from extraction import ExtractionError
from extraction.text.source import decoded
from search.collections import store
from search.collections.figures import figures
from search.collections.models import DEFAULT_THRESHOLD, Collection, CollectionError
from search.collections.scores import catch_up
from search.collections.wordlist import written
from search.ingest.imports import add
from search.ingest.items import expand
from search.language.folding import printable
from search.library.access import Audience
from search.management.base import TermulaCommand, progress_bar

_SHOWN_TO_PEOPLE = 20
_CHANGES = ("examples", "relearn", "words_file", "threshold")


class Command(TermulaCommand):
    help = "Gather the library's documents that are like some examples. With a name alone, show that collection."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", metavar="NAME", help="with none, the collections are listed")
        source = parser.add_mutually_exclusive_group()
        source.add_argument(
            "--examples",
            nargs="+",
            action="extend",
            metavar="FILE",
            help="files, folders, mail archives or addresses, which are added to the library; about 40 work best",
        )
        source.add_argument("--relearn", action="store_true", help="learn the words again; those that you typed stay")
        source.add_argument("--delete", action="store_true", help="delete the collection, and none of its documents")
        parser.add_argument(
            "--threshold",
            type=_threshold,
            metavar="T",
            help=f"the least probability of a member (with --examples, the default is {DEFAULT_THRESHOLD})",
        )
        parser.add_argument("--words", action="store_true", help="print the feature words in place of the members")
        parser.add_argument("--words-file", type=Path, metavar="F", help="replace the feature words with this list")
        parser.add_argument("--json", action="store_true", help="print a line of JSON a member")

    def handle(self, *, name: str | None, json: bool, **given: Any) -> None:
        if name is None:
            if given["threshold"] is not None or any(given[option] for option in (*_CHANGES, "delete", "words")):
                raise CommandError("Give the collection's name first: termula collect NAME --examples FILE...")
            self._list(json)
            return
        try:
            if given["delete"]:
                store.delete(_existing(name))
                self.warn(f"Deleted “{name}”.")
                return
            collection = self._changed(store.checked_name(name), **{each: given[each] for each in _CHANGES})
        except CollectionError as error:
            raise CommandError(printable(str(error))) from None
        for caution in store.cautions(collection):
            self.warn(caution)
        if given["words"]:
            self._words(collection, json)
        else:
            self._members(collection, json)

    def _changed(
        self, name: str, examples: list[str] | None, relearn: bool, words_file: Path | None, threshold: float | None
    ) -> Collection:
        words = _read(words_file) if words_file else None
        if examples:
            collection = store.collect(name, self._added(examples))
            threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        elif relearn:
            collection = store.collect(name, _existing(name).examples.values_list("pk", flat=True))
        else:
            catch_up()
            collection = _existing(name)
        if words is not None:
            collection = store.edit_words(collection, words)
        if threshold is not None:
            store.set_threshold(collection, threshold)
        return collection

    def _added(self, targets: list[str]) -> list[int]:
        items, documents = expand(targets), []
        with progress_bar(len(items), "examples") as bar:
            for outcome in add(items):
                bar.total += (outcome.message or 1) > 1
                bar.update()
                if outcome.error:
                    self.warn(f"{outcome.place}: {outcome.error}")
                elif outcome.document:
                    documents.append(outcome.document)
        if not documents:
            raise CommandError("Found no example that can be read.")
        return documents

    def _list(self, json: bool) -> None:
        summaries = store.summaries(Audience.STAFF)
        if not summaries:
            self.warn("There is no collection yet. Make one with: termula collect NAME --examples FILE...")
        for summary in summaries:
            if json:
                self.say_json(summary)
            else:
                self.say(printable(_in_words(summary)))

    def _words(self, collection: Collection, json: bool) -> None:
        features = collection.profile.features.exclude(weight=0, is_edited=False).order_by("-weight", "text")
        if json:
            for feature in features:
                self.say_json({"word": str(feature), "weight": feature.weight, "edited": feature.is_edited})
        else:
            self.say(written(features))

    def _members(self, collection: Collection, json: bool) -> None:
        examples, members = (
            set(collection.examples.values_list("pk", flat=True)),
            collection.ranked_members(Audience.STAFF),
        )
        summary = _in_words(store.summary(collection, Audience.STAFF))
        if json:
            for pk, url, title, probability in members.values_list("pk", "url", "title", "probability").iterator():
                line = {"url": url, "probability": probability, "title": title, "document": pk}
                self.say_json(line | {"example": pk in examples})
            self.warn(summary)
            return
        self.say(printable(summary) + "\n\n")
        found = members.exclude(pk__in=examples)
        for member in found[:_SHOWN_TO_PEOPLE]:
            self.say(printable(f"{member.probability:.2f}  {member.title[:60]}: {member.url}"))
        if (more := found.count() - _SHOWN_TO_PEOPLE) > 0:
            self.say(f"And {more} more; --json prints them all.")
        self.say(_table(collection))


def _existing(name: str) -> Collection:
    if collection := store.find(name, Audience.STAFF):
        return collection
    raise CollectionError(f"There is no collection “{name}”. Make it with --examples, or give no name for a list.")


def _read(path: Path) -> str:
    try:
        return decoded(path.read_bytes())
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    except ExtractionError as error:
        raise CommandError(f"{path}: {error}") from None


def _threshold(text: str) -> float:
    try:
        return store.read_threshold(text)
    except CollectionError as error:
        raise ArgumentTypeError(str(error)) from None


def _in_words(summary: dict[str, Any]) -> str:
    members, examples = summary["members"], summary["examples"]
    counts = f"{members} document{pluralize(members)} like {examples} example{pluralize(examples)}"
    return f"{summary['name']}: {counts}, at the threshold {summary['threshold']:g}."


def _table(collection: Collection) -> str:
    found = figures(collection)
    lines = ["", "threshold  members  examples found" + ("  precision  recall" if found.label else "")]
    for row in found.rows:
        shares = [(row.examples, 16), *([(row.precision, 11), (row.recall, 8)] if found.label else [])]
        cells = "".join(("-" if share is None else f"{share:.2f}").rjust(width) for share, width in shares)
        lines.append(f"{row.threshold:9g}{row.members:9}{cells}")
    return "\n".join([*lines, "", printable(found.explanation)])
