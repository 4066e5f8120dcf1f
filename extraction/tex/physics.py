"""The physics package, whose commands look at what follows them."""

from extraction.tex.macros import Expansion, Final, Macro
from extraction.tex.tokens import Cursor, tokenize
from extraction.tex.vocabulary import GREEK, commands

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
    opener = cursor.peek()
    if opener in _CLOSERS and cursor.accept(opener):
        return _fill(rf"\left{opener}{content}\right{_CLOSERS[opener]}", cursor.until(_CLOSERS[opener], opener))
    return _fill(braced, cursor.argument())


def quantity(cursor: Cursor) -> list[str]:
    return _fenced(cursor, "#1", r"\left\{#1\right\}")


def _matrix(cursor: Cursor) -> list[str]:
    return _fenced(cursor, r"\begin{matrix}#1\end{matrix}", r"\begin{matrix}#1\end{matrix}")


_BODIES = {
    "abs absolutevalue": ("", r"\left|#1\right|"),
    "norm": ("", r"\left\|#1\right\|"),
    "eval evaluated": ("", r"\left.#1\right|"),
    "order": ("", r"\mathcal{O}\left(#1\right)"),
    "pqty": ("", r"\left(#1\right)"),
    "bqty": ("", r"\left[#1\right]"),
    "Bqty": ("", r"\left\{#1\right\}"),
    "vqty": ("", r"\left|#1\right|"),
    "pmqty": ("", r"\begin{pmatrix}#1\end{pmatrix}"),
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
    "cross crossproduct": (r"\times",),
    "qq qqtext": ("", r"\quad\text{#1}\quad"),
    "qc": (r",\quad",),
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
    **dict.fromkeys((r"\pdv", r"\partialderivative"), _derivative(r"\partial")),
    r"\fdv": _derivative(r"\delta"),
    r"\dd": _differential,
    r"\quantity": quantity,
    r"\mqty": _matrix,
}
