"""The learned model: a linear first pass over each formula alone, then boosted trees that also see the others."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from search.ranking.learned.agreement import agreement_signals
from search.ranking.learned.positions import Columns
from search.ranking.learned.sheet import Sheet, rounded
from search.ranking.learned.tokens import DIMENSIONS
from search.ranking.learned.trees import Floats, Forest, Indices

FAMILIES = ("nearness", "mention", "heading", "box", "place", "document", "form", "name", "wording", "agreement")
SIFTED = 56  # with fewer, MAP falls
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
        """The signals that it knows, with those that need this pass: all that the trees are given."""
        wording, symbols = sheet.wording.dot(self.wording_weights), sheet.symbols.dot(self.symbol_weights)
        known = sheet.columns(self.signal_names)
        scores = standardised(known, self.mean, self.deviation) @ self.signal_weights + wording + symbols
        scores += self.bias
        own = {"wording.score": wording, "form.symbols": symbols, "standing.score": scores}
        added = own | agreement_signals(sheet, scores)
        return (*self.signal_names, *added), np.column_stack((known, *added.values())).astype(np.float32)


@dataclass(frozen=True, eq=False)
class LearnedModel:
    """`forest` orders a term's formulas. `likelihood` gives the log-odds that one is right, from the same signals.

    The `sieve` picks the formulas that those two see, by the signals that cost little. With none, they see all.
    """

    first_pass: FirstPass
    forest: Forest
    likelihood: Forest
    sieve: Forest | None = None

    def sifted(self, signals: Columns, added: Floats, without: str = "") -> Indices:
        """The rows with the best log-odds, in order. `added` is what else is known of each."""
        if not self.sieve or len(added) <= SIFTED:
            return np.arange(len(added))
        names = self.sieve.signal_names
        log_odds = self.sieve.predict(_levelled(names, rounded([signals[name] for name in names]).T, without))
        return np.sort(np.argsort(-log_odds - added, kind="stable")[:SIFTED])

    def scores(self, signals: NDArray[np.float32]) -> tuple[Floats, Floats]:
        """Each formula's score, and its log-odds. The two forests err differently, so the score is their mean."""
        log_odds = self.likelihood.predict(signals)
        return (self.forest.predict(signals) + log_odds) / 2, log_odds

    def parts(self, signals: NDArray[np.float32]) -> list[dict[str, float]]:
        """How far each family of signals moved each formula's score."""
        forests = (self.forest, self.likelihood)
        sums = sum(moves[each.leaves(signals)].sum(0) for each, moves in zip(forests, self._moves, strict=True)) / 2
        baseline = (self.forest.baseline + self.likelihood.baseline) / 2
        return [
            {"baseline": baseline, **dict(zip(self._families, row, strict=True))} for row in np.array(sums).tolist()
        ]

    @cached_property
    def _families(self) -> list[str]:
        return list(dict.fromkeys(map(family, self.forest.signal_names)))

    @cached_property
    def _moves(self) -> tuple[Floats, Floats]:
        groups = np.array([family(name) for name in self.forest.signal_names])[:, None] == self._families
        return self.forest.moves(groups), self.likelihood.moves(groups)

    def signals(self, sheet: Sheet, without: str = "") -> NDArray[np.float32]:
        """In the forest's order. A family that is left out reads the same for every formula."""
        first_pass = self.first_pass
        if without == "wording":
            first_pass = replace(first_pass, wording_weights=np.zeros(DIMENSIONS))
        names, signals = first_pass.extend(
            replace(sheet, signals=_levelled(sheet.signal_names, sheet.signals, without))
        )
        numbers = {name: number for number, name in enumerate(names)}
        return _levelled(names, signals, without)[:, [numbers[name] for name in self.forest.signal_names]]


def _levelled(names: tuple[str, ...], signals: NDArray[np.float32], without: str) -> NDArray[np.float32]:
    return np.where([family(name) == without for name in names], np.median(signals, 0), signals) if without else signals
