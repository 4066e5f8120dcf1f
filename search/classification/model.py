"""A trained classifier: a folder of JSON and arrays, applied with NumPy alone."""

import json
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from search.classification.errors import ClassifierError
from search.classification.features import BLOCKS, Features
from search.classification.vectors import Columns, Floats, Indexes, Vectoriser
from search.runtime.files import replacing

_FOREST_SMOOTHING = 0.01
# Raise this when features change their meaning: an older model is then refused, and not misapplied.
FORMAT = 1


@dataclass(frozen=True)
class Linear:
    """`weights` has a row a feature and a column a class."""

    weights: Floats
    biases: Floats

    def scores(self, places: Indexes, values: Floats) -> Floats:
        return values @ self.weights[places] + self.biases


@dataclass(frozen=True)
class Boosted:
    """Trees whose leaves add up. A leaf has no `feature` (-1), and its `left` is its row of `leaves`."""

    roots: Indexes
    feature: Indexes
    threshold: Floats
    left: Indexes
    right: Indexes
    leaves: Floats

    def scores(self, places: Indexes, values: Floats) -> Floats:
        row = np.zeros(places.max(initial=0) + 2, np.float32)  # the last zero stands for every later feature
        row[places] = values
        nodes = self.roots.copy()
        while len(moving := np.flatnonzero(self.feature[nodes] >= 0)):
            at = nodes[moving]
            goes_left = row.take(self.feature[at], mode="clip") <= self.threshold[at]
            nodes[moving] = np.where(goes_left, self.left[at], self.right[at])
        total: Floats = self.leaves[self.left[nodes]].sum(axis=0)
        return total


@dataclass(frozen=True)
class Forest(Boosted):
    """Trees whose leaves are votes."""

    def scores(self, places: Indexes, values: Floats) -> Floats:
        return np.log(super().scores(places, values) / np.float32(len(self.roots)) + np.float32(_FOREST_SMOOTHING))


Predictor = Linear | Boosted
_PREDICTORS: dict[str, type[Predictor]] = {each.__name__: each for each in (Linear, Boosted, Forest)}


@dataclass(frozen=True)
class Member:
    name: str
    weight: float
    predictor: Predictor


@dataclass(frozen=True)
class Model:
    """The probabilities are the softmax of the members' weighted scores. `numbered` labels came as JSON numbers."""

    method: str
    labels: Sequence[str]
    vectoriser: Vectoriser
    members: Sequence[Member]
    numbered: bool = False

    def probabilities(self, features: Features) -> dict[str, float]:
        """The likeliest label first."""
        entries = self.vectoriser.entries(features)
        scores = np.sum([each.weight * each.predictor.scores(*entries) for each in self.members], axis=0, dtype=float)
        odds = np.exp(scores - scores.max())
        return {self.labels[place]: float(odds[place] / odds.sum()) for place in np.argsort(-scores, kind="stable")}

    def likeliest(self, features: Features) -> tuple[str, float]:
        return next(iter(self.probabilities(features).items()))


def save(model: Model, folder: Path) -> None:
    arrays: dict[str, Any] = {f"{each.block}.scales": each.scales for each in model.vectoriser.columns}
    for number, member in enumerate(model.members):
        arrays |= {f"{number}.{name}": array for name, array in vars(member.predictor).items()}
    description = {
        "format": FORMAT,
        "method": model.method,
        "labels": model.labels,
        "numbered": model.numbered,
        "weighting": model.vectoriser.weighting,
        "members": [
            {"name": each.name, "weight": each.weight, "type": type(each.predictor).__name__} for each in model.members
        ],
        "blocks": [
            {"block": each.block, "weight": each.weight, "names": each.names} for each in model.vectoriser.columns
        ],
    }
    packed = BytesIO()
    np.savez_compressed(packed, **arrays)
    description["arrays_sha256"] = sha256(packed.getvalue()).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    # Both are safely on the disk before either takes its place. The folder may hold other files, so it stays.
    with replacing(folder / "model.json") as description_draft, replacing(folder / "arrays.npz") as arrays_draft:
        arrays_draft.write_bytes(packed.getvalue())
        with description_draft.open("w", encoding="ascii") as stream:
            print(json.dumps(description, separators=(",", ":")), file=stream, flush=True)
            os.fsync(stream.fileno())


def load(folder: Path) -> Model:
    try:
        description = json.loads((folder / "model.json").read_bytes())
        if description["format"] != FORMAT:
            raise ClassifierError(f"The model in {folder} is from another version of Termula. Train it again.")
        packed = (folder / "arrays.npz").read_bytes()
        if description.get("arrays_sha256") not in (None, sha256(packed).hexdigest()):
            raise ValueError("its two files do not agree")
        with np.load(BytesIO(packed), allow_pickle=False) as arrays:
            return _checked(_model(description, dict(arrays)))
    except (FileNotFoundError, NotADirectoryError):
        raise ClassifierError(f"{folder} holds no model. `termula classifier train --out` makes one.") from None
    except (ValueError, LookupError, TypeError, EOFError, BadZipFile, zlib.error) as error:
        raise ClassifierError(f"The model in {folder} is damaged ({error}). Train it again.") from None


def _model(description: dict[str, Any], arrays: dict[str, Any]) -> Model:
    columns = [Columns(**each, scales=arrays[f"{each['block']}.scales"]) for each in description["blocks"]]
    members = []
    for number, each in enumerate(description["members"]):
        predictor = _PREDICTORS[each["type"]]
        parts = (arrays[f"{number}.{field.name}"] for field in fields(predictor))
        members.append(Member(each["name"], each["weight"], predictor(*parts)))
    vectoriser = Vectoriser(description["weighting"], columns)
    return Model(description["method"], description["labels"], vectoriser, members, description["numbered"])


def _checked(model: Model) -> Model:
    fits = [each.block in BLOCKS and len(each.names) == len(each.scales) for each in model.vectoriser.columns]
    for predictor in (member.predictor for member in model.members):
        if isinstance(predictor, Linear):
            fits.append(predictor.weights.shape == (model.vectoriser.width, len(model.labels)))
        else:
            forks = np.flatnonzero(predictor.feature >= 0)  # each must lead onwards, or a walk would never end
            fits.append(bool((np.minimum(predictor.left, predictor.right)[forks] > forks).all()))
            fits.append(predictor.leaves.shape[1] == len(model.labels))
    if not (all(fits) and model.members and model.vectoriser.columns):
        raise ValueError("its two files do not agree")
    return model
