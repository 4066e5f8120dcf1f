from argparse import ArgumentParser
from dataclasses import asdict
from itertools import takewhile
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext

from search.calculation.answers import calculate_typed
from search.calculation.fields import is_typed
from search.calculation.limits import limited
from search.calculation.terms import CalculationError
from search.language.folding import printable
from search.management.base import TermulaCommand


class Command(TermulaCommand):
    help = "Give a value to every symbol of a formula but one, and get that one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("formula", metavar="TEX_OR_TERM", help=r"such as 'K = \frac12 m v^2', or: kinetic energy")
        parser.add_argument("values", nargs="*", metavar="SYMBOL=VALUE", help="such as m=2, sigma=1/3 or 'v=100 km/h'")
        parser.add_argument("--json", action="store_true", help="print a line of JSON")
        # --json may stand between the formula and its values.
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]

    def handle(self, *, formula: str, values: list[str], json: bool, **_: Any) -> None:
        try:
            answer = (
                asdict(limited(calculate_typed, formula, _given(values)))
                if is_typed(formula)
                else _by_term(formula, values)
            )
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


def _by_term(first_word: str, arguments: list[str]) -> dict[str, Any]:
    """A typed formula needs neither a data folder nor these imports."""
    from search.library.access import Audience
    from search.management.queries import search_here
    from search.searches.calculations import calculation
    from search.site.setup import migrate, prepare_samples

    words = list(takewhile(lambda word: not is_typed(word), arguments))
    given = _given(arguments[len(words) :])
    migrate()
    prepare_samples()
    return calculation(" ".join([first_word, *words]), given, Audience.STAFF, search_here)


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
