"""Characters and their TeX."""


def _commands(entries: str) -> dict[str, str]:
    """Each entry is one character followed by the name of its command."""
    return {entry[0]: "\\" + entry[1:] for entry in entries.split()}


GREEK = _commands("""
    αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda μmu
    µmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ϝdigamma
    ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ϒUpsilon ΦPhi ΨPsi ΩOmega \u2126Omega ɛvarepsilon
""") | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))

RELATIONS = _commands("""
    ≤le ≥ge ≦leqq ≧geqq ⩽leqslant ⩾geqslant ≠ne ≡equiv ≈approx ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ⋘lll ⋙ggg ≺prec
    ≻succ ⪯preceq ⪰succeq ≼preccurlyeq ≽succcurlyeq ≲lesssim ≳gtrsim ⪅lessapprox ⪆gtrapprox ≶lessgtr ≷gtrless
    ≍asymp ≐doteq ≑doteqdot ≒fallingdotseq ≓risingdotseq ≜triangleq ≊approxeq ≂eqsim ∽backsim ≮nless ≯ngtr ≰nleq
    ≱ngeq ≁nsim ≇ncong ≆ncong ∈in ∊in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊊subsetneq ⊋supsetneq
    ⊈nsubseteq ⊉nsupseteq ⫅subseteqq ⫆supseteqq ⋐Subset ⊏sqsubset ⊐sqsupset ⊑sqsubseteq ⊒sqsupseteq ⊢vdash ⊣dashv
    ⊨models ⊧models ⊩Vdash ⊬nvdash ⊭nvDash ⊥perp ⟂perp ∤nmid ∦nparallel ⋈bowtie ⊲vartriangleleft
    ⊳vartriangleright ⊴trianglelefteq ⊵trianglerighteq ∴therefore ∵because ⌣smile ⌢frown →to ←leftarrow
    ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ⟶longrightarrow ⟵longleftarrow ⟷longleftrightarrow
    ⟹Longrightarrow ⟸Longleftarrow ⟺Longleftrightarrow ↦mapsto ⟼longmapsto ↑uparrow ↓downarrow ↕updownarrow
    ⇑Uparrow ⇓Downarrow ↗nearrow ↘searrow ↙swarrow ↖nwarrow ↪hookrightarrow ↩hookleftarrow ↠twoheadrightarrow
    ↣rightarrowtail ⇀rightharpoonup ⇁rightharpoondown ↼leftharpoonup ↽leftharpoondown ⇌rightleftharpoons
    ⇋leftrightharpoons ⇄rightleftarrows ⇆leftrightarrows ⇉rightrightarrows ⇝rightsquigarrow ↛nrightarrow
    ⇏nRightarrow ⇎nLeftrightarrow ↾upharpoonright ↺circlearrowleft ↻circlearrowright ⊸multimap
""") | {
    "=": "=", "<": "<", ">": ">", "≔": ":=", "≕": "=:", "⩴": "::=", "≢": r"\not\equiv", "≉": r"\not\approx",
    "⊄": r"\not\subset", "⊅": r"\not\supset", "∌": r"\not\ni", "≝": r"\overset{\text{def}}{=}",
    "≟": r"\overset{?}{=}", "⫫": r"\perp\!\!\!\perp", "⩵": "==",
}  # fmt: skip

BINARY = _commands("""
    ±pm ∓mp ×times ⨯times ÷div ⋅cdot ·cdot ∙bullet •bullet ∘circ ◦circ ⋆star ∩cap ∪cup ⊎uplus ⊓sqcap ⊔sqcup ∧wedge
    ∨vee ⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot ⊛circledast ⊞boxplus ⊠boxtimes ∖setminus ⧵setminus ≀wr ⋄diamond
    ⋉ltimes ⋊rtimes ⨿amalg ◃triangleleft ▹triangleright ◁triangleleft ▷triangleright ∔dotplus ⊻veebar ⊼barwedge
""") | {"+": "+", "-": "-", "−": "-", "–": "-", "‐": "-", "‑": "-", "∗": "*", "*": "*"}

LARGE_OPERATORS = _commands("""
    ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ∯oiint ∰oiiint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge ⨁bigoplus
    ⨂bigotimes ⨀bigodot ⨄biguplus ⨆bigsqcup
""")

