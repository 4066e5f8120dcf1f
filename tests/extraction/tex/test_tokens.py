import pytest

from extraction.tex.tokens import Cursor, join, tokenize


@pytest.mark.parametrize(
    ("tex", "tokens"),
    [
        (r"\frac {a}{12}", [r"\frac", "{", "a", "}", "{", "1", "2", "}"]),
        (r"\{\\\,\alpha2", [r"\{", "\\\\", r"\,", r"\alpha", "2"]),
        ("a % note\nb", ["a", "b"]),
        ("\\alpha%\nb", [r"\alpha", "b"]),
        (r"a\%b", ["a", r"\%", "b"]),
        ("5%+x", ["5", r"\%", "+", "x"]),
        ("a\\\nb\\", ["a", "\\ ", "b", "\\ "]),
    ],
)
def test_tokens_are_commands_braces_and_characters(tex, tokens):
    assert tokenize(tex) == tokens


def test_joining_keeps_a_command_apart_from_a_letter():
    assert join([r"\alpha", "x", r"\beta", "2", " ", " ", r"\,", "y"]) == r"\alpha x\beta2 \,y"


def test_an_argument_is_a_group_or_one_token():
    cursor = Cursor(tokenize(r" {a{b}} \pi [x{]}]", spaces=True))
    assert [join(cursor.argument()), join(cursor.argument()), join(cursor.optional())] == ["a{b}", r"\pi", "x{]}"]


def test_a_bracket_that_never_closes_is_no_short_argument():
    cursor = Cursor(tokenize("[0,1)"))
    assert cursor.short_argument("[", "]") is None
    assert cursor.take() == "["
