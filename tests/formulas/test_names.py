import pytest

from search.formulas.names import Name, names_of
from search.formulas.readings import Candidate
from tests.documents import hits


def names(*texts):
    return names_of(Candidate(hit, len(hit.reading.keys) - 1) for hit in hits(*texts))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("So $$PV=nRT$$ is called the ideal gas law.", "ideal gas law"),
        ("We get $$F=ma.$$ This equation is known as Newton's second law, and more.", "Newton's second law"),
        ("For a resistor, Ohm's law states that $V=IR$.", "Ohm's law"),
        ("The Pythagorean Theorem states that, for all right triangles, $a^2+b^2=c^2$.", "Pythagorean Theorem"),
        ("A graph must satisfy Euler's formula: $$v-e+f=2$$", "Euler's formula"),
        ("It satisfies the wave equation $$u_{tt}=u_{xx}$$", "wave equation"),
        ("#2.1 The Binomial Theorem\nFor every power, $$(1+x)^n=y$$", "Binomial Theorem"),
        ("#Entropy\nThe entropy is defined as $$H=-p$$", "Entropy"),
        ("すると $$F=ma$$ これを運動方程式と呼ぶ。", "運動方程式"),
        ("ここで $$V=IR$$ をオームの法則という。", "オームの法則"),
        ("ベイズの定理は次式で表される。$$p=q$$", "ベイズの定理"),
    ],
)
def test_a_name_is_read_from_the_text(text, name):
    assert names(text) == [Name(name, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "We solve the following equation $$x=1$$",
        "We prove the more general identity $$x=y$$",
        "Consider the first-order differential equation $$x'=x$$",
        "An example of a Diophantine equation is $$a^2+b^2=c^2$$",
        "By Ohm's law, $$I=2$$",
        "A matrix with $A=A^T$ is called symmetric.",
        "Here $m$ is called the mass.",
        "#Introduction\nWe begin with $$x=1$$",
        "#Ohm's law\nIt is $$V=IR$$ and so the power is $$P=VI$$",
        "以下の方程式 $$x=1$$",
    ],
)
def test_a_generic_name_or_a_neighbours_is_left_out(text):
    assert names(text) == []


def test_spellings_of_a_name_count_together():
    texts = ["Here, Ohm's law is $$V=IR$$", "$$V=IR$$ is called the resistor rule.", "$$V=IR$$ is known as Ohm’s Law."]
    assert names(*texts) == [Name("Ohm's law", 2), Name("resistor rule", 1)]
