"""Where a plot's lines and marks go in a drawing."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10

from search.calculation.answers import Plot

LEFT, RIGHT, TOP, BOTTOM = 84, 456, 12, 252
_MOST_MARKS = 6


@dataclass(frozen=True, slots=True)
class Chart:
    """`lines` and `dots` are SVG paths. A mark is its place on the axis, and its number."""

    lines: str
    dots: str
    x_marks: list[tuple[str, str]]
    y_marks: list[tuple[str, str]]


def chart(plot: Plot) -> Chart:
    """Neighbours are joined only if they have as many values and lie close: a line across a pole would be false."""
    heights = [y for _, ys in plot.points for y in ys]
    x_range, (low, high) = (plot.points[0][0], plot.points[-1][0]), (min(heights), max(heights))
    y_range = (low, high) if high - low > 1e-9 * abs(high) else (low - (abs(low) or 1), high + (abs(high) or 1))

    def at(x: float, y: float) -> str:
        return f"{_place(x, x_range, LEFT, RIGHT)} {_place(y, y_range, BOTTOM, TOP)}"

    lines = (
        f"M{at(x, y)}L{at(next_x, next_y)}"
        for (x, ys), (next_x, next_ys) in pairwise(plot.points)
        if len(ys) == len(next_ys)
        for y, next_y in zip(ys, next_ys, strict=True)
        if abs(next_y - y) < (y_range[1] - y_range[0]) / 3
    )
    dots = (f"M{at(x, y)}h0" for x, ys in plot.points for y in ys)
    return Chart("".join(lines), "".join(dots), _marks(x_range, LEFT, RIGHT), _marks(y_range, BOTTOM, TOP))


def _place(number: float, ends: tuple[float, float], start: float, end: float) -> str:
    return f"{start + (end - start) * ((number - ends[0]) / (ends[1] - ends[0])):.1f}"


def _marks(ends: tuple[float, float], start: float, end: float) -> list[tuple[str, str]]:
    least = (ends[1] - ends[0]) / _MOST_MARKS
    step = next(size for each in (1, 2, 5, 10) if (size := each * 10.0 ** floor(log10(least))) >= least)
    numbers = (count * step for count in range(ceil(ends[0] / step), floor(ends[1] / step) + 1))
    return [(_place(number, ends, start, end), f"{number:.10g}") for number in numbers]
