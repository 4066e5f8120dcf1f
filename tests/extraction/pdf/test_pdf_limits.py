"""Each limit, just within and just past it, and content streams made at random."""

import random
import zlib
from dataclasses import replace

import pytest

from extraction import FORMULA_MARK, ExtractionError, limits
from extraction.pdf import read_pdf
from extraction.pdf.images import crop_png

FORMULA = b"BT /I 10 Tf 100 300 Td (x) Tj /R 10 Tf ( = 2) Tj ET "
FLATE = b"/Filter/FlateDecode"


@pytest.fixture
def lower(monkeypatch):
    return lambda name, most: monkeypatch.setattr(limits, name, replace(getattr(limits, name), most=most))


def pages_read(document):
    return [formula.page for formula in document.formulas if formula.tex == "x = 2"]


def test_a_pdf_with_too_many_pages_is_refused_whatever_is_asked_of_it(painted):
    assert read_pdf(painted(*[FORMULA] * 5000), pages=[1]).page_count == 5000
    data = painted(*[FORMULA] * 5001)
    for ask in (read_pdf, lambda data: read_pdf(data, pages=[1]), lambda data: crop_png(data, 1, (0, 0, 9, 9))):
        with pytest.raises(ExtractionError, match="more than 5,000 pages"):
            ask(data)


def test_a_compression_bomb_costs_its_page(painted):
    bomb = zlib.compress(b" " * (limits.PDF_CONTENT_BYTES.most + 1), 1)
    document = read_pdf(painted(bomb, zlib.compress(FORMULA), filters=FLATE))
    assert pages_read(document) == [2]
    assert document.warnings == ("Left out page 1. The content unpacks to more than 64 MB, which is the limit.",)


@pytest.mark.parametrize(
    ("limit", "most", "piece", "count", "cause"),
    [
        ("PAGE_GLYPHS", 50, b"BT /R 9 Tf 9 9 Td (a) Tj ET ", 51, "50 characters"),
        ("PAGE_RUNS", 50, b"1 0 0 1 0 7 cm BT /R 5 Tf (a) Tj ET ", 51, "50 separate pieces of text"),
        ("PAGE_INSTRUCTIONS", 50, b"q ", 51, "50 drawing instructions"),
        ("PAGE_FORMS", 50, b"/X0 Do ", 51, "50 figures"),
        ("PDF_CONTENT_BYTES", 2**20, b"/X0 Do ", 11, "1 MB"),
    ],
)
def test_a_page_past_a_limit_is_named_and_the_others_are_read(painted, lower, limit, most, piece, count, cause):
    lower(limit, most)
    document = read_pdf(painted(piece * count, piece * (count // 2) + FORMULA, forms=[b" " * 100_000]))
    (warning,) = document.warnings
    assert warning.startswith("Left out page 1.") and f"more than {cause}" in warning
    assert pages_read(document) == [2]


def test_forms_within_forms_do_not_multiply_without_end(painted, lower):
    lower("PAGE_FORMS", 1000)
    forms = [b"/X%d Do " % (level + 1) * 10 for level in range(11)]
    assert "more than 1,000 figures" in read_pdf(painted(b"/X0 Do", forms=forms)).warnings[0]


def test_a_form_that_places_itself_is_read_once(painted):
    assert pages_read(read_pdf(painted(b"/X0 Do", forms=[FORMULA + b"/X0 Do"]))) == [1]


def test_an_inline_image_that_never_ends_keeps_what_came_before(painted):
    assert pages_read(read_pdf(painted(FORMULA + b"BI " * 100_000))) == [1]


ODD_NUMBERS = [b"0", b"-0", b"-1", b"0.0001", b"99999999", b"-99999999", b"9" * 400, b".", b"--1", b"1.2.3", b""]
INSTRUCTIONS = [
    *[b"$ Tj", b"[$ # $] TJ", b"% % Td $ Tj", b"/I 10 Tf $ Tj", b"/S 10 Tf $ Tj", b"/R 7 Tf $ Tj"] * 5,
    *[b"1 0 0 1 # # Tm", b"# # # 0.4 re f", b"# # m # # l S"] * 3,
    b"/S # Tf", b"/None 9 Tf", b"% % TD", b"T*", b"$ '", b'# # $ "', b"% Ts", b"% Tc", b"% Tw", b"# Tz", b"3 Tr",
    b"% % % % # # Tm", b"q % % % % # # cm", b"Q", b"BT", b"ET", b"# w", b"/Clear gs", b"/X0 Do", b"/X9 Do",
    b"# # m # # # # # # c # # # # v f", b"# # m # # l # # l # # l S", b"# # # # re W n", b"# # # # re B",
    b"BI /W 1 ID x EI", b"<7 8> Tj", b"(", b")", b"[", b"<<", b"\\", b"l", b"c",
]  # fmt: skip
LETTERS = b"xyf12lim =+-.,[]{}|_^~%#&$\xe5\xf2\xd6\xe6\xe7\xe8\xf6\xf7\xf8\xec\xed\xee\xae\xbe\x00"


def random_content(chance):
    def number(usual):
        return chance.choice(ODD_NUMBERS) if chance.random() < 0.04 else b"%.1f" % usual

    slots = {
        ord("#"): lambda: number(chance.uniform(90, 130)),
        ord("%"): lambda: number(chance.uniform(-8, 8)),
        ord("$"): lambda: b"(%s)" % bytes(chance.choices(LETTERS, k=chance.randint(0, 4))),
    }
    pattern = b" ".join(chance.choices(INSTRUCTIONS, k=chance.randint(1, 50)))
    return b"BT /I 10 Tf 100 100 Td " + b"".join(slots[at]() if at in slots else bytes([at]) for at in pattern)


def test_any_content_stream_gives_a_sound_document(painted):
    chance = random.Random(7)
    document = read_pdf(painted(*[random_content(chance) for _ in range(300)], forms=[random_content(chance)]))
    assert not [warning for warning in document.warnings if not warning.startswith("No text layer")]
    assert document.text.count(FORMULA_MARK) == len(document.formulas) > 300
    for formula in document.formulas:
        left, top, right, bottom = formula.bbox
        assert formula.tex and 0 < formula.confidence <= 1
        assert -1e6 < left <= right < 1e6 and -1e6 < top <= bottom < 1e6
