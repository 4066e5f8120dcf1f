from hypothesis import given
from hypothesis import strategies as st

from extraction import Document
from search.classification.examples import text_features
from search.classification.features import BLOCKS, Features
from search.classification.words import index_words, plain_words, stems
from search.language.indexing import index_tokens


@given(st.text("abes the 12-'éß行列のーです。"))
def test_feature_words_are_tokens_of_the_index(text):
    assert set(index_words(text)) <= set(index_tokens(text))


def test_stop_words_and_numbers_go_and_words_are_stemmed():
    assert stems("The 3 matrices of x") == stems("matrix")
    assert plain_words("The 3 matrices") == ["the", "matrices"]


def test_portuguese_has_its_own_stop_words_and_stems():
    assert stems("Uma curva que não se fecha") == ["curv", "fech"]
    assert stems("uma que calculamos") == stems("uma que calcular")


def test_japanese_is_split_into_pairs():
    assert stems("固有値です")[:2] == ["固有", "有値"]
    assert "です" not in stems("固有値です")


def test_markup_and_formulas_are_not_words():
    latex = text_features(r"\newcommand{\half}{\frac12} An \emph{ideal} $\half x$ % secret")
    html = text_features(r"<p>An <em>ideal</em> \(\frac12 x\)</p><script>secret()</script>")
    assert latex.block("words") == html.block("words") == {"ideal": 1}
    assert latex.block("formulas")[r"\frac 1 2"] == html.block("formulas")[r"\frac 1 2"] == 1


def test_a_percent_sign_in_plain_text_is_no_comment():
    assert "sampl" in text_features("About 5 % of the samples").block("words")


def test_the_host_is_in_no_block():
    one, other = (
        text_features("<p>Energy</p>", url=f"https://{host}/week1/waveNotes") for host in ("a.test", "wiki.b")
    )
    assert all(one.block(name) == other.block(name) for name in BLOCKS)
    assert set(one.block("address")) == {"week", "wave", "note"}


def test_a_book_is_sampled_from_end_to_end():
    book = Features(Document("text", "", "energy " * 200_000 + "matrix " * 200_000, ()))
    assert sum(book.block("words").values()) < 3000
    assert {"energi", "matrix"} <= set(book.block("words"))


def test_topics_are_the_same_across_languages():
    for text in ("Eigenvalues of a matrix", "行列の固有値", "Uma matriz que tem autovalor", "矩阵的特征值"):
        shares = {name: share for name, share in text_features(text).block("topics").items() if name != "all"}
        assert max(shares, key=shares.get) == "linear-algebra"
