"""The ways to write one symbol, and the one that the normal form uses."""

import unicodedata
from functools import lru_cache

from extraction.tex.tokens import tokenize

# Each entry is the chosen spelling, then the others.
_SPELLINGS = r"""
\leq \le \leqslant \leqq ≤ ≦ ⩽      \geq \ge \geqslant \geqq ≥ ≧ ⩾      \neq \ne ≠      < \lt      > \gt
\approx \thickapprox ≈      \equiv ≡      \sim \thicksim ∼ 〜      \simeq ≃      \cong ≅      \propto \varpropto ∝
\ll ≪      \gg ≫      \prec ≺      \succ ≻      \preceq ⪯      \succeq ⪰      \triangleq ≜      \doteq ≐
\fallingdotseq ≒      \lesssim ≲      \gtrsim ≳      \asymp ≍      \models \vDash ⊨      \vdash ⊢
:= \coloneqq \coloneq ≔      =: \eqqcolon ≕      : \colon \ratio ∶
\in \isin ∈      \notin ∉      \ni \owns ∋      \subset ⊂      \supset ⊃      \subseteq \subseteqq ⊆
\supseteq \supseteqq ⊇      \subsetneq ⊊      \cup ∪      \cap ∩      \sqcup ⊔      \emptyset \varnothing \empty ∅ ⌀
\setminus \smallsetminus \backslash ∖      \forall ∀      \exists \exist ∃      \neg \lnot ¬      \nmid ∤
\wedge \land ∧      \vee \lor ∨      \top \intercal ⊤ ⊺      \perp \bot ⊥ ⟂      \therefore ∴      \because ∵
\to \rightarrow \longrightarrow \rarr → ⟶      \leftarrow \gets \longleftarrow \larr ← ⟵
\Rightarrow \implies \Longrightarrow \rArr ⇒ ⟹      \Leftarrow \impliedby \Longleftarrow ⇐ ⟸
\Leftrightarrow \iff \Longleftrightarrow ⇔ ⟺      \leftrightarrow \longleftrightarrow ↔ ⟷
\mapsto \longmapsto ↦ ⟼      \uparrow ↑      \downarrow ↓      \hookrightarrow ↪      \rightleftharpoons ⇌
- − – ‐      \pm \plusmn ±      \mp ∓      \times ×      \div ÷      \cdot \cdotp \centerdot \sdot ⋅ · ・
\bullet ∙ •      * \ast ∗      \star ⋆      \circ ∘      \oplus ⊕      \otimes ⊗      \odot ⊙      / ∕ ⁄
\dagger \dag †      \dots \ldots \cdots \dotsc \dotsb \dotsm \dotsi \dotso \mathellipsis … ⋯      . \ldotp
\vdots ⋮      \ddots ⋱      \infty \infin ∞      \partial ∂      \nabla ∇      \hbar \hslash ℏ ħ      \ell ℓ
\Re ℜ      \Im ℑ      \aleph ℵ      \wp ℘      \angle ∠      \triangle \bigtriangleup △      \square \Box □
\sum ∑      \prod ∏      \coprod ∐      \int \intop \smallint ∫      \int\int \iint ∬      \int\int\int \iiint ∭
\oint ∮      \bigcup ⋃      \bigcap ⋂      \bigoplus ⨁      \bigotimes ⨂      \bigwedge ⋀      \bigvee ⋁      \surd √
| \vert \lvert \rvert \mid \shortmid ∣      || \| \Vert \lVert \rVert \parallel ∥ ‖      ( \lparen      ) \rparen
[ \lbrack      ] \rbrack      \{ \lbrace      \} \rbrace      \langle \lang ⟨ 〈      \rangle \rang ⟩ 〉
\lfloor ⌊      \rfloor ⌋      \lceil ⌈      \rceil ⌉      ' ′ ’      '' ″      ''' ‴      ^\circ ° \degree      \# #
\alpha α      \beta β      \gamma γ      \delta δ      \epsilon ϵ      \varepsilon ε      \zeta ζ      \eta η
\theta θ      \vartheta ϑ      \iota ι      \kappa κ      \lambda λ      \mu μ µ      \nu ν      \xi ξ
o \omicron ο      \pi π      \varpi ϖ      \rho ρ      \varrho ϱ      \sigma σ      \varsigma ς      \tau τ
\upsilon υ      \phi ϕ      \varphi φ      \chi χ      \psi ψ      \omega ω      i \imath ı      j \jmath ȷ
\Gamma \varGamma Γ      \Delta \varDelta Δ ∆      \Theta \varTheta Θ      \Lambda \varLambda Λ      \Xi \varXi Ξ
\Pi \varPi Π      \Sigma \varSigma Σ      \Upsilon \varUpsilon Υ      \Phi \varPhi Φ      \Psi \varPsi Ψ
\Omega \varOmega Ω      , 、      \lim\sup \limsup \varlimsup      \lim\inf \liminf \varliminf
\arg\max \argmax      \arg\min \argmin      \mathrm{mod} \bmod \mod      \mathbb{R} \R \Reals \reals
\mathbb{N} \N \natnums      \mathbb{Z} \Z      \mathbb{C} \Complex \cnums
\frac \dfrac \tfrac \cfrac      \binom \dbinom \tbinom      \overset \stackrel      \\ \cr \newline
\hat \widehat      \tilde \widetilde      \bar \overline      \vec \overrightarrow      \check \widecheck
"""
_CHOSEN = {
    other: tuple(tokenize(chosen))
    for line in _SPELLINGS.strip().splitlines()
    for chosen, *others in (entry.split() for entry in line.split("   ") if entry.strip())
    for other in others
} | {"。": (".",)}
_FONT_NAMES = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "FRAKTUR": r"\mathfrak", "BOLD": r"\mathbf"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def respelled(tokens: list[str]) -> list[str]:
    """Each symbol in its chosen spelling. Several tokens for one are grouped, as they may be an argument."""
    if _CHOSEN.keys().isdisjoint(tokens) and "".join(tokens).isascii():
        return tokens
    result: list[str] = []
    for token in tokens:
        spelling = _CHOSEN.get(token)
        if spelling is None and token.isascii():
            result.append(token)
            continue
        spelling = spelling or _character(token)
        result += ("{", *spelling, "}") if len(spelling) > 1 and spelling[0] not in "^_'" else spelling
    return result


@lru_cache(maxsize=4096)
def _character(token: str) -> tuple[str, ...]:
    """A styled, raised, lowered or full-width character as the plain one, with TeX for the difference."""
    character = token[-1]
    kind, *codes = unicodedata.decomposition(character).split() or [""]
    if not character.isprintable():
        return ()
    if len(codes) > 1 or kind not in ("", "<font>", "<wide>", *_SCRIPTS):
        return (character,)
    plain = chr(int(codes[0], 16)) if codes else unicodedata.normalize("NFC", character)
    if plain in "{}_&%$":
        return ("\\" + plain,)
    spelling = _CHOSEN.get(plain, (plain if plain not in "\\^~" else character,))
    if kind in _SCRIPTS:
        return (_SCRIPTS[kind], "{", *spelling, "}")
    name = unicodedata.name(character, "") if kind == "<font>" else ""
    font = next((font for word, font in _FONT_NAMES.items() if word in name), None)
    return (font, "{", *spelling, "}") if font else spelling
