"""Measure how many formulas can be calculated with, and draw a sample of their readings to check.

  python benchmarks/calculation.py [JUDGMENTS] [--sample N] [--refused] [--seed N]

It reads the handbook, and the grade-2 formulas of JUDGMENTS, for which no symbol's meaning is given.
A formula counts as scalar unless it is refused as no equation, or as being about vectors, matrices, sets or logic.
"""

import argparse
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from search.calculation.display import understood
from search.calculation.equations import Equation, read_equation
from search.calculation.terms import CalculationError, Cause
from search.language.concepts import Concept, read_concepts

HANDBOOK = Path(__file__).parent.parent / "search" / "handbook"


def handbook() -> Iterator[tuple[str, Concept | None]]:
    for file in sorted(HANDBOOK.glob("*.toml")):
        for concept in read_concepts(file.read_text(encoding="utf-8")):
            yield from ((row, concept) for formula in concept.formulas for row in formula.rows)


def judged(file: Path) -> Iterator[tuple[str, Concept | None]]:
    lines = file.read_text(encoding="utf-8").splitlines()
    formulas = (formula for line in lines for formula in json.loads(line)["judged"])
    yield from dict.fromkeys(formula["tex"] for formula in formulas if formula["grade"] == 2).items()


def reading(tex: str, concept: Concept | None) -> Equation | CalculationError:
    try:
        return read_equation(tex, concept.symbols if concept else (), is_complete=concept is not None)
    except CalculationError as error:
        return error


def report(name: str, formulas: list[tuple[str, Concept | None]], options: argparse.Namespace) -> None:
    start = time.process_time()
    readings = [(tex, reading(tex, concept)) for tex, concept in formulas]
    seconds = time.process_time() - start
    causes = Counter(result.cause for _, result in readings if isinstance(result, CalculationError))
    converted = len(readings) - causes.total()
    scalar = len(readings) - causes[Cause.NOT_SCALAR] - causes[Cause.NOT_AN_EQUATION]
    print(f"{name}: {converted} convert, {converted / scalar:.1%} of {scalar} scalar, ", end="")
    print(f"{converted / len(readings):.1%} of all {len(readings)}; {1000 * seconds / len(readings):.1f} ms each")
    print(f"  {converted / (scalar - causes[Cause.FUNCTIONS]):.1%} of the scalar ones with no unknown function")
    print("  refused:", ", ".join(f"{count} {cause}" for cause, count in causes.most_common()))
    chosen = [pair for pair in readings if isinstance(pair[1], CalculationError) == options.refused]
    for tex, result in random.Random(options.seed).sample(chosen, min(options.sample, len(chosen))):
        if isinstance(result, CalculationError):
            print(f"{' '.join(tex.split())}\t{result.cause}: {result}")
        else:
            print(f"{' '.join(tex.split())}\t{understood(result)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("judgments", nargs="?", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="print so many of each, with their readings")
    parser.add_argument("--refused", action="store_true", help="sample the refusals instead")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    report("handbook", list(handbook()), options)
    if options.judgments:
        report("judgments", list(judged(options.judgments)), options)


if __name__ == "__main__":
    main()
