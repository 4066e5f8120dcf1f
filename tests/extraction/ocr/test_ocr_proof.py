"""The check, on real ink. What the model would write is passed in."""

import pytest
from PIL import Image, ImageDraw, ImageOps

from extraction import ExtractionError
from extraction.ocr.model import FILES, FormulaModel
from extraction.ocr.transcription import CHECKED, transcribe, transcribe_png
from tests.scans import BRAKING, KINETIC, Says, saved, screenshot


def is_sure(tex, picture):
    return transcribe(picture, Says(tex)).confidence == CHECKED


@pytest.mark.parametrize(("index", "tex"), [(0, KINETIC), (1, BRAKING), (4, r"I=\frac{1}{2}MR^{2}")])
def test_the_right_tex_is_sure(index, tex):
    assert is_sure(tex, screenshot(index))


@pytest.mark.parametrize(
    "tex",
    [
        r"K=\frac{1}{3}mv^{2}",
        r"K=\frac{1}{2}mv^{3}",
        r"K=\frac{7}{2}mv^{2}",
        r"K=\frac{2}{1}mv^{2}",
        r"K=\frac{1}{2}mv_{2}",
        r"K=\frac{1}{2}mv2",
        r"K=\frac{1}{2}m^{2}v",
        r"K=\frac{1}{2}mv",
        r"K=\frac{1}{2}vm^{2}",
        r"K=\frac{1}{2}mV^{2}",
        r"K=\frac{1}{2}m\mathbf{v}^{2}",
        r"K=\frac{1}{2}m\dot{v}^{2}",
        r"K=\frac{1}{2m}v^{2}",
        r"K=-\frac{1}{2}mv^{2}",
        r"K\approx\frac{1}{2}mv^{2}",
        r"K\leq\frac{1}{2}mv^{2}",
        r"k=\frac{1}{2}mv^{2}",
        r"K=\frac{1}{2}mv^{2}\text{円}",
    ],
)
def test_one_slip_makes_it_a_guess(tex):
    assert transcribe(screenshot(), Says(tex)) == (tex, 0.5)


@pytest.mark.parametrize("shade", [0, 150])
def test_a_dot_that_the_tex_leaves_out_makes_it_a_guess_however_pale(shade):
    picture = screenshot()
    ImageDraw.Draw(picture).ellipse((picture.width - 44, 28, picture.width - 41, 31), fill=shade)
    assert not is_sure(KINETIC, picture)


def test_type_too_small_to_tell_digits_apart_is_never_sure():
    assert not is_sure(KINETIC, screenshot(dpi=80))


def on_nothing(colour):
    picture = Image.new("RGBA", screenshot().size, colour)
    picture.putalpha(ImageOps.invert(screenshot()))
    return saved(picture)


def turned():
    (exif := Image.Exif())[0x0112] = 6
    return saved(screenshot().rotate(90, expand=True), "JPEG", exif=exif, quality=90)


@pytest.mark.parametrize(
    "save",
    [
        lambda: saved(ImageOps.colorize(screenshot(), "#ddd", "#202428")),
        lambda: saved(ImageOps.colorize(screenshot(), "#446", "#f4ecd0").convert("CMYK"), "JPEG", quality=90),
        lambda: saved(screenshot().convert("I").point(lambda level: level * 257).convert("I;16")),
        lambda: saved(screenshot().convert("RGB").quantize(16)),
        lambda: on_nothing("black"),
        lambda: on_nothing("white"),
        turned,
    ],
    ids=["dark theme", "tinted", "16 bits", "palette", "black on nothing", "white on nothing", "turned by a phone"],
)
def test_a_picture_as_people_save_it_is_read_like_a_clean_one(save):
    assert transcribe_png(save(), Says(KINETIC)) == (KINETIC, CHECKED)


def test_the_spaces_between_the_models_tokens_go_unless_they_mean_something():
    written = r"\alpha x _ { 1 2 } + \beta \text {if so} \ y"
    assert transcribe(screenshot(), Says(written)).tex == r"\alpha x_{12}+\beta\text{if so}\ y"


@pytest.mark.parametrize("written", ["", r"\nosuchcommand{x}", r"\def\a{\a\a}\a"])
def test_what_cannot_be_typeset_is_no_transcription(written):
    assert transcribe(screenshot(), Says(written)) == (None, 0)


def test_a_blank_picture_is_not_given_to_the_model():
    assert transcribe(Image.new("L", (200, 50), 255), Says(KINETIC)) == (None, 0)


def test_a_model_is_taken_from_a_folder_whole_and_without_its_code(tmp_path):
    (source := tmp_path / "copy").mkdir()
    for name in (*FILES, "modeling.py"):
        (source / name).write_text(name)
    model = FormulaModel(tmp_path / "model")
    model.fetch(source)
    (source / "tokenizer.json").unlink()
    with pytest.raises(ExtractionError, match=r"lacks tokenizer\.json"):
        model.fetch(source)
    assert {each.name for each in model.folder.iterdir()} == set(FILES)
    assert {each.name for each in tmp_path.iterdir()} == {"copy", "model"}
