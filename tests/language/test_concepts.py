import pytest

from search.language.concepts import HandbookError, Range, Support, Symbol, read_concepts

FILE = r"""
subject = ["Distributions", "確率分布"]

[poisson-distribution]
en = ["Poisson distribution", "Poisson law"]
ja = ["ポアソン分布"]
about = ["Counts of rare events.", "まれな事象の回数。"]
symbols = [['k', "a count", "回数"], ['\lambda', "rate", "率", "1/s"]]
support = ['k', 0, "inf", "integer"]
ranges = { '\lambda' = [0.5, 6] }
formulas = [{ tex = ['a = b', 'c = d'] }, { role = "mean", tex = 'E[X] = \lambda', when = "always", identity = true }]
checks = ["renders"]
"""


def test_a_concept_is_read_whole():
    [concept] = read_concepts("\ufeff" + FILE)
    assert (concept.id, concept.subject_ja, concept.about) == (
        "poisson-distribution",
        "確率分布",
        "Counts of rare events.",
    )
    assert concept.symbols == (Symbol("k", "a count", "回数"), Symbol(r"\lambda", "rate", "率", "1/s"))
    assert concept.support == Support("k", "0", r"\infty", True)
    assert concept.ranges == {r"\lambda": Range(0.5, 6)}
    assert concept.checks == ("renders",)
    first, mean = concept.formulas
    assert (first.role, first.tex) == ("definition", r"\begin{gathered} a = b \\ c = d \end{gathered}")
    assert (mean.tex, mean.when, mean.is_identity) == (r"E[X] = \lambda", "always", True)
    assert len({concept, *read_concepts(FILE)}) == 1


@pytest.mark.parametrize(
    ("good", "bad", "key"),
    [
        ("en = ", "english = ", "english"),
        ('["Poisson distribution", "Poisson law"]', "[]", "en"),
        ('["ポアソン分布"]', "[3]", "ja"),
        ("""['k', "a count", "回数"]""", "['k']", "symbols"),
        ('"inf", "integer"', '"inf", "whole"', "support"),
        ("[0.5, 6]", "[6, 0.5]", "ranges"),
        ("identity = true", 'identity = "yes"', "identity"),
        ("'a = b'", r'"a = \frac12"', "tex"),
        ('role = "mean"', "role = 2", "role"),
    ],
)
def test_a_bad_entry_is_named_with_its_key(good, bad, key):
    with pytest.raises(HandbookError, match=rf"^\[poisson-distribution\] {key}:"):
        read_concepts(FILE.replace(good, bad))


def test_bad_toml_is_named_with_its_line():
    with pytest.raises(HandbookError, match="line 2"):
        read_concepts("[a]\nen = nothing\n")
