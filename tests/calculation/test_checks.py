import re
from dataclasses import replace
from importlib.resources import files
from random import Random

import pytest
from django.core.management import CommandError, call_command

from search.calculation.checks import Outcome, check
from search.language.concepts import Formula, read_concepts

FILE = r"""subject = ["Examples", "例"]

[identities]
en = ["identities"]
ranges = { n = [2, 8, "integer"] }
formulas = [
  { tex = '(a - b)^2 = a^2 - 2ab + b^2', identity = true },
  { tex = '\frac{d}{dx} \tan x = 1 + \tan^2 x', identity = true },
  { tex = '\int x \cos x^2 \, dx = \frac{1}{2} \sin x^2 + C', identity = true },
  { tex = '\int_0^\infty t \, e^{-s t} \, dt = \frac{1}{s^2}', identity = true },
  { tex = '\sum_{k=1}^{n} k = \frac{n^2 + n}{2}', identity = true },
  { tex = '\sum_{k=1}^{\infty} \frac{1}{k^2} = \frac{\pi^2}{6}', identity = true },
  { tex = '\lim_{x \to 0} \frac{1 - \cos a x}{x^2} = \frac{a^2}{2}', identity = true },
]

# a comment
[exponential]
en = ["exponential distribution"]
checks = ["model", "identity"]
symbols = [['x', "time", "時間"], ['r', "rate", "率"], ['t', "argument", "引数"]]
support = ['x', 0, "inf"]
ranges = { r = [2, 3] }
formulas = [
  { role = "density", tex = 'f(x) = r^2 x e^{-r x}' },
  { role = "variance", tex = '\operatorname{Var}(X) = \frac{2}{r^2}' },
  { role = "moment generating function", tex = 'M(t) = \frac{r^2}{(r - t)^2}' },
  { role = "distribution function", tex = 'F(x) = 1 - (1 + r x) e^{-r x}' },
]

[geometric]
en = ["geometric distribution"]
symbols = [['k', "failures", "失敗"], ['p', "chance", "確率"]]
support = ['k', 0, "inf", "integer"]
formulas = [
  { role = "mass function", tex = 'P(X = k) = (1 - p)^k p' },
  { role = "mean", tex = 'E[X] = \frac{1 - p}{p}' },
  { role = "entropy", tex = 'H(X) = -\ln p - \frac{1 - p}{p} \ln(1 - p)' },
]

[laws]
en = ["laws"]
symbols = [
  ['\mathbf{E}', "field", "電場", "V/m"], ['\mathbf{B}', "field", "磁場", "T"], ['t', "time", "時間", "s"],
  ['c', "speed", "速さ", "m/s"], ['\mathbf{A}', "area", "面積", "m^2"], ['\Phi', "flux", "磁束", "Wb"],
]
formulas = [
  { tex = '\nabla \times \mathbf{B} = \frac{1}{c^2} \frac{\partial \mathbf{E}}{\partial t}' },
  { tex = '\nabla^2 \mathbf{E} = \frac{1}{c^2} \ddot{\mathbf{E}}' },
  { tex = '\Phi^2 = \left(\iint_S \mathbf{B} \cdot d\mathbf{A}\right)^2' },
]
"""
CONCEPTS = {concept.id: concept for concept in read_concepts(FILE)}
MUTATIONS = {
    "sign": (r"(?<= )[-+](?= )(?! C)", lambda sign: "+" if sign == "-" else "-"),
    "factor": (r"^ ", lambda _: r" 3 \cdot "),
    "exponent": (r"\^2", lambda _: "^3"),
}
SHIPPED = sorted((file for file in (files("search") / "handbook").iterdir() if file.name.endswith(".toml")), key=str)


def mutants(concept, kind):
    pattern, change = MUTATIONS[kind]
    chance = Random(kind)
    for place, formula in enumerate(concept.formulas):
        left, _, right = formula.tex.rpartition(" =")
        if matches := list(re.finditer(pattern, right)):
            match = chance.choice(matches)
            tex = f"{left} ={right[: match.start()]}{change(match[0])}{right[match.end() :]}"
            others = concept.formulas[:1] if place and concept.support else ()
            yield replace(concept, formulas=(*others, replace(formula, rows=(tex,))))


@pytest.mark.parametrize(
    ("name", "concept", "kinds"),
    [
        ("identity", "identities", MUTATIONS),
        ("moments", "exponential", MUTATIONS),
        ("moments", "geometric", ["factor"]),
        ("dimensions", "laws", ["exponent"]),
    ],
)
def test_a_check_passes_the_truth_and_fails_each_mutation(name, concept, kinds):
    verdict = check(CONCEPTS[concept], [name])[name]
    assert (verdict.outcome, verdict.why) == (Outcome.PASSED, "")
    for kind in kinds:
        outcomes = {
            mutant.formulas[-1].tex: check(mutant, [name])[name].outcome for mutant in mutants(CONCEPTS[concept], kind)
        }
        assert set(outcomes.values()) == {Outcome.FAILED}, outcomes


def test_broken_tex_does_not_render():
    concept = replace(CONCEPTS["laws"], formulas=(Formula((r"y = \frak{x",)),))
    assert check(concept)["renders"].outcome is Outcome.FAILED


def test_what_cannot_be_computed_does_not_pass():
    for tex in ("f(x + y) = f(x) + f(y)", r"\sum_{k=0}^\infty (-2)^k = \frac13", r"x \approx \sin x"):
        concept = replace(CONCEPTS["identities"], formulas=(Formula((tex,), is_identity=True),))
        assert check(concept)["identity"].outcome is Outcome.NOT_APPLICABLE


def test_recording_changes_only_the_checks_and_keeps_other_names(tmp_path, capsys):
    (file := tmp_path / "site.toml").write_text(FILE.replace("- 2ab", "+ 2ab"), encoding="utf-8")
    with pytest.raises(SystemExit):
        call_command("handbook", "check", str(file), "--record")
    assert "site.toml [identities] identity failed (a - b)^2" in capsys.readouterr().out
    text = file.read_text(encoding="utf-8")
    assert [concept.checks for concept in read_concepts(text)] == [
        ("renders",),
        ("renders", "moments", "model"),
        ("renders", "moments"),
        ("renders", "dimensions"),
    ]
    assert re.sub("checks = .*\n", "", text) == re.sub("checks = .*\n", "", FILE.replace("- 2ab", "+ 2ab"))


def test_a_bad_file_is_named(tmp_path):
    (file := tmp_path / "site.toml").write_text("[a]\nen = ['a']\n")
    with pytest.raises(CommandError, match=r"site.toml: \[a\] formulas"):
        call_command("handbook", "check", str(file))


@pytest.mark.parametrize("file", SHIPPED, ids=lambda file: file.name)
def test_the_recorded_checks_still_pass(file):
    concepts = read_concepts(file.read_text(encoding="utf-8"))
    verdicts = {
        (concept.id, name): verdict for concept in concepts for name, verdict in check(concept, concept.checks).items()
    }
    assert concepts
    assert {place: verdict for place, verdict in verdicts.items() if verdict.outcome is not Outcome.PASSED} == {}
