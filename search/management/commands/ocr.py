from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from extraction import ExtractionError
from extraction.ocr import tesseract
from extraction.ocr.model import NAME, has_libraries
from search.ingest import transcriptions
from search.library.models import Transcription
from search.management.base import TermulaCommand, progress_bar
from search.site.chores import transcribe_crops


class Command(TermulaCommand):
    help = "Fetch the model that transcribes pictures of formulas, run it on the library, or see what is installed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        fetch = actions.add_parser("fetch", help=f"download {NAME} (0.6 GB) into the data folder")
        fetch.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="take it from this copy instead")
        actions.add_parser("run", help="transcribe the library's crops now, as a server does in the background")
        actions.add_parser("status", help="say what is installed, and how many crops wait")

    def handle(self, *, action: str, folder: Path | None = None, **_options: Any) -> None:
        if action == "fetch":
            self._fetch(folder)
        elif action == "run":
            self._run()
        self._status()

    def _fetch(self, folder: Path | None) -> None:
        if not has_libraries():
            raise CommandError(_("The model’s libraries are missing. %s") % transcriptions.how_to_get_it())
        try:
            transcriptions.stored_model().fetch(folder)
        except ExtractionError as error:
            raise CommandError(error) from None
        Transcription.objects.filter(tex=None).update(attempts=0)  # the earlier copy may have been what failed

    def _run(self) -> None:
        if not transcriptions.transcriber():
            raise CommandError(_("There is no formula model. %s") % transcriptions.how_to_get_it())
        with progress_bar(transcriptions.waiting().count(), "formulas") as bar:
            while transcribe_crops():
                bar.update(bar.total - transcriptions.waiting().count() - bar.n)

    def _status(self) -> None:
        if not tesseract.is_installed():
            self.say(_("Text: scans and pictures are not read. %s") % tesseract.INSTALL)
        elif tesseract.reads_japanese():
            self.say(_("Text: Tesseract reads English and Japanese."))
        else:
            self.say(_("Text: Tesseract reads English. For Japanese, install its data (tesseract-ocr-jpn)."))
        if transcriptions.transcriber():
            self.say(_("Formulas: transcribed by %s.") % NAME)
        else:
            self.say(_("Formulas: kept as pictures. %s") % transcriptions.how_to_get_it())
        counts = {
            "done": Transcription.objects.filter(tex__gt="").count(),
            "waiting": transcriptions.waiting().count(),
        }
        self.say(_("Crops: %(done)d transcribed, %(waiting)d waiting.") % counts)
