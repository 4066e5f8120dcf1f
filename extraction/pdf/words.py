"""Groups a row's letters into words, and knows the words that formulas use."""

from extraction.pdf.model import Alphabet, Kind, Node, Role

# A gap wider than this many em is a space.
SPACE = 0.14
# Spaces between words are at least this wide; those around a function name are narrower.
WORD_SPACE = 0.24
_CJK_SPACE = 0.3  # em
_SHORT_NAME = 2  # letters; a name this short may be a product
_LONGEST_PRODUCT = 3  # letters

_TEXT_ALPHABETS = (Alphabet.PLAIN, Alphabet.SANS)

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


def split_words(nodes: list[Node]) -> list[list[Node]]:
    """Runs of letters in one style, and runs of Japanese. Every other node is a word of its own."""
    words: list[list[Node]] = []
    word: list[Node] = []
    last, letter = None, Role.LETTER
    for node in nodes:
        if (
            last is not None
            and node.role is last.role
            and not (last.below or last.above)
            and (
                node.left - last.right < SPACE * node.size
                and ((node.style is last.style and not node.style.math) or _continue_word(last, node))
                if node.role is letter
                else node.role is Role.CJK and node.left - last.right < _CJK_SPACE * node.size
            )
        ):
            word.append(node)
        else:
            words.append(word := [node])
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
    name, glyph = "", Kind.GLYPH
    for node in word:
        name += node.text if node.kind is glyph else "?"
    return name


def is_phrase(word: list[Node], following: list[Node]) -> bool:
    style = word[0].style
    if word[0].role is not Role.LETTER or style.alphabet not in _TEXT_ALPHABETS or len(name := spelling(word)) < 2:
        return False
    names = (name, spelling(following))
    return (
        style == following[0].style
        and len(names[1]) > 1
        and max(map(len, names)) > _SHORT_NAME + style.italic
        and OPERATOR_NAMES.isdisjoint(names)
        and "?" not in names[0]
    )


def is_prose_word(word: list[Node], before: float | None, after: float | None, follows_text: bool) -> bool:
    """Whether a word in a formula is prose. `before` and `after` are the gaps beside it, in em."""
    node = word[0]
    if node.role is not Role.LETTER:
        return node.role is Role.CJK
    if (node.style.math and len(word) < 2) or node.style.alphabet not in _TEXT_ALPHABETS:
        return False
    name = spelling(word)
    if "?" in name or name in OPERATOR_NAMES:
        return False
    apart = [gap is None or gap > WORD_SPACE for gap in (before, after)]
    if follows_text and len(name) > _SHORT_NAME:
        return True
    if node.style.italic or node.style.bold:
        return (
            (len(name) > _LONGEST_PRODUCT or (len(name) > 1 and name in SHORT_WORDS))
            and all(apart)
            and name[1:].islower()
            and (before, after) != (None, None)
        )
    if len(name) == 1:
        return follows_text and all(apart)
    return follows_text or (before, after) == (None, None) or all(apart) or name in SHORT_WORDS