OPENING = {"(": "(", "[": "[", "{": r"\{"} | _commands("⟨langle \u2329langle 〈langle ⌊lfloor ⌈lceil ⟦llbracket")
CLOSING = {")": ")", "]": "]", "}": r"\}"} | _commands("⟩rangle \u232arangle 〉rangle ⌋rfloor ⌉rceil ⟧rrbracket")
BARS = {"|": "|", "∣": "|", "‖": r"\|", "∥": r"\|", "||": r"\|"}
FENCES = OPENING | CLOSING | BARS

PRIMES = {"′": "'", "'": "'", "’": "'", "ʹ": "'", "″": "''", "‴": "'''", "⁗": "''''"}

_ORDINARY = _commands("""
    ∞infty ∂partial ∇nabla ∀forall ∃exists ∄nexists ∅emptyset ⌀emptyset ¬neg ℏhbar ħhbar ℓell ℘wp ℜRe ℑIm ℵaleph
    ℶbeth ıimath ȷjmath 𝚤imath 𝚥jmath …ldots ⋯cdots ⋮vdots ⋱ddots ∠angle ∡measuredangle △triangle ▽triangledown
    □square ◻square ▫square
    ■blacksquare ◼blacksquare ∎blacksquare ◊lozenge ◯bigcirc ★bigstar ⊤top ⊺intercal †dagger ‡ddagger
    √surd ♭flat ♮natural ♯sharp ♣clubsuit ♢diamondsuit ♡heartsuit ♠spadesuit ✓checkmark ∁complement ℧mho ðeth §S
    £pounds %% ## && $$ __ \\backslash ~sim ˜sim
""") | {
    "°": r"^\circ", "º": r"^\circ", "∶": ":", "⁄": "/", "∕": "/", "^": r"\hat{}", "—": r"\text{---}", '"': "''",
    "ⅆ": "d", "ⅇ": "e", "ⅈ": "i", "ⅅ": "D", "ℎ": "h", "℃": r"^\circ\mathrm{C}", "½": r"\frac{1}{2}",
    "⅓": r"\frac{1}{3}", "¼": r"\frac{1}{4}", "¾": r"\frac{3}{4}", "²": "^2", "³": "^3", "¹": "^1",
    "\u2061": "", "\u2062": "", "\u2063": "", "\u2064": "", "\u200b": "", "\ufe00": "", "\ufe01": "", "\ufeff": "",
}  # fmt: skip

SYMBOLS = GREEK | RELATIONS | BINARY | LARGE_OPERATORS | FENCES | PRIMES | _ORDINARY

_FUNCTION_NAMES = """
    sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp log ln lg arg deg dim hom ker
    lim liminf limsup max min sup inf det gcd Pr
"""
FUNCTIONS = frozenset(_FUNCTION_NAMES.split())

# The command for a mark over one symbol, and over several.
OVER_ACCENTS = {
    mark: commands
    for marks, commands in {
        "^ˆ\u0302⌢": ("hat", "widehat"),
        "~˜\u0303∼": ("tilde", "widetilde"),
        "¯ˉ\u0304−-–": ("bar", "overline"),
        "‾\u0305_―—─\u0332": ("overline", "overline"),
        "→\u20d7⇀\u20d1⟶": ("vec", "overrightarrow"),
        "←\u20d6": ("overleftarrow", "overleftarrow"),
        "↔\u20e1": ("overleftrightarrow", "overleftrightarrow"),
        "˙\u0307.·⋅": ("dot", "dot"),
        "¨\u0308": ("ddot", "ddot"),
        "\u20db": ("dddot", "dddot"),
        "ˇ\u030c": ("check", "check"),
        "˘\u0306": ("breve", "breve"),
        "´ˊ\u0301": ("acute", "acute"),
        "`ˋ\u0300": ("grave", "grave"),
        "˚\u030a": ("mathring", "mathring"),
        "⏞︷": ("overbrace", "overbrace"),
    }.items()
    for mark in marks
} | {"..": ("ddot", "ddot")}
UNDER_ACCENTS = dict.fromkeys("_‾¯ˉ\u0332\u0305―—−-–─", ("underline", "underline")) | dict.fromkeys(
    "⏟︸", ("underbrace", "underbrace")
)

FONTS = {
    "normal": "mathrm", "bold": "mathbf", "bold-italic": "boldsymbol", "double-struck": "mathbb", "script": "mathcal",
    "bold-script": "mathcal", "fraktur": "mathfrak", "bold-fraktur": "mathfrak", "sans-serif": "mathsf",
    "bold-sans-serif": "mathsf", "sans-serif-italic": "mathsf", "sans-serif-bold-italic": "mathsf",
    "monospace": "mathtt",
}  # fmt: skip
