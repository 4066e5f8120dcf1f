from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from search.language.terms import Term
from search.ranking import paper
from search.ranking.evidence import Query
from tests.documents import hits

ENERGY = Query(Term("energy"))
FAR = "word " * 25


def ranking(documents, query=ENERGY, looks_right=lambda candidate: True):
    ranked = paper.rank(query, hits(*documents), looks_right)
    return [(each.candidate.formula.tex, "".join(map(str, each.parts.values()))) for each in ranked]


def test_formulas_shorter_than_six_are_left_out():
    assert [tex for tex, _ in ranking(["energy $$E=mc^2$$ $$E=mc$$ $y=f(x)$"])] == ["E=mc^2", "y=f(x)"]


def test_points_are_line_keyword_svm_and_a_bonus_for_each_documents_first():
    assert ranking([f"$a=b+c+d$ {FAR} $$b=c+d+e$$ energy $$c=d+e+f$$ $$d=e+f+g$$", "energy $$e=f+g+h$$"]) == [
        ("c=d+e+f", "1111"),
        ("e=f+g+h", "1111"),
        ("d=e+f+g", "1110"),
        ("b=c+d+e", "1010"),
        ("a=b+c+d", "0010"),
    ]


def test_the_bonus_passes_over_a_formula_that_the_svm_rejects():
    found = ranking(["energy $$a=b+c+d$$ $$b=c+d+e$$"], looks_right=lambda candidate: candidate.index == 1)
    assert found == [("b=c+d+e", "1111"), ("a=b+c+d", "1100")]


def test_the_keyword_must_lie_within_100_characters_with_formulas_counted_as_their_tex():
    assert ranking([f"energy {'x' * 92} $$a=b+c+d$$"]) == [("a=b+c+d", "1111")]
    assert ranking([f"energy {'x' * 93} $$a=b+c+d$$"]) == [("a=b+c+d", "1010")]
    assert ranking([f"energy ${'x+' * 50}x$ $$a=b+c+d$$"])[1] == ("a=b+c+d", "1010")


def test_alternative_keywords_count_only_when_no_formula_has_the_term():
    query = Query(Term("energy"), marked=("vis viva",))
    assert ranking(["vis viva $$a=b+c+d$$"], query) == [("a=b+c+d", "1111")]
    assert ranking(["vis viva $$a=b+c+d$$", "energy $b=c+d+e$"], query) == [("a=b+c+d", "1010"), ("b=c+d+e", "0110")]


def test_only_formulas_that_can_reach_the_top_are_rendered():
    asked = []
    documents = hits(*[f"energy $$a=b+c+{n}$$ {FAR} $$x=y+z+{n}$$" for n in range(30)])
    list(islice(paper.rank(ENERGY, documents, lambda candidate: asked.append(candidate) or True), 10))
    assert len(asked) == 10


@given(st.lists(st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()), max_size=6), max_size=5))
def test_lazy_ranking_equals_scoring_everything_and_sorting(documents):
    expected, texts = [], []
    for place, formulas in enumerate(documents):
        first_full = next((index for index, points in enumerate(formulas) if all(points)), None)
        expected += [(-sum(points) - (index == first_full), place, index) for index, points in enumerate(formulas)]
        texts.append(
            " ".join(f"{FAR} {'energy' * key} {'$$a=b+c+d$$' if line else '$a=b+c+d$'}" for line, key, _ in formulas)
        )
    ranked = paper.rank(ENERGY, hits(*texts), lambda candidate: documents[candidate.hit.rank][candidate.index][2])
    assert [(-each.score, each.candidate.hit.rank, each.candidate.index) for each in ranked] == sorted(expected)
