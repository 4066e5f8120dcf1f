import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.language.folding import fold
from search.language.terms import Term

SAME = [
    ("KINETIC Energy", "kinetic energies"),
    ("eigenvalues", "Eigenvalue"),
    ("positive definite matrix", "positive-definite matrices"),
    ("Newton-Raphson method", "Newton–Raphson method"),
    ("newtons second law", "Newton’s second law"),
    ("Bayes theorem", "Bayes' theorem"),
    ("Gauss law", "Gauss's law"),
    ("Schrodinger equation", "Schrödinger equation"),
    ("Schrödinger's equation", "Schroedinger equation"),
    ("lhopital rule", "Lhôpital’s rule"),
    ("L'Hopital's rule", "l’Hôpital’s Rule"),
    ("ｋｉｎｅｔｉｃ　ｅｎｅｒｇｙ", "kinetic energy"),
    ("backpropagation", "back-propagation"),
    ("eigen value", "eigenvalue"),
    ("batch normalisation", "batch normalization"),
    ("nearest neighbor", "nearest neighbours"),
    ("local maxima", "local maximum"),
    ("ideal gas", "ideal gases"),
    ("Taylor series", "Taylor's series"),
    ("ニュートン・ラフソン法", "ニュートンラフソン法"),
    ("ﾆｭｰﾄﾝ法", "ニュートン法"),
    ("正規 分布", "正規分布"),
    ("ベイズ定理", "ベイズの定理"),
    ("パラメーター", "パラメータ"),
    ("Ｚ変換", "z 変換"),
]


@pytest.mark.parametrize(("typed", "written"), SAME)
def test_a_term_matches_as_people_type_it(typed, written):
    assert Term(typed).is_in(f"So: {written}, then")
    assert Term(typed).key == Term(written).key


@pytest.mark.parametrize(
    ("typed", "written"),
    [("variance", "covariance"), ("mean", "meaning"), ("plane", "planet"), ("heat equation", "heat. An equation")],
)
def test_a_term_does_not_match_other_words(typed, written):
    assert not Term(typed).is_in(written)


def test_japanese_is_found_inside_a_sentence():
    text = "実対称行列Aが正定値行列であるとは"
    [mention] = Term("正定値行列").mentions(fold(text))
    assert text[mention.start : mention.end] == "正定値行列"


@given(st.text())
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


@given(st.text(max_size=30))
def test_any_query_can_be_matched_against_a_text(query):
    assert all(mention.start < mention.end for mention in Term(query).mentions(fold(query)))
