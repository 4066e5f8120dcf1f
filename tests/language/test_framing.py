import pytest

from search.language.folding import fold
from search.language.framing import meant, unframed
from search.language.terms import Term


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("Formula for variance", "variance"),
        ("what is the definition of a limit?", "limit"),
        ("how to calculate the determinant", "determinant"),
        ("エントロピーとは何ですか？", "エントロピー"),
        ("逆行列の求め方", "逆行列"),
        ("equation of state", "equation of state"),
        ("definite integral", "definite integral"),
        ("とは", "とは"),
    ],
)
def test_a_question_is_cut_down_to_its_term(typed, term):
    assert unframed(Term(typed)).text == term


@pytest.mark.parametrize(
    ("typed", "text", "term"),
    [
        ("variance formula", "The variance is a mean of squares.", "variance"),
        ("Bayes' theorem formula", "By Bayes' theorem,", "Bayes' theorem"),
        ("内積の公式", "内積は次で定まる。", "内積"),
        ("quadratic formula", "A quadratic is solved by the quadratic formula.", "quadratic formula"),
        ("解の公式", "解は解の公式で求まる。", "解の公式"),
        ("Leibniz formula", "This is due to Leibniz.", "Leibniz formula"),
        ("オイラーの公式", "オイラー法を使う。", "オイラーの公式"),
        ("行列式", "行列の積", "行列式"),
        ("heat equation", "Nothing about it.", "heat equation"),
    ],
)
def test_a_closing_word_goes_unless_it_is_part_of_a_name(typed, text, term):
    assert meant(Term(typed), [(text, fold(text))]).text == term
