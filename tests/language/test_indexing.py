import pytest

from extraction import FORMULA_MARK
from search.language.indexing import compound_tokens, index_tokens


@pytest.mark.parametrize("mark", [*' \n,.(_-/"–\xa0\ud800', FORMULA_MARK])
def test_any_mark_parts_words(mark):
    assert index_tokens(f"Heat{mark}Kernels") == ["heat", "kernel"]


def test_a_possessive_goes_and_letters_part_from_digits():
    assert index_tokens("Gauß’s 'L2' norms, Euler's") == index_tokens("gaus l 2 norm euler")


def test_only_words_that_are_joined_make_compounds():
    assert compound_tokens("Use (back–propagation), not a - b.") == index_tokens("backpropagation")
