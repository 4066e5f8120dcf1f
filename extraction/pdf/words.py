"""Groups a row's letters into words, and knows the words that formulas use."""

from extraction.pdf.model import Kind, Node, Role

# A gap wider than this many em is a space.
SPACE = 0.14

FUNCTIONS = frozenset(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max
    min Pr sec sin sinh sup tan tanh""".split()  # noqa: SIM905
)
OPERATOR_NAMES = FUNCTIONS | frozenset(
    """argmax argmin tr Tr diag rank sgn erf erfc sinc sech csch arcsec arccot arccsc arcsinh arccosh arctanh lcm mod
    Var Cov Corr cov var Re Im div curl grad""".split()  # noqa: SIM905
)
SHORT_WORDS = frozenset(
    """a A I am an An as As at At be by By do Do eg et go he ie if If in In is Is it It me my no No of Of on On or Or so
    So to To up us vs we We all and any are but can for For has its let Let not one the The was""".split()  # noqa: SIM905
)


def is_text_letter(node: Node) -> bool:
    return node.role is Role.LETTER and (node.kind is Kind.GLYPH or not node.style.math)


def split_words(nodes: list[Node]) -> list[list[Node]]:
    """Runs of letters in one style, and runs of Japanese. Every other node is a word of its own."""
    words: list[list[Node]] = []
    last = None
    for node in nodes:
        if (
            last is not None
            and node.role is last.role
            and node.left - last.right < (0.3 if node.role is Role.CJK else SPACE) * node.size
            and (node.role is Role.CJK or (node.role is Role.LETTER and _continue_word(last, node)))
            and last.below is None
            and last.above is None
        ):
            words[-1].append(node)
        else:
            words.append([node])
        last = node
    return words


def _continue_word(last: Node, node: Node) -> bool:
    if node.style is not last.style and node.style != last.style:
        return False
    # A math font's italic letters are variables, one by one; its upright ones spell names.
    return not node.style.math or (
        not node.style.italic and (last.text + node.text).isascii() and node.kind is last.kind is Kind.GLYPH
    )


def spelling(word: list[Node]) -> str:
    return "".join([node.text if node.kind is Kind.GLYPH else "?" for node in word])
