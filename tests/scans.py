"""Pictures of formulas and pages, and transcribers that stand in for the model, which tests run without."""

import io
import os
import signal
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image, ImageOps

from extraction.ocr.pictures import page_picture
from extraction.pdf import read_pdf
from extraction.pdf.images import crop_png

NOTES = Path(__file__).parent.parent / "search/samples/notes"
HANDOUT = (NOTES / "mechanics-handout.pdf").read_bytes()  # by pdfTeX in Times, which is not the font of the check
KINETIC, BRAKING = r"K=\frac{1}{2}mv^{2}", r"d=\frac{mv^{2}}{2F}"


@cache
def displays():
    return [each for each in read_pdf(HANDOUT, pages=[1]).formulas if each.display]


def screenshot(index=0, dpi=220):
    crop = Image.open(io.BytesIO(crop_png(HANDOUT, 1, displays()[index].bbox, dpi=dpi)))
    return ImageOps.expand(crop.convert("L"), 15, "white")


@cache
def scanned_page():
    """The handout's title and first section, with two displays, at 300 dpi."""
    picture, scale = page_picture(HANDOUT, 1)
    return picture.crop((0, 0, picture.width, round((displays()[1].bbox[3] + 6) * scale)))


def saved(picture, format="PNG", **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@dataclass(frozen=True)
class Says:
    tex: str

    def __call__(self, picture):
        return self.tex


@dataclass(frozen=True)
class Dies:
    """As when the system kills the model for its memory."""

    def __call__(self, picture):
        os.kill(os.getpid(), signal.SIGKILL)
