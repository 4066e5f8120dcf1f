"""The physics package, whose commands look at what follows them."""

from extraction.tex.expansions import Expansion, Final, Macro
from extraction.tex.tokens import Cursor, tokenize
from extraction.tex.vocabulary import DELIMITER_SIZES, FUNCTIONS, GREEK, commands

_CLOSERS = {"(": ")", "[": "]", "|": "|"}


def _fill(body: str, *arguments: list[str]) -> list[str]:
    groups = [token for argument in arguments for token in ("{", *argument, "}")]
    return Macro.of(tokenize(body, spaces=True), len(arguments))(Cursor(groups))


def with_argument(command: str, expansion: Expansion) -> Expansion:
    """Leave the command alone where no argument follows: it is then an author's own macro of the same name."""

    def guarded(cursor: Cursor) -> list[str]:
        following = cursor.peek()
        has_argument = following in ("{", "[", "*") or following.isalnum() or following in GREEK
        return expansion(cursor) if has_argument else [Final(command)]

    return guarded


def _by_groups(*bodies: str) -> Expansion:
    """A command with a body for each number of groups that may follow it, from none upwards."""

    def expansion(cursor: Cursor) -> list[str]:
        if not bodies[0]:
            cursor.accept("*")
        arguments = [] if bodies[0] else [cursor.argument()]
        while len(arguments) < len(bodies) - 1 and cursor.peek() == "{":
            arguments.append(cursor.argument())
        return _fill(bodies[len(arguments)], *arguments)

    return expansion


def _derivative(sign: str) -> Expansion:
    def expansion(cursor: Cursor) -> list[str]:
        cursor.accept("*")
        order = cursor.optional()
        power = ["^", "{", *order, "}"] if order else []
        first = cursor.argument()
        if cursor.peek() != "{":
            return _fill(rf"\frac{{{sign}#1}}{{{sign} #2#1}}", power, first)
        second = cursor.argument()
        if sign == r"\partial" and cursor.peek() == "{":
            return _fill(r"\frac{\partial^2 #1}{\partial #2\partial #3}", first, second, cursor.argument())
        return _fill(rf"\frac{{{sign}#1 #2}}{{{sign} #3#1}}", power, first, second)

    return expansion


def _differential(cursor: Cursor) -> list[str]:
    order = cursor.optional() if cursor.pending[-1:] == ["["] else None
    return _fill(r"\mathrm{d}^{#1}", order) if order else _fill(r"\mathrm{d}")


def _fenced(cursor: Cursor, content: str, braced: str) -> list[str]:
    if cursor.peek() in DELIMITER_SIZES:
        cursor.argument()
    cursor.accept("*")
    opener = cursor.peek()
    if opener in _CLOSERS and cursor.accept(opener):
        return _fill(rf"\left{opener}{content}\right{_CLOSERS[opener]}", cursor.until(_CLOSERS[opener], opener))
    return _fill(braced, cursor.argument())


def quantity(cursor: Cursor) -> list[str]:
    return _fenced(cursor, "#1", r"\left\{#1\right\}")


def _matrix(cursor: Cursor) -> list[str]:
    return _fenced(cursor, r"\begin{matrix}#1\end{matrix}", r"\begin{matrix}#1\end{matrix}")


def _powered(function: str) -> Expansion:
    """\\sin[2](x) is the square of the sine."""

    def expansion(cursor: Cursor) -> list[str]:
        power = cursor.short_argument("[", "]")
        if power is None:
            return [Final(function)]
        return [Final(function), *(["^", "{", *power, "}"] if cursor.peek() in ("(", "{") else ["[", *power, "]"])]

    return expansion


def _bra(cursor: Cursor) -> list[str]:
    """A bra and the ket after it share their bar."""
    cursor.accept("*")
    state = cursor.argument()
    if not cursor.accept(r"\ket"):
        return _fill(r"\left\langle#1\right|", state)
    cursor.accept("*")
    return _fill(r"\left\langle#1\middle|#2\right\rangle", state, cursor.argument())


