from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import CommandError
from django.template.defaultfilters import pluralize

from search.labels.models import Label
from search.library.models import Document
from search.management.base import TermulaCommand
from search.runtime.model_store.models import Training
from search.site.transfer import TransferError, transfer


class Command(TermulaCommand):
    help = "Copy all that a data folder holds into the empty PostgreSQL database of DATABASE_URL. The folder is kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="default: this host's data folder")

    def handle(self, *, folder: Path | None, **_: Any) -> None:
        try:
            counts = transfer(folder or settings.TERMULA.home)
        except TransferError as error:
            raise CommandError(str(error)) from None
        main = (Document, Label, Training, User)
        named = (f"{counts[model]:,} {model._meta.verbose_name}{pluralize(counts[model])}" for model in main)
        self.say(f"Copied {', '.join(named)} and all else: {sum(counts.values()):,} rows.")
