"""A document's formulas as columns. A search looks at few of those that it meets, so each is made on demand."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from extraction import Formula
from extraction.tex.length import formula_length
from extraction.tex.normal import normal_form
from search.formulas.keys import normal_key, picture_key

Item = TypeVar("Item")

# This is a stored format. `start` and `end` are where the row's texts lie in the table's one string.
_ROW = np.dtype(
    [
        ("key", "S20"),
        ("offset", "<i4"),
        ("display", "?"),
        ("has_tex", "?"),
        ("length", "<i4"),
        ("page", "<i4"),
        ("confidence", "<f8"),
        ("bbox", "<f8", 4),
        ("start", "<i4"),
        ("end", "<i4"),
    ]
)
_KEY_OPENING = np.dtype({"names": ["opening"], "formats": ["<u8"], "itemsize": _ROW.itemsize})
_MIXER, _TO_16_BITS = np.uint64(0x9E3779B97F4A7C15), np.uint64(48)
_BETWEEN_TEXTS = "\x1f"
_NO_BOX = (math.nan,) * 4


class OnDemand(Sequence[Item]):
    """The rows of an array as objects."""

    def __init__(self, rows: NDArray[Any]) -> None:
        self.rows = rows
        self._made: dict[int, Item] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Item]:
        """Keeps none, since the rows may be cached for long."""
        return map(self._make, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            return [self[each] for each in range(*index.indices(len(self)))]
        if index not in self._made:
            self._made[index] = self._make(index)
        return self._made[index]

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __hash__(self) -> int:
        return len(self)

    @abstractmethod
    def _make(self, index: int) -> Item: ...


class Keys:
    """Some formulas to look for in many tables. A 16-bit hash of each row's key rules out nearly all others."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = {key.encode(): key for key in keys}
        self._is_sought = np.zeros(2**16, bool)
        self._is_sought[_hashes(np.array(list(self._keys), "S8").view("<u8"))] = True

    def among(self, rows: NDArray[np.void]) -> list[tuple[int, str]]:
        """The index and the key of each row that has one of them."""
        [likely] = self._is_sought.take(_hashes(rows.view(_KEY_OPENING)["opening"])).nonzero()
        found = zip(likely.tolist(), rows["key"][likely].tolist(), strict=True)
        return [(index, self._keys[key]) for index, key in found if key in self._keys]


class FormulaTable(OnDemand[Formula]):
    def __init__(self, rows: NDArray[np.void], texts: str) -> None:
        super().__init__(rows)
        self.texts, self._starts, self._ends = texts, rows["start"], rows["end"]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rows, self.texts)

    @classmethod
    def of(cls, formulas: Sequence[Formula]) -> Self:
        distinct = {formula.tex for formula in formulas if formula.tex}
        normals = {tex: normal_form(tex) for tex in distinct}
        facts = {tex: (normal_key(normals[tex]), formula_length(tex)) for tex in distinct}
        texts = [_joined(each.tex, normals.get(each.tex or ""), each.number, each.image_url) for each in formulas]
        rows = []
        for each, text, end in zip(formulas, texts, accumulate(map(len, texts)), strict=True):
            key, length = facts[each.tex] if each.tex else (picture_key(each.image_url or ""), 0)
            place = (each.page or 0, each.confidence, each.bbox or _NO_BOX)
            rows.append((key, each.offset, each.display, bool(each.tex), length, *place, end - len(text), end))
        return cls(np.array(rows, _ROW), "".join(texts))

    @classmethod
    def parse(cls, rows: bytes, texts: str) -> Self:
        return cls(np.frombuffer(rows, _ROW), texts)

    @property
    def has_images(self) -> bool:
        return not self.rows["has_tex"].all()

    def key(self, index: int) -> str:
        return str(self.rows["key"][index].decode())

    def find(self, keys: Iterable[str]) -> list[int]:
        return [index for index, _ in Keys(keys).among(self.rows)]

    def normal(self, index: int) -> str:
        """The normal form; empty for an image."""
        return self.spellings(index)[1]

    def spellings(self, index: int) -> tuple[str, str]:
        """The TeX and its normal form."""
        start, end = self._starts.item(index), self._ends.item(index)
        tex, normal, _ = self.texts[start:end].split(_BETWEEN_TEXTS, 2)
        return tex, normal

    def normals(self) -> dict[str, str]:
        """By key."""
        return {self.key(index): self.normal(index) for index in np.flatnonzero(self.rows["has_tex"]).tolist()}

    def between(self, start: int, end: int) -> range:
        """The formulas that stand in a stretch of the text."""
        return range(*self._offsets.searchsorted((start, end)).tolist())

    @cached_property
    def _offsets(self) -> NDArray[np.int64]:
        return self.rows["offset"].astype(np.int64)

    def _make(self, index: int) -> Formula:
        row: Any = self.rows.item(index)
        _, offset, display, _, _, page, confidence, bbox, start, end = row
        tex, _, number, image_url = self.texts[start:end].split(_BETWEEN_TEXTS)
        box = None if math.isnan(bbox[0]) else tuple(bbox.tolist())
        return Formula(tex or None, display, offset, number or None, page or None, box, confidence, image_url or None)


def joined_rows(parts: Iterable[NDArray[np.void]]) -> NDArray[np.void]:
    """As np.concatenate, which takes ten times as long over rows with named columns."""
    return np.frombuffer(bytearray().join(part.view(np.uint8).data for part in parts), _ROW)


def _hashes(openings: NDArray[np.uint64]) -> NDArray[np.int64]:
    return (openings * _MIXER >> _TO_16_BITS).view(np.int64)


def _joined(*texts: str | None) -> str:
    return _BETWEEN_TEXTS.join((text or "").replace(_BETWEEN_TEXTS, " ") for text in texts)
