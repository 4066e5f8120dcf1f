import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import FORMULA_MARK, ExtractionError, extract, limits
from extraction.limits import Limit

needs_pandoc = pytest.mark.needs("pandoc")

RST = r"""
Springs
=======

See :ref:`the law <law>` for :math:`k_1`, not ``$x$``.

.. math::
   :label: hooke

   F &= -kx \\
     &= ma

   E = 0

.. prf:definition:: Period
   :label: period

   It is :math:`T`.

.. code-block:: rst

   :math:`no`

.. include:: {other}
"""
WIKI = """{{Short description|Law}}
== Gas ==
The [[pressure|load]] {{mvar|p}}<ref>So <math>no</math></ref> in <math>\\R^3</math> obeys
{{NumBlk|:|<math>pV < nRT</math>|{{EquationRef|2}}}}
:<chem>H2</chem>
and {{math|''E'' {{=}} ''mc''<sup>2</sup>}}. <nowiki><math>no</math></nowiki>
"""
ORG = r"""#+TITLE: Signals
#+LATEX_HEADER: \newcommand{\w}{\omega}
* TODO Phase of $\w$ :tag:
:PROPERTIES:
:ID: 1
:END:
#+begin_definition
A *tone* is [[https://a.example][given]] by \(e^{i\w t}\), not ~$b$~.
#+end_definition
#+BEGIN_SRC sh
echo $a_1$
#+END_SRC
\begin{equation}
T = 1/f
\end{equation}
"""
ADOC = r"""= Rates
:stem:

== Decay

With stem:[a/b] and latexmath:[x[0\] + \pi] it is

[latexmath#law]
++++
\[ N' = -N \]
++++

----
stem:[no]
----
"""


def test_restructuredtext_with_what_sphinx_adds(tmp_path, written):
    (tmp_path / "other.rst").write_text(":math:`s`")
    document = extract(RST.replace("{other}", str(tmp_path / "other.rst")).encode(), name="a.rst")
    assert written(document).splitlines() == [
        "Springs",
        "See the law for $k_1$, not $x$.",
        r"$$\begin{aligned}F &= -kx \\ &= ma\end{aligned}$$",
        "$$E = 0$$",
        "Definition Period",
        "It is $T$.",
    ]
    assert (len(document.formulas), document.boxes[0].kind) == (4, "definition")
    assert "which was not read" in document.warnings[0]


def test_mediawiki(written):
    document = extract(WIKI.encode(), name="a.wiki")
    assert [(each.tex, each.display, each.number) for each in document.formulas] == [
        (r"\R^3", False, None),
        ("pV < nRT", True, "2"),
        (r"\mathrm{H}_{2}", True, None),
        ("E = mc^2", False, None),
    ]
    assert written(document).startswith("Gas\nThe load p in")


def test_org(written):
    document = extract(ORG.encode(), name="a.org")
    assert written(document) == "Phase of $\\omega$\nA tone is given by $e^{i\\omega t}$, not $b$.\n$$T = 1/f$$"
    assert (document.title, document.boxes[0].kind, len(document.formulas)) == ("Signals", "definition", 3)


@needs_pandoc
def test_asciidoc_tells_asciimath_from_tex(written):
    document = extract(ADOC.encode(), name="a.adoc")
    assert written(document) == "Decay\nWith $\\frac{a}{b}$ and $x[0] + \\pi$ it is\n$$N' = -N$$"
    assert (document.title, document.warnings) == ("Rates", ())


@needs_pandoc
def test_typst_is_read_without_its_packages_and_files(tmp_path, monkeypatch, written):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.typ").write_text("Secret $s$")
    source = """#import "@preview/boxes:1.0.0": *
#show: paper.with(size: 2)
#let sq(x) = $#x^2$
= Area
#theorem("Disc")[It is $pi sq(r)$, not $dv(A, r)$ or $RRR + 1$.]

#{ include "other.typ" }
#canvas.draw(2)
$ a/b $
"""
    with pytest.raises(ExtractionError, match="Pandoc cannot read"):
        extract(source.encode(), name="a.typ")
    document = extract(source.replace('#{ include "other.typ" }', '#include "other.typ"').encode(), name="a.typ")
    assert written(document) == "Area\nIt is $\\pi r^{2}$, not … or … .\n$$\\frac{a}{b}$$"
    assert len(document.warnings) == 4


@needs_pandoc
def test_pandoc_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(limits, "PANDOC_SECONDS", Limit(0, "", "seconds"))
    with pytest.raises(ExtractionError, match="more than 0 seconds"):
        extract(b"#while true {}", name="a.typ")


def test_without_pandoc_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ExtractionError, match="Install pandoc"):
        extract(b"$x$", name="a.typ")
    document = extract(ADOC.encode(), name="a.adoc")
    assert (len(document.formulas), "Install pandoc" in document.warnings[0]) == (3, True)


@pytest.mark.parametrize(
    ("name", "sample"), [("a.rst", RST), ("a.wiki", WIKI), ("a.org", ORG)], ids=["rst", "wiki", "org"]
)
@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(data=st.data())
def test_lines_in_any_order_give_a_sound_document(name, sample, data):
    lines = data.draw(st.lists(st.sampled_from(sample.splitlines()), max_size=15))
    document = extract("\n".join(["So", *lines]).encode(), name=name)
    assert document.text.count(FORMULA_MARK) == len(document.formulas)
