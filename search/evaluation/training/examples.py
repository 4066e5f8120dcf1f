"""What the models are trained on: for each term, numbers that describe its formulas, and their grades."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from search.evaluation.folds import fold_key
from search.formulas.readings import Candidate, Hit
from search.ranking.evidence import Query
from search.ranking.learned.bags import Bags
from search.ranking.learned.outline import Outline
from search.ranking.learned.sheet import Sheet
from search.ranking.learned.shortlist import shortlist
from search.ranking.svm import FEATURE_COUNT, measure

PACKAGE, FILE_NAME = "termula_examples", "examples.npz"
UNJUDGED, RELATED, RIGHT = -1, 1, 2


@dataclass(frozen=True, eq=False)
class Example:
    """One term. `grades` go with the rows of `sheet`, and `image_grades` with those of `images`, for the SVM.

    `formulas` is equal in rows that would be shown as one result. `right_count` includes what the shortlist missed.
    `term_key` is a `fold_key`.
    `doubt` is how far an unjudged formula counts as a wrong one: fully only where the judging was thorough.
    """

    term_key: str
    sheet: Sheet
    grades: NDArray[np.int8]
    formulas: NDArray[np.int64]
    right_count: int
    images: NDArray[np.float32]
    image_grades: NDArray[np.int8]
    doubt: float = 1.0
    weight: float = 1.0


def make_example(
    query: Query,
    hits: Sequence[Hit],
    grade: Callable[[Sequence[Candidate]], Sequence[int]],
    right_count: int,
    graded_texs: Iterable[tuple[str, int]],
) -> Example | None:
    """None if the search has no formula to rank."""
    if not (chosen := shortlist(query, hits)):
        return None
    candidates = [each.whole for each in chosen.listed]
    measured = [(features, value) for tex, value in graded_texs if (features := measure(tex))]
    return Example(
        term_key=fold_key(query.term.key),
        sheet=Sheet.of(chosen),
        grades=np.array(grade(candidates), np.int8),
        formulas=np.unique([candidate.key for candidate in candidates], return_inverse=True)[1],
        right_count=right_count,
        images=np.array([features for features, _ in measured], np.float32).reshape(-1, FEATURE_COUNT),
        image_grades=np.array([value for _, value in measured], np.int8),
    )


def shipped_file() -> Path:
    """The examples of the shipped models, which the `train` extra installs."""
    return Path(str(files(PACKAGE) / FILE_NAME))


def save_examples(examples: Sequence[Example], path: Path) -> None:
    """The file holds no formula and no sentence: words are hashed, and symbols are renumbered for each term."""
    sheets = [_renumbered(example.sheet, example.term_key) for example in examples]
    outlines = [shape for sheet in sheets for shape in sheet.outlines]
    np.savez_compressed(
        path,
        term_keys=[example.term_key for example in examples],
        counts=[(len(each.grades), len(each.image_grades), each.right_count) for each in examples],
        weights=[example.weight for example in examples],
        signal_names=sheets[0].signal_names,
        signals=np.concatenate([sheet.signals for sheet in sheets]).astype(np.float16).T.copy(),
        places=np.concatenate([sheet.places for sheet in sheets]).astype(np.int32).T.copy(),
        wording=np.concatenate([sheet.wording.tokens for sheet in sheets]).astype(np.uint16),
        wording_sizes=np.concatenate([sheet.wording.sizes for sheet in sheets]).astype(np.uint16),
        symbols=np.concatenate([sheet.symbols.tokens for sheet in sheets]).astype(np.uint16),
        symbol_sizes=np.concatenate([sheet.symbols.sizes for sheet in sheets]).astype(np.uint16),
        outlines=np.array([ord(code) for shape in outlines for code in shape.symbols + shape.skeleton], np.uint16),
        outline_sizes=np.array([(len(o.symbols), o.head_length, o.opening_length) for o in outlines], np.uint16),
        grades=np.concatenate([example.grades for example in examples]),
        formulas=np.concatenate([example.formulas for example in examples]).astype(np.uint16),
        images=np.concatenate([example.images for example in examples]),
        image_grades=np.concatenate([example.image_grades for example in examples]),
    )


def load_examples(path: Path) -> list[Example]:
    with np.load(path) as file:
        stored = dict(file)
    rows, image_rows, right_counts = stored["counts"].T
    outlines = _outlines(stored["outlines"], stored["outline_sizes"])
    wording = _split_bags(stored["wording"], stored["wording_sizes"], rows)
    symbols = _split_bags(stored["symbols"], stored["symbol_sizes"], rows)
    examples = []
    for number, (part, images) in enumerate(zip(_slices(rows), _slices(image_rows), strict=True)):
        sheet = Sheet(
            signal_names=tuple(stored["signal_names"].tolist()),
            signals=stored["signals"].T[part].astype(np.float32),
            wording=wording[number],
            symbols=symbols[number],
            outlines=outlines[part],
            places=stored["places"].T[part].astype(np.int64),
        )
        examples.append(
            Example(
                str(stored["term_keys"][number]),
                sheet,
                stored["grades"][part],
                stored["formulas"][part],
                int(right_counts[number]),
                stored["images"][images],
                stored["image_grades"][images],
                weight=float(stored["weights"][number]),
            )
        )
    return examples


def _renumbered(sheet: Sheet, seed: str) -> Sheet:
    """Likeness does not depend on which symbol is which, so long as all of a term's formulas agree."""
    used = sorted({symbol for shape in sheet.outlines for symbol in shape.symbols + shape.skeleton})
    Random(seed).shuffle(used)
    table = {ord(symbol): number for number, symbol in enumerate(used, 1)}
    outlines = [
        replace(o, symbols=o.symbols.translate(table), skeleton=o.skeleton.translate(table)) for o in sheet.outlines
    ]
    return replace(sheet, outlines=outlines)


def _outlines(codes: NDArray[np.uint16], sizes: NDArray[np.uint16]) -> list[Outline]:
    text = "".join(map(chr, codes.tolist()))
    return [
        Outline(text[part][:size], text[part][size:], head, opening)
        for part, (size, head, opening) in zip(_slices(2 * sizes[:, 0]), sizes.tolist(), strict=True)
    ]


def _split_bags(tokens: NDArray[np.uint16], sizes: NDArray[np.uint16], rows: NDArray[np.int64]) -> list[Bags]:
    by_term = [sizes[part].astype(np.int64) for part in _slices(rows)]
    parts = _slices(np.array([each.sum() for each in by_term]))
    return [Bags(tokens[part].astype(np.int64), each) for part, each in zip(parts, by_term, strict=True)]


def _slices(sizes: NDArray[np.integer]) -> list[slice]:
    ends = np.cumsum(sizes, dtype=np.int64).tolist()
    return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
