import pytest

from extraction import extract
from search.formulas.meanings import Meaning, symbol_meanings
from search.formulas.readings import Reading
from tests.documents import reading


def meanings_in(document):
    display = next(index for index, formula in enumerate(document.formulas) if formula.display)
    return {each.symbol: each.meaning for each in symbol_meanings(Reading.of(document), display)}


def meanings(text):
    return meanings_in(reading(text).document)


def test_meanings_come_in_the_formulas_order_with_their_sentence():
    text = (
        "Let $a$ be the acceleration. Then $$F = ma$$ where $m$ is the mass, $q$ is the charge and $F$ the net force."
    )
    second = reading(text).document.text.index("Then")
    assert symbol_meanings(reading(text), 1) == [
        Meaning("F", "net force", second),
        Meaning("m", "mass", second),
        Meaning("a", "acceleration", 0),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$$E = mc^2$$ where m is the mass and c is the speed of light.", {"m": "mass", "c": "speed of light"}),
        ("Let $X$ be a random variable. Then $$E[X] = 0$$", {"X": "random variable"}),
        ("$$ab$$ where $a$ and $b$ are the width and the height, respectively.", {"a": "width", "b": "height"}),
        ("$$ab$$ where $a, b$ are constants.", {"a": "constants", "b": "constants"}),
        ("A body of mass $m$ weighs $$mg$$", {"m": "mass"}),
        ("$$pV$$ with $p$ denoting the pressure.", {"p": "pressure"}),
        ("$$mv$$\n$m$: mass\n$v$ = speed of the cart (in m/s)", {"m": "mass", "v": "speed of the cart"}),
        (
            r"$$h\nu$$ Here $h$ is Planck's constant and ν is the frequency.",
            {"h": "Planck's constant", r"\nu": "frequency"},
        ),
        (r"$$\lambda x$$ where $\lambda > 0$ is the decay rate given by the table.", {r"\lambda": "decay rate"}),
        ("$$m_i g$$ where $m_i$ is the mass of particle $i$.", {"m_{i}": "mass of particle i"}),
        ("We write $n$ for the number of coins. $$2^n$$", {"n": "number of coins"}),
        ("The kinetic energy is given by $$T = mv^2/2$$", {"T": "kinetic energy"}),
        (r"$$\Gamma(n+1)$$ where $\Gamma(x)$ is the gamma function.", {r"\Gamma": "gamma function"}),
        ("$$np$$ where $p$ is the probability that a coin lands heads.", {"p": "probability that a coin lands heads"}),
        ("運動エネルギーは次の式で与えられる。$$K = mv^2/2$$", {"K": "運動エネルギー"}),
        ("$$F = ma$$ ここで m は質量、$a$ は加速度である。", {"m": "質量", "a": "加速度"}),
        ("質量を $m$、速さを $v$ とする。$$mv$$", {"m": "質量", "v": "速さ"}),
        ("質量 $m$ の小球には $$mg$$ がはたらく。", {"m": "質量"}),
        ("$k$ をばね定数とすると $$kx$$", {"k": "ばね定数"}),
        ("$$pV$$ ただし，$p, V$ はそれぞれ圧力，体積である．", {"p": "圧力", "V": "体積"}),
    ],
)
def test_the_ways_of_saying_it(text, expected):
    assert meanings(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "$$kx$$ where $k$ is positive.",
        "$$kx$$ where $k$ is given by the table.",
        "$$kx$$ where $k$ is defined as follows.",
        "$$kx$$ where $k$ is the same as before.",
        r"$$kx$$ where $k$ is the inverse of $\frac{a}{b+c}$.",
        "$$kx$$ where the square of $k$ is the stiffness.",
        "$$kx$$ where $k$ is a real, symmetric matrix.",
        "$$a+ib$$ where $a$ and $b$ are the real and imaginary parts.",
        "$$k_B T$$ where $B$ is the magnetic field.",
        r"$$\hat{x} + x_0 + x'$$ where $x$ is the position.",
        r"$$\text{speed} = 3$$ where $d$ is the distance.",
        "Let $k$ be the stiffness.\n# Another section\n$$kx$$",
        "$$kx$$ Another law is $$k/r$$ where $k$ is the Coulomb constant.",
        r"On the interval $x \in [0, 1]$ we have $$kx$$",
        "The result is $$y = kx$$",
        "$$kx$$ ここで $k$ は一定である。",
        "$$kx$$ ここで $k$ は次のように定まる。",
    ],
)
def test_a_symbol_is_left_out_rather_than_guessed(text):
    assert meanings(text) == {}


def test_the_nearest_statement_wins():
    assert meanings("Let $k$ be the number of springs. Each pulls with $$kx$$ where $k$ is the stiffness.") == {
        "k": "stiffness"
    }


def test_an_emphasised_letter_is_a_symbol():
    document = extract(b"A cart with acceleration *a* moves by $$at^2/2$$", name="cart.md")
    assert meanings_in(document) == {"a": "acceleration"}
