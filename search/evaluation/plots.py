"""A report's graphs as PNG. matplotlib is slow to import, so that waits until one is drawn."""

import io
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from search.evaluation.metrics import CUTS, MEASURES
from search.evaluation.reports import Figures

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = ("#c4691b", "#4c9a6a", "#3d7ea3")
_MARKERS = ("s", "^", "o")
_drawing = threading.Lock()  # matplotlib's fonts are shared by its figures


def plots(report: Figures) -> dict[str, Callable[[], bytes]]:
    """What draws each plot, by its name."""
    curves = {f"f-{ranker}": partial(_f_curves, report, ranker) for ranker in report["rankers"]}
    return {name: partial(_png, draw) for name, draw in {"rankers": partial(_rankers, report), **curves}.items()}


def _png(draw: Callable[["Axes"], None]) -> bytes:
    from matplotlib.figure import Figure

    with _drawing:
        figure = Figure(figsize=(6.4, 3.2), layout="constrained")
        axes = figure.add_subplot()
        draw(axes)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#e2ddd3")
        axes.set_axisbelow(True)
        figure.legend(loc="outside upper right", ncols=4, frameon=False)
        out = io.BytesIO()
        figure.savefig(out, format="png", dpi=200)
    return out.getvalue()


def _f_curves(report: Figures, ranker: str, axes: "Axes") -> None:
    for place, (part, figures) in enumerate(report["rankers"][ranker]["parts"].items()):
        axes.plot(CUTS, figures["F"], label=part, color=_COLOURS[place], marker=_MARKERS[place], clip_on=False)
    axes.set(xlabel="Results taken from the top", ylabel="F-measure", xticks=CUTS)
    axes.set_ylim(0, max(axes.get_ylim()[1], 0.1))


def _rankers(report: Figures, axes: "Axes") -> None:
    rankers = report["rankers"]
    width = 0.76 / len(rankers)
    for place, (ranker, figures) in enumerate(rankers.items()):
        estimates = [figures["overall"][measure] for measure in MEASURES]
        centres = [column + (place - (len(rankers) - 1) / 2) * width for column in range(len(MEASURES))]
        colour = _COLOURS[(place - 1) % len(_COLOURS)]
        axes.bar(centres, [each["mean"] for each in estimates], width * 0.92, label=ranker.capitalize(), color=colour)
        if estimates[0]["low"] is not None:
            lows, highs = ([each[end] for each in estimates] for end in ("low", "high"))
            axes.vlines(centres, lows, highs, color="#111", linewidth=1.2)
    axes.set_xticks(range(len(MEASURES)), MEASURES)
    axes.set_ylim(0, 1)
