"""The learned model: a linear first pass over each formula alone, then boosted trees that also see the others."""

import json
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from search.ranking.learned.agreement import agreement_signals
from search.ranking.learned.sheet import Sheet
from search.ranking.learned.tokens import DIMENSIONS
from search.ranking.learned.trees import Floats, Forest

FAMILIES = ("nearness", "mention", "heading", "box", "place", "document", "form", "name", "wording", "agreement")
_LARGEST_DEVIATION = 3
_SMALLEST_WEIGHT = 0.03  # smaller weights make up most of the file and change no ranking


def family(signal_name: str) -> str:
    return signal_name.partition(".")[0]


def standardised(signals: NDArray[np.float32], mean: Floats, deviation: Floats) -> Floats:
    return np.clip((signals - mean) / deviation, -_LARGEST_DEVIATION, _LARGEST_DEVIATION)


@dataclass(frozen=True, eq=False)
class FirstPass:
    """It takes signals by name, as the trees do, so that a stored model still works when a release adds some."""

    signal_names: tuple[str, ...]
    mean: Floats
    deviation: Floats
    signal_weights: Floats
    wording_weights: Floats
    symbol_weights: Floats
    bias: float

    @classmethod
    def parse(cls, text: str) -> Self:
        fields = json.loads(text)
        dense = (np.array(fields[name]) for name in ("mean", "deviation", "signals"))
        wording, symbols = np.zeros(DIMENSIONS), np.zeros(DIMENSIONS)
        for weights, name in ((wording, "wording"), (symbols, "symbols")):
            weights[fields[name]["tokens"]] = fields[name]["weights"]
        return cls(tuple(fields["names"]), next(dense), next(dense), next(dense), wording, symbols, fields["bias"])

    def dump(self) -> str:
        dense = {"mean": self.mean, "deviation": self.deviation, "signals": self.signal_weights}
        sparse = {
            name: {"tokens": kept.tolist(), "weights": weights[kept].round(2).tolist()}
            for name, weights in (("wording", self.wording_weights), ("symbols", self.symbol_weights))
            for kept in np.nonzero(np.abs(weights) >= _SMALLEST_WEIGHT)
        }
        fields = {name: values.round(5).tolist() for name, values in dense.items()}
        return json.dumps(
            {"names": self.signal_names, **fields, **sparse, "bias": round(self.bias, 5)}, separators=(",", ":")
        )

    def extend(self, sheet: Sheet) -> tuple[tuple[str, ...], NDArray[np.float32]]:
        """The sheet's signals, with those that need this pass: all that the trees are given."""
        wording, symbols = sheet.wording.dot(self.wording_weights), sheet.symbols.dot(self.symbol_weights)
        known = sheet.signals[:, [sheet.signal_names.index(name) for name in self.signal_names]]
        scores = standardised(known, self.mean, self.deviation) @ self.signal_weights + wording + symbols
        scores += self.bias
        own = {"wording.score": wording, "form.symbols": symbols, "standing.score": scores}
        added = own | agreement_signals(sheet, scores)
        return (*sheet.signal_names, *added), np.column_stack((sheet.signals, *added.values())).astype(np.float32)


@dataclass(frozen=True, eq=False)
class LearnedModel:
    """`forest` orders a term's formulas. `likelihood` gives the log-odds that one is right, from the same signals."""

    first_pass: FirstPass
    forest: Forest
    likelihood: Forest

    def scores(self, signals: NDArray[np.float32]) -> tuple[Floats, Floats]:
        """Each formula's score, and its log-odds. The two forests err differently, so the score is their mean."""
        log_odds = self.likelihood.predict(signals)
        return (self.forest.predict(signals) + log_odds) / 2, log_odds

    def parts(self, signals: NDArray[np.float32]) -> list[dict[str, float]]:
        """How far each family of signals moved each formula's score."""
        moved = (self.forest.contributions(signals) + self.likelihood.contributions(signals)) / 2
        baseline = (self.forest.baseline + self.likelihood.baseline) / 2
        families = np.array([family(name) for name in self.forest.signal_names])
        names = list(dict.fromkeys(families.tolist()))
        sums = moved @ (families[:, None] == names)
        return [{"baseline": baseline, **dict(zip(names, row, strict=True))} for row in sums.tolist()]

    def signals(self, sheet: Sheet, without: str = "") -> NDArray[np.float32]:
        """In the forest's order. A family that is left out reads the same for every formula."""
        first_pass = self.first_pass
        if without == "wording":
            first_pass = replace(first_pass, wording_weights=np.zeros(DIMENSIONS))
        names, signals = first_pass.extend(
            replace(sheet, signals=_levelled(sheet.signal_names, sheet.signals, without))
        )
        return _levelled(names, signals, without)[:, [names.index(name) for name in self.forest.signal_names]]


def _levelled(names: tuple[str, ...], signals: NDArray[np.float32], without: str) -> NDArray[np.float32]:
    return np.where([family(name) == without for name in names], np.median(signals, 0), signals) if without else signals
