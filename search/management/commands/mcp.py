from argparse import ArgumentParser
from importlib.util import find_spec
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from search.library.access import Audience
from search.management.base import TermulaCommand
from search.site.setup import prepare_samples


class Command(TermulaCommand):
    help = "Offer search, a formula's evidence and calculation to an assistant, by MCP on standard input and output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--public", action="store_true", help="show the assistant public documents only")

    def handle(self, *, public: bool, **_options: Any) -> None:
        if not find_spec("mcp"):
            raise CommandError(_("This needs an extra: pip install 'termula[mcp]'"))
        from search.management.assistant import server

        prepare_samples()
        server(Audience.VISITOR if public else Audience.STAFF).run()
