"""Features to a row of numbers, as one model weights them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from search.classification.features import MEASURED, Block, Features

Floats = NDArray[np.float32]
Indexes = NDArray[np.int32]
Weighting = Literal["tf-idf", "log-tf", "count", "presence"]


@dataclass(frozen=True)
class Columns:
    """One block's share of the row. `scales` holds a name's inverse document frequency, or its inverse spread."""

    block: str
    weight: float
    names: Sequence[str]
    scales: Floats

    @cached_property
    def _places(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def entries(self, block: Block, weighting: Weighting) -> tuple[Indexes, Floats]:
        places = np.fromiter(map(self._places.get, block, repeat(-1)), np.int32, len(block))
        is_known = places >= 0
        places, values = places[is_known], np.fromiter(block.values(), np.float32, len(block))[is_known]
        if self.block in MEASURED:
            values *= self.scales[places]
        elif weighting == "presence":
            values[:] = 1
        elif weighting != "count" and len(places):
            values = (1 + np.log(values)) * self.scales[places]
            values /= np.linalg.norm(values)
        return places, values * np.float32(self.weight)


@dataclass(frozen=True)
class Vectoriser:
    weighting: Weighting
    columns: Sequence[Columns]

    @property
    def width(self) -> int:
        return sum(len(each.names) for each in self.columns)

    def entries(self, features: Features) -> tuple[Indexes, Floats]:
        """The places in the row that are not zero, and their values."""
        places, values, start = [], [], 0
        for each in self.columns:
            some_places, some_values = each.entries(features.block(each.block), self.weighting)
            places.append(some_places + start)
            values.append(some_values)
            start += len(each.names)
        return np.concatenate(places), np.concatenate(values)
