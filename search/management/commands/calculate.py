from argparse import ArgumentParser
from itertools import takewhile
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext

from search.calculation.terms import CalculationError
from search.library.access import Audience
from search.management.base import TermulaCommand, printable
from search.management.searching import search_here
from search.searches.calculations import calculation, is_typed
from search.site.setup import migrate, prepare_samples


class Command(TermulaCommand):
    help = "Give a value to every symbol of a formula but one, and get that one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("formula", metavar="TEX_OR_TERM", help=r"such as 'K = \frac12 m v^2', or: kinetic energy")
        parser.add_argument("values", nargs="*", metavar="SYMBOL=VALUE", help="such as m=2, sigma=1/3 or 'v=100 km/h'")
        parser.add_argument("--json", action="store_true", help="print a line of JSON")
        # --json may stand between the formula and its values.
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]

    def handle(self, *, formula: str, values: list[str], json: bool, **_: Any) -> None:
        if not is_typed(formula):
            words = list(takewhile(lambda word: not is_typed(word), values))
            formula, values = " ".join([formula, *words]), values[len(words) :]
            migrate()  # a typed formula needs no data folder
            prepare_samples()
        try:
            answer = calculation(formula, _given(values), Audience.STAFF, search_here)
        except CalculationError as error:
            if not json:
                raise CommandError(printable(str(error))) from None
            self.say_json({"error": str(error)})
            raise SystemExit(1) from None
        if json:
            self.say_json(answer)
            return
        lines = [f"{answer['symbol']} = {number:.12g} {answer['unit'] or ''}".strip() for number in answer["values"]]
        lines.append(gettext("Read as: %s") % answer["understood"])
        if "formula" in answer:
            lines.append(gettext("From: %s") % answer["formula"]["title"])
        self.say("\n".join(map(printable, [*lines, *answer["notes"]])))


def _given(arguments: list[str]) -> dict[str, str]:
    """A symbol may hold an equals sign, as P(X=k) does. What has none carries on a value: v=100 km/h."""
    given: dict[str, str] = {}
    name = ""
    for argument in arguments:
        before, equals, text = argument.replace("＝", "=").rpartition("=")
        if equals and before.strip():
            if (name := before.strip()) in given:
                raise CalculationError(f"{name} is given twice.")
            given[name] = text
        elif name and not equals:
            given[name] += f" {text}"
        else:
            raise CalculationError(f'"{argument}" is not SYMBOL=VALUE.')
    return given
