"""The shipped learned ranker, on small documents about terms that it was never trained on."""

from dataclasses import replace

import pytest

from extraction.document import Box
from search.formulas.readings import Reading
from search.language.terms import Term
from search.ranking.evidence import Query
from search.ranking.learned.model import SIFTED
from search.ranking.model_set import Models, shipped_models
from search.ranking.rankers import RANKERS, SIGNALS, rank
from tests.documents import hits

FILLER = "Much more could be said about all this, and other books say it at length. " * 4
DEFINITION = r"Z = \frac{\rho v L}{\mu}"
EXAMPLE = r"Z = \frac{998 \times 3.5 \times 0.04}{0.0013} = 107477"


def ranking(term, *texts, **told):
    return list(rank("learned", Query(Term(term), **told), hits(*texts), shipped_models()))


def first(term, *texts, **options):
    return ranking(term, *texts, **options)[0].candidate.formula.tex


def test_a_definition_beats_an_example_that_comes_first():
    example = f"For example, for water in our pipe the zorb number comes out as $${EXAMPLE}$$ so the flow is rough."
    definition = f"The zorb number $Z$ is defined as $${DEFINITION}$$ where $v$ is the speed."
    assert first("zorb number", example, definition) == DEFINITION


def steps(site):
    """More formulas by the term than the full ranker sees, if there are a few such documents."""
    return " ".join(rf"Again the zorb number gives $$q_{site} = {step} a^2 + \sin b$$" for step in range(20))


def test_what_the_sieve_leaves_out_comes_last_and_scores_still_fall():
    ranked = ranking("zorb number", *map(steps, range(4)))
    scores = [each.score for each in ranked]
    assert len(ranked) == 80
    assert scores == sorted(scores, reverse=True)
    assert [sum(each.parts.values()) for each in ranked] == pytest.approx(scores, abs=0.02)
    assert not any("sieve" in each.parts for each in ranked[:SIFTED])


def test_the_sieve_keeps_what_is_like_the_handbooks_formula():
    def place(**told):
        ranked = ranking("zorb number", *map(steps, range(3)), f"{steps(9)} {FILLER} $${DEFINITION}$$", **told)
        return [each.candidate.formula.tex for each in ranked].index(DEFINITION)

    assert place(handbook_formulas=(DEFINITION,)) < SIFTED <= place()


def test_models_that_were_trained_without_a_sieve_rank_the_whole_shortlist():
    files = {name: text for name, text in shipped_models().files.items() if name != "sieve.txt"}
    ranked = list(rank("learned", Query(Term("zorb number")), hits(*map(steps, range(4))), Models("earlier", files)))
    assert len(ranked) == 80
    assert not any("sieve" in each.parts for each in ranked)


def test_a_term_beats_a_longer_term_that_contains_it():
    inverse = r"The inverse zorb transform is defined as $$f(t) = \int F(s) K(s, t) ds$$ where $t$ is time."
    forward = r"The zorb transform is defined as $$F(s) = \int f(t) K(s, t) dt$$ where $t$ is time."
    assert first("zorb transform", inverse, forward).startswith("F(s)")


def test_agreement_between_sites_beats_engine_order():
    lead = "The zorb number is given by "
    agreeing = (f"{lead}$${tex}$$" for tex in (DEFINITION, r"Z = \frac{\rho u L}{\mu}", r"Z = \frac{\rho v D}{\mu}"))
    best = ranking("zorb number", lead + r"$$q = a^2 + \sin b$$", *agreeing)[0]
    assert best.candidate.formula.tex.startswith("Z")
    assert any("other sources give" in reason for reason in best.reasons)


@pytest.mark.parametrize(
    ("naming", "told"),
    [
        ("The flow ratio is defined as", {"synonyms": ("flow ratio",)}),
        (f"We study the zorb index number (ZIN). {FILLER * 12} The ZIN is defined as", {}),
    ],
)
def test_another_name_or_an_abbreviation_stands_for_the_term(naming, told):
    other = rf"A zorb index number is of no use here. {FILLER} Instead we get $$q = a^2 + \sin b$$"
    assert first("zorb index number", other, f"{naming} $${DEFINITION}$$", **told) == DEFINITION


def test_wikidatas_defining_formula_lifts_those_like_it():
    texts = [f"The zorb number is given by $${tex}$$" for tex in (r"q = \frac{a^2 + \sin b}{c}", DEFINITION)]
    for text, defining in zip(texts, (r"q=\frac{a^2+\sin b}{d}", r"Z=\frac{\rho u L}{\mu}"), strict=True):
        assert first("zorb number", *texts, defining_formulas=(defining,)) in text


def test_likeness_to_wikidatas_formula_raises_the_likelihood():
    text = f"The zorb number is given by $${DEFINITION}$$"
    [alone], [confirmed] = (ranking("zorb number", text, defining_formulas=told) for told in ((), (DEFINITION,)))
    assert confirmed.likelihood > alone.likelihood


@pytest.mark.parametrize("ranker", RANKERS)
def test_a_formula_that_two_sites_give_is_one_result(ranker):
    texts = (f"The zorb number is $${tex}$$" for tex in (DEFINITION, DEFINITION.replace(" = ", "=")))
    assert len(list(rank(ranker, Query(Term("zorb number")), hits(*texts), shipped_models()))) == 1


def test_a_term_that_is_only_mentioned_in_passing_has_no_likely_answer():
    passing = f"Bring your zorb number to class. {FILLER * 3} Substituting 3 for it, we get $$3 x + 17 = 45 - 2$$"
    defined = f"# Zorb number\nThe zorb number $Z$ is defined as $${DEFINITION}$$ where $v$ is the speed."
    assert ranking("zorb number", passing)[0].likelihood < 0.1 < ranking("zorb number", defined)[0].likelihood


def test_a_score_is_the_sum_of_its_parts_and_comes_with_reasons():
    [best] = ranking("ゾルブ数", f"# ゾルブ数\nゾルブ数 $Z$ は次のように定義される。 $${DEFINITION}$$")
    assert best.score == pytest.approx(sum(best.parts.values()), abs=0.01)
    assert best.reasons


@pytest.mark.parametrize("signal", SIGNALS["learned"])
def test_a_signal_that_is_left_out_changes_the_scores(signal):
    texts = (
        f"# Zorb number\nThe zorb number $Z$ is defined as $${DEFINITION}$$ where $v$ is the speed.",
        f"# Pipes\n{FILLER} So $$q = a^2 + b$$\nAn inverse zorb number, {FILLER} is $${EXAMPLE}$$",
        r"The zorb number, a zorb number of flows, is $$\text{zorb number} = \frac{\rho u L}{\mu}$$",
    )

    boxed, *others = hits(*texts)
    document = replace(boxed.reading.document, boxes=(Box(start=0, end=len(texts[0]), kind="definition"),))
    found = [replace(boxed, reading=Reading.of(document)), *others]
    query = Query(Term("zorb number"), defining_formulas=(DEFINITION,))

    def scores(without):
        ranked = rank("learned", query, found, shipped_models(), without)
        return {each.candidate.key: each.score for each in ranked}

    assert scores(signal).keys() == scores("").keys()
    assert scores(signal) != scores("")


def test_documents_with_no_formula_give_no_result():
    assert ranking("zorb number", "The zorb number has no formula.") == []
