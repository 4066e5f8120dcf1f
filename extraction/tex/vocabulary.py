"""What kind of thing each TeX command is."""


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


SPACING = commands(
    ", ; : ! > / quad qquad enspace enskip thinspace medspace thickspace negthinspace negmedspace negthickspace space "
    "nobreakspace hfill hfil"
) | {"\\ ", "~"}
STYLE_SWITCHES = commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle tiny scriptsize footnotesize small normalsize large Large "
    "LARGE huge Huge limits nolimits displaylimits nonumber notag hline hdashline strut mathstrut allowbreak nobreak "
    "relax boldmath qedhere"
)
DELIMITER_SIZES = commands(
    "left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm"
)
# Commands whose one argument, or whose length, is not drawn.
UNSEEN_ARGUMENT = commands("label tag phantom hphantom vphantom hspace vspace mspace color require cline")
UNSEEN_LENGTH = commands("kern mkern hskip mskip vskip")
# Commands that show their last argument as it is, with how many come before it.
WRAPPERS = {
    **dict.fromkeys(
        commands(
            "mathop mathbin mathrel mathord mathopen mathclose mathpunct mathinner boxed smash mathclap mathllap "
            "mathrlap clap llap rlap lefteqn ensuremath vcenter"
        ),
        0,
    ),
    **dict.fromkeys(commands("textcolor colorbox raisebox href"), 1),
    r"\fcolorbox": 2,
}
ACCENTS = commands(
    "hat widehat tilde widetilde bar overline underline vec overrightarrow overleftarrow overleftrightarrow dot ddot "
    "dddot ddddot check widecheck breve acute grave mathring underbrace overbrace underbracket overbracket utilde "
    "underrightarrow underleftarrow cancel bcancel xcancel sout"
)

BOLD, BLACKBOARD, SCRIPT, FRAKTUR, UPRIGHT, ITALIC = r"\mathbf", r"\mathbb", r"\mathcal", r"\mathfrak", "upright", ""
TEXT_FONTS = {
    **dict.fromkeys(commands("text textrm textnormal textup textsf texttt textsc textit emph mbox hbox"), UPRIGHT),
    r"\textbf": BOLD,
}
MATH_FONTS = {
    **dict.fromkeys(commands("mathbf boldsymbol bm pmb bold mathbfit symbf"), BOLD),
    **dict.fromkeys(commands("mathbb Bbb mathds mathbbm"), BLACKBOARD),
    **dict.fromkeys(commands("mathcal mathscr"), SCRIPT),
    **dict.fromkeys(commands("mathfrak frak"), FRAKTUR),
    **dict.fromkeys(commands("mathrm operatorname operatornamewithlimits mathsf mathtt"), UPRIGHT),
    **dict.fromkeys(commands("mathit mathnormal"), ITALIC),
}
FONT_SWITCHES = {r"\bf": BOLD, r"\cal": SCRIPT, r"\rm": UPRIGHT, r"\sf": UPRIGHT, r"\tt": UPRIGHT, r"\it": ITALIC}

GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho "
    "sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
FUNCTIONS = commands(
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim ln log max min Pr sec sin "
    "sinh sup tan tanh"
)
RELATIONS = commands(
    "leq geq neq approx equiv sim simeq cong propto ll gg in subset subseteq supset supseteq to Rightarrow "
    "Leftrightarrow triangleq doteq"
) | {"=", "<", ">"}
# The other common commands that take no argument.
SYMBOLS = commands(
    "cdot times pm mp div circ ast star oplus otimes odot cup cap setminus wedge vee neg forall exists notin ni perp "
    "top dagger sum prod int oint bigcup bigcap partial nabla infty emptyset ell hbar dots vdots ddots langle rangle "
    "lfloor rfloor lceil rceil leftarrow Leftarrow leftrightarrow mapsto"
)

# Environments, without their stars.
ALIGNED = frozenset(
    {"align", "aligned", "alignat", "alignedat", "flalign", "xalignat", "eqnarray", "split", "IEEEeqnarray"}
)
GATHERED = frozenset({"gather", "gathered", "multline", "multlined"})
TRANSPARENT = frozenset({"equation", "displaymath", "math", "subequations", "dmath"})
COUNTED_COLUMNS = frozenset({"alignat", "alignedat", "xalignat", "IEEEeqnarray", "array", "darray", "subarray"})
FENCES = {
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": (r"\{", r"\}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": (r"\|", r"\|"),
    "cases": (r"\{", ""),
    "dcases": (r"\{", ""),
    "rcases": ("", r"\}"),
}
