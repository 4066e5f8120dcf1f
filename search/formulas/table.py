"""A document's formulas as columns. A search looks at few of those that it meets, so each is made on demand."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from extraction import Formula
from extraction.tex.length import formula_length
from extraction.tex.normal import normal_form
from search.formulas.keys import normal_key, picture_key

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
_BETWEEN_TEXTS = "\x1f"
_NO_BOX = (math.nan,) * 4


class FormulaTable(Sequence[Formula]):
    def __init__(self, rows: NDArray[np.void], texts: str) -> None:
        self.rows, self.texts = rows, texts
        self._made: dict[int, Formula] = {}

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
        return list(np.flatnonzero(np.isin(self.rows["key"], [key.encode() for key in keys])).tolist())

    def normal(self, index: int) -> str:
        """The normal form; empty for an image."""
        return self._texts(index)[1]

    def normals(self) -> dict[str, str]:
        """By key."""
        return {self.key(index): self.normal(index) for index in np.flatnonzero(self.rows["has_tex"]).tolist()}

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Formula]:
        """Keeps none, since the table may be cached for long."""
        return map(self._formula, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Formula: ...
    @overload
    def __getitem__(self, index: slice) -> list[Formula]: ...
    def __getitem__(self, index: int | slice) -> Formula | list[Formula]:
        if isinstance(index, slice):
            return [self[each] for each in range(*index.indices(len(self)))]
        if index not in self._made:
            self._made[index] = self._formula(index)
        return self._made[index]

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(self.texts)

    def _formula(self, index: int) -> Formula:
        row: Any = self.rows.item(index)
        _, offset, display, _, _, page, confidence, bbox, start, end = row
        tex, _, number, image_url = self.texts[start:end].split(_BETWEEN_TEXTS)
        box = None if math.isnan(bbox[0]) else tuple(bbox.tolist())
        return Formula(tex or None, display, offset, number or None, page or None, box, confidence, image_url or None)

    def _texts(self, index: int) -> list[str]:
        *_, start, end = self.rows.item(index)
        return self.texts[start:end].split(_BETWEEN_TEXTS)


def _joined(*texts: str | None) -> str:
    return _BETWEEN_TEXTS.join((text or "").replace(_BETWEEN_TEXTS, " ") for text in texts)
