"""What Termula's commands have in common."""

import json
import signal
import sys
from argparse import SUPPRESS, ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from search.language.folding import printable


class TermulaCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        django_options = ("version", "verbosity", "settings", "pythonpath", "traceback", "no_color", "force_color")
        for action in parser._actions:
            if action.dest in django_options:
                action.help = SUPPRESS
        return parser

    def say(self, text: str) -> None:
        with tqdm.external_write_mode():
            self.stdout.write(_encodable(text))
            self.stdout.flush()

    def say_json(self, value: Any) -> None:
        """In ASCII, which reads the same in every locale and has no character that could pass for a line end."""
        self.say(json.dumps(value))

    def warn(self, text: str) -> None:
        with tqdm.external_write_mode():
            self.stderr.write(printable(text), style_func=str)


def stop_on_signals() -> None:
    """A service manager's signal ends the command as Ctrl-C does."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)


def progress_bar(total: int, unit: str) -> tqdm:
    """On standard error, and only if a person is watching."""
    return tqdm(total=total, unit=f" {unit}", disable=None, leave=False)


def positive_number(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _encodable(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, errors="replace").decode(encoding)
