"""The calculator on a formula's page: its fields, what the address puts in them, and the answer, plot or code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from django.core.cache import cache
from django.utils.translation import gettext as _

from search.calculation.answers import Answer, Plot, working_units
from search.calculation.charts import chart
from search.calculation.display import understood
from search.calculation.equations import Equation
from search.calculation.fields import fields
from search.calculation.limits import limited
from search.calculation.terms import CalculationError
from search.calculation.units import plain_number
from search.calculation.worksheets import Worksheet, answer_or_plot, as_code
from search.searches.answers import cache_key
from search.searches.calculations import worksheets

Result = TypeVar("Result")
_CONTROLS = {"document", "index", "concept", "sources", "row", "from", "to", "for", "numbers"}


@dataclass(frozen=True, slots=True)
class Calculator:
    """`choices` has a worksheet for each equation of a named set, and `given` is the page's parameters."""

    choices: list[Worksheet]
    row: int
    given: Mapping[str, Any]
    credit: str

    @classmethod
    def of(cls, formula: dict[str, Any], row: int, given: Mapping[str, Any]) -> "Calculator":
        """Raises CalculationError."""
        choices = worksheets(formula)
        return cls(choices, row if row < len(choices) else 0, given, (formula["handbook"] or {}).get("note", ""))

    @property
    def worksheet(self) -> Worksheet:
        return self.choices[self.row]

    @property
    def readings(self) -> list[str]:
        return [understood(each.equation) for each in self.choices]

    @property
    def understood(self) -> str:
        return understood(self.worksheet.equation)

    @property
    def fields(self) -> list[dict[str, Any]]:
        """A constant is filled in only where its unit shows that it is the one meant."""
        rows = []
        for field in fields(self.worksheet.equation):
            name = f"{field.name}." if field.name in _CONTROLS else field.name
            text = self.given.get(name, field.offered if field.unit and field.offered else "")
            rows.append({"field": field, "name": name, "text": text})
        return rows

    @property
    def has_values(self) -> bool:
        return any(row["name"] in self.given for row in self.fields)

    def outcome(self) -> dict[str, Any]:
        """An `answer`, a `chart` or an `error`."""
        try:
            if self.worksheet.unexplained and not self.given.get("numbers"):
                raise CalculationError(
                    _("First confirm that these symbols are numbers, and not matrices or operators.")
                )
            values = {row["field"].tex: row["text"] for row in self.fields}
            ends = (plain_number(self.given.get(name) or default) for name, default in (("from", "0"), ("to", "10")))
            found: Answer | Plot = _kept(answer_or_plot, self.worksheet.equation, values, *ends)
        except CalculationError as error:
            return {"error": str(error)}
        if isinstance(found, Plot):
            return {"plot": found, "chart": chart(found)}
        numbers = [f"{number:.12g}" for number in found.values]
        return {"answer": found, "numbers": numbers, "notes": [_(note) for note in found.notes]}

    def code(self) -> dict[str, Any]:
        """Raises CalculationError."""
        equation = self.worksheet.equation
        code, units = _kept(as_code, equation, self.given.get("for", "")), working_units(equation)
        cautions = [self.credit]
        cautions.append(_("The formula is an approximation.") * equation.is_approximate)
        cautions.append(_("Each symbol is taken as a number, not a matrix.") * bool(self.worksheet.unexplained))
        comments = "".join(f"# {caution}\n" for caution in cautions if caution)
        names = {"python": _("Python function"), "sympy": "SymPy", "spreadsheet": _("Spreadsheet formula")}
        tools = [
            {
                "name": name,
                "texts": [comments * (tool != "spreadsheet") + text for text in code.texts.get(tool, ())],
                "refusal": code.refusals.get(tool),
            }
            for tool, name in names.items()
        ]
        legend = [
            {"field": each, "unit": units[each.tex], "cell": code.cells.get(each.tex)} for each in fields(equation)
        ]
        return {"tools": tools, "legend": legend}


def _kept(work: Callable[..., Result], equation: Equation, *arguments: Any) -> Result:
    """An address with values gets passed around, and each process costs a second."""
    name = cache_key("calculation", work.__name__, repr(equation), repr(arguments))
    if (result := cache.get(name)) is None:
        cache.set(name, result := limited(work, equation, *arguments))
    return result  # type: ignore[no-any-return]
