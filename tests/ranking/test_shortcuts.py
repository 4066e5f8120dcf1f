"""The quick ways of working out signals give what their plain definitions do."""

import zlib
from random import Random

import numpy as np
import pytest

from search.formulas.copies import SKETCH_SIZE, Sketch, may_be_copies
from search.language.folding import fold, has_cjk
from search.language.terms import Term
from search.ranking.evidence import Query
from search.ranking.learned.bags import Bags, Runs
from search.ranking.learned.sheet import Sheet
from search.ranking.learned.shortlist import shortlist
from search.ranking.learned.tokens import DIMENSIONS
from search.ranking.model_set import shipped_models
from tests.documents import hits


def prose(seed, words=2000):
    random = Random(seed)
    return " ".join("".join(random.choices("abcdefghij", k=5)) for _ in range(words))


def sheet_of(*texts):
    return Sheet.of(shortlist(Query(Term("zorb law")), hits(*texts)))


def hashed(features):
    return {zlib.crc32(feature.encode()) % DIMENSIONS for feature in features}


@pytest.mark.parametrize("texts", [["abab", "", "b", "α∑\U0001d465\0"], [""], ["a"], ["a", "b"]])
def test_runs_stay_within_their_own_text(texts):
    runs = Runs.of(texts)
    found = {(owner, runs.spelled()[number].decode()) for owner, number in zip(runs.owners, runs.numbers, strict=True)}
    assert found == {
        (owner, text[start : start + size])
        for owner, text in enumerate(texts)
        for start in range(len(text))
        for size in (1, 2, 3)
    }


def test_bags_are_sets_and_may_be_empty():
    bags = Bags.of([[7, 0, 7], [], [2**32 - 1], []])
    assert (bags.tokens.tolist(), bags.sizes.tolist()) == ([0, 7, 2**32 - 1], [2, 0, 1, 0])


def test_tokens_are_the_checksums_that_stored_models_were_trained_on():
    sheet = sheet_of("The zorb law is $$F = ma$$ here")
    short_runs = ["<", "x", "=", ">", "<x", "x=", "=x", "xx", "x>"]
    crossed = (f"law {run}" for run in ("head x", *short_runs, *"F=ma"))
    symbols = ["head x", *short_runs, "<x=", "x=x", "=xx", "xx>", *(f"s {each}" for each in "F=ma"), *crossed]
    assert set(sheet.symbols.tokens.tolist()) == hashed(symbols)
    assert set(sheet.wording.tokens.tolist()) >= hashed(["b the T", "b is", "last T is", "left the", "next here"])


def test_a_formulas_signals_owe_nothing_to_the_documents_beside_it():
    silent, naming = "Nothing is named before $$a = b + c + d$$ or after it.", "So $$F = ma$$ is the zorb law"
    alone, between = sheet_of(silent), sheet_of(naming, silent, naming)
    by_rank = ("document.rank", "nearness.promise")
    names = [name for name in alone.signal_names if name not in by_rank]
    assert between.columns(names)[between.places[:, 1] == 1].tolist() == alone.columns(names).tolist()


def test_each_formula_is_explained_by_parts_that_add_up_to_its_score():
    model = shipped_models().learned
    signals = model.signals(sheet_of("The zorb law is $$F = ma$$", "By the zorb law, $$a = 3 + 4 + 5$$"))
    assert [sum(parts.values()) for parts in model.parts(signals)] == pytest.approx(model.scores(signals)[0])


@pytest.mark.parametrize("piece", ["Schrödinger’s İ–Ø ＡＢ \U0001d465\ufffc\0 ", "ΟΔΟΣ Σ ς ", "ガウス・ｶﾞ々 \ud800"])
def test_a_long_text_is_folded_as_its_pieces_are(piece):
    assert fold(piece * 300) == fold(piece) * 300
    assert has_cjk("é" * 3000 + piece) == has_cjk(piece)


def test_only_documents_that_share_much_are_compared():
    texts = (prose(1), prose(2), prose(1)[:4000], prose(3, words=4))
    assert may_be_copies([Sketch.of(text) for text in texts]) == [True, False, True, False]


def test_repeats_do_not_shorten_a_sketch():
    sketch = Sketch.of(prose(1, words=100) * 200)
    assert len(sketch.hashes) == SKETCH_SIZE
    assert np.array_equal(sketch.hashes, Sketch.of(prose(1, words=100) * 2).hashes)