_WORDS = "if then else otherwise unless given using assume since let for all even odd integer and or as in"
_BODIES = {
    "abs absolutevalue": ("", r"\left|#1\right|"),
    "norm": ("", r"\left\|#1\right\|"),
    "eval evaluated": ("", r"\left.#1\right|"),
    "order": ("", r"\mathcal{O}\left(#1\right)"),
    "pqty": ("", r"\left(#1\right)"),
    "bqty": ("", r"\left[#1\right]"),
    "Bqty": ("", r"\left\{#1\right\}"),
    "vqty": ("", r"\left|#1\right|"),
    "pmqty Pmqty": ("", r"\begin{pmatrix}#1\end{pmatrix}"),
    "bmqty": ("", r"\begin{bmatrix}#1\end{bmatrix}"),
    "vmqty mdet": ("", r"\begin{vmatrix}#1\end{vmatrix}"),
    "comm commutator": ("", r"\left[#1\right]", r"\left[#1,#2\right]"),
    "acomm anticommutator pb poissonbracket": ("", r"\left\{#1\right\}", r"\left\{#1,#2\right\}"),
    "vb vectorbold": ("", r"\boldsymbol{#1}"),
    "va vectorarrow": ("", r"\vec{\boldsymbol{#1}}"),
    "vu vectorunit": ("", r"\hat{\boldsymbol{#1}}"),
    "grad gradient": (r"\nabla",),
    "divergence": (r"\nabla\cdot",),
    "curl": (r"\nabla\times",),
    "laplacian": (r"\nabla^2",),
    "vdot dotproduct": (r"\cdot",),
    "flatfrac": ("", "#1/", "#1/#2"),
    "principalvalue": (r"\mathcal{P}",),
    "variation": (r"\delta",),
    **{f"q{word}": (rf"\quad\text{{{word}}}\quad",) for word in _WORDS.split()},
    "cross crossproduct": (r"\times",),
    "qq qqtext": ("", r"\quad\text{#1}\quad"),
    "qc qcomma": (r",\quad",),
    "braket innerproduct ip": ("", r"\left\langle#1\right\rangle", r"\left\langle#1\middle|#2\right\rangle"),
    "ketbra dyad outerproduct": ("", r"|#1\rangle\langle#1|", r"|#1\rangle\langle#2|"),
    "expval expectationvalue ev": ("", r"\left\langle#1\right\rangle", r"\langle#2|#1|#2\rangle"),
    "mel matrixel matrixelement": ("", r"\langle#1|", r"\langle#1|#2|", r"\langle#1|#2|#3\rangle"),
}

PHYSICS: dict[str, Expansion] = {
    **{
        command: _by_groups(*bodies) if bodies[0] else with_argument(command, _by_groups(*bodies))
        for names, bodies in _BODIES.items()
        for command in commands(names)
    },
    **{command: with_argument(command, _derivative(r"\mathrm{d}")) for command in commands("dv derivative odv")},
    **dict.fromkeys((r"\pdv", r"\pderivative", r"\partialderivative"), _derivative(r"\partial")),
    **dict.fromkeys((r"\fdv", r"\functionalderivative"), _derivative(r"\delta")),
    **dict.fromkeys((r"\dd", r"\differential"), _differential),
    r"\quantity": quantity,
    **dict.fromkeys(commands("mqty matrixquantity smqty"), _matrix),
}
# These mean something else, or are too common a name to guess at, unless the package is known to be loaded.
PHYSICS_ONLY: dict[str, Expansion] = {
    r"\div": _by_groups(r"\nabla\cdot"),
    r"\divisionsymbol": lambda _: [Final(r"\div")],
    r"\cp": _by_groups(r"\times"),
    r"\var": _by_groups(r"\delta"),
    r"\pv": _by_groups(r"\mathcal{P}"),
    r"\PV": _by_groups(r"\operatorname{P.V.}"),
    r"\Re": _by_groups(r"\operatorname{Re}", r"\operatorname{Re}\left\{#1\right\}"),
    r"\Im": _by_groups(r"\operatorname{Im}", r"\operatorname{Im}\left\{#1\right\}"),
    r"\op": PHYSICS[r"\dyad"],
    r"\bra": _bra,
    r"\ket": _by_groups("", r"\left|#1\right\rangle"),
    **dict.fromkeys(
        commands("braket innerproduct ip"),
        _by_groups("", r"\left\langle#1\middle|#1\right\rangle", r"\left\langle#1\middle|#2\right\rangle"),
    ),
    **{name: _powered(name) for name in FUNCTIONS & commands("sin cos tan cot sec csc sinh cosh tanh coth log ln")},
}
