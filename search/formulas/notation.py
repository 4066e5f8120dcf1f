"""What the symbols of the normal form do in an expression."""

from string import ascii_letters

from extraction.tex.vocabulary import FUNCTIONS, GREEK, RELATIONS, commands

ROW_END, CELL_END, MODULO = "\\\\", "&", r"\mod"

# From the loosest binding to the tightest. Sums and products, which bind tighter still, have rules of their own.
INFIX_LEVELS = (
    frozenset({ROW_END}),
    frozenset({CELL_END}),
    commands("Rightarrow Leftarrow Leftrightarrow"),
    frozenset({":", "|"}),
    frozenset({",", ";"}),
    frozenset({MODULO}),
    RELATIONS - commands("Rightarrow Leftrightarrow")
    | commands("notin ni subsetneq mapsto leftarrow leftrightarrow prec succ preceq succeq perp nmid lesssim models"),
    commands("cup cap setminus vee wedge oplus otimes odot circ sqcup"),
)
LEVEL_OF = {symbol: level for level, symbols in enumerate(INFIX_LEVELS) for symbol in symbols}
SIGNS = commands("pm mp") | {"+", "-"}
TIMES = commands("cdot times") | {"*"}
OVER = frozenset({"/", r"\div"})
MIRRORED = {">": "<", r"\geq": r"\leq", r"\gg": r"\ll", r"\supset": r"\subset", r"\supseteq": r"\subseteq"}
SYNONYMS = {r"\triangleq": "=", r"\doteq": "=", r"\fallingdotseq": r"\approx", r"\simeq": r"\approx", ";": ","}

INTEGRALS = commands("int oint")
# These take the rest of the product, where a function stops at the next function.
LARGE_OPERATORS = INTEGRALS | commands("sum prod coprod bigcup bigcap bigoplus bigotimes lim max min sup inf arg")
# The normal form spells these letter by letter, as it does any word that is not one of TeX's own functions.
NAMED = commands("Var var Cov cov Corr rank diag trace sgn sign lcm erf span curl grad softmax sech csch")
PREFIXES = LARGE_OPERATORS | FUNCTIONS | NAMED

LETTERS = GREEK | {r"\ell", *ascii_letters}
# A letter in one of these is another letter, as authors differ in how they mark vectors and sets.
LETTER_STYLES = commands("mathbf boldsymbol vec mathcal mathfrak mathbb")
VECTOR_MARKS = (r"\mathbf", r"\boldsymbol", r"\vec", r"\mathbb", r"\nabla")
CONSTANTS = frozenset({r"\pi", *(rf"\mathbb {letter}" for letter in "NZQRC")})
TWO_ARGUMENTS = commands("frac binom overset underset")

OPENING = commands("{ langle lfloor lceil") | {"(", "["}
CLOSING = commands("} rangle rfloor rceil") | {")", "]"}
