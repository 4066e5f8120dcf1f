import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from search.labels.files import FORMATS, LARGEST_FILE, Format, export_labels
from search.labels.history import LabelError
from search.labels.imports import import_labels
from search.labels.models import Label
from search.language.folding import printable
from search.management.base import TermulaCommand
from search.runtime.files import replacing


class Command(TermulaCommand):
    help = "Import or export this site's labels, as JSON lines or CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        reading = actions.add_parser("import", help="add a file's labels, unless a row is bad; newer work stays")
        reading.add_argument("file", type=Path, help="JSON lines or CSV, with a term, tex and grade for each label")
        reading.add_argument(
            "--made-by",
            choices=Label.Maker.values,
            default=Label.Maker.PERSON.value,
            help="for rows that do not say (default: %(default)s)",
        )
        reading.add_argument("--author", default="import", help="for rows that do not say (default: %(default)s)")
        reading.add_argument("--overwrite", action="store_true", help="let the file replace even newer work")
        writing = actions.add_parser("export", help="write every label but the samples")
        writing.add_argument("file", type=Path, nargs="?", help="default: standard output")
        writing.add_argument("--format", choices=FORMATS, type=str.lower, help="default: by the file's name, or jsonl")

    def handle(self, *, action: str, file: Path | None, **given: Any) -> None:
        try:
            if file and action == "import":
                self._import(file, given["author"], given["made_by"], given["overwrite"])
            else:
                _export(file, given["format"] or ("csv" if file and file.suffix.lower() == ".csv" else "jsonl"))
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(f"Cannot {action} {file}: {error.strerror}.") from None

    def _import(self, file: Path, author: str, made_by: str, overwrite: bool) -> None:
        try:
            with file.open("rb") as opened:
                data = opened.read(LARGEST_FILE + 1)
            outcome = import_labels(data, author=author, made_by=made_by, overwrite=overwrite)
        except LabelError as error:
            raise CommandError("\n".join(map(printable, f"Nothing was imported.\n{error}".split("\n")))) from None
        for note in outcome.notes:
            self.warn(note)
        self.say(str(outcome) + " To let the file win, add --overwrite." * bool(outcome.kept))


def _export(file: Path | None, file_format: Format) -> None:
    if file:
        with replacing(file) as draft:
            draft.write_bytes(export_labels(file_format))
    else:
        sys.stdout.buffer.write(export_labels(file_format))
