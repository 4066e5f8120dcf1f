import pytest

from search.language.terms import Term
from search.searches.sentences import sentence_parts
from tests.documents import reading


def sentence(text, term="energy", index=-1):
    read = reading(text)
    parts = sentence_parts(read, read.document.formulas[index], Term(term))
    return "".join(
        f"${p['tex']}$" if "tex" in p else f"*{p['text']}*" if p.get("marked") else p["text"] for p in parts
    ).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Some earlier remark. The Energy of a mass $m$ at rest is $$E=mc^2$$",
            "The *Energy* of a mass $m$ at rest is",
        ),
        (
            "Intro. Energy is conserved. It is given, e.g. by Eq. 3, as $$E=mc^2$$",
            "*Energy* is conserved. It is given, e.g. by Eq. 3, as",
        ),
        ("Intro. We call the number $E=mc^2$ the energy. Next.", "We call the number $E=mc^2$ the *energy*."),
        ("$$E=mc^2$$", ""),
    ],
)
def test_the_sentence_leads_to_the_formula_with_the_term_marked(text, expected):
    assert sentence(text).removeprefix("Intro. ") == expected


def test_a_sentence_with_no_beginning_in_reach_is_cut_at_a_word():
    assert sentence("long " * 100 + "energy is $$E=mc^2$$").startswith("… long long")


def test_japanese_sentences_end_at_their_own_full_stop():
    text = "前の話はここで終わる。質量を持つ物体が速さを持って動くときの運動エネルギーは次の式で表される $$K=mv^2/2$$"
    assert (
        sentence(text, "運動エネルギー") == "質量を持つ物体が速さを持って動くときの*運動エネルギー*は次の式で表される"
    )
