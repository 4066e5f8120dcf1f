"""The TeX of a formula that is only a picture, and whether it can be trusted."""

import re

from PIL import Image

from extraction.document import Rectangle
from extraction.ocr.model import Transcriber, Transcription
from extraction.ocr.pictures import crop_of, on_white, open_picture
from extraction.ocr.proof import agrees_with_ink
from extraction.rendering import can_render
from extraction.tex.macros import MacroBudgetError
from extraction.tex.standalone import UNSURE, standalone

CHECKED = 0.9
_INK = 128  # grey level
_MARGIN = 3  # pixels
# The model puts a space after every token. Only one between a command and a letter means anything.
_TOKEN = re.compile(r"\\(?:text[a-z]*|mbox) *\{[^{}]*\}|\\[A-Za-z]+(?: (?= *[A-Za-z]))?|\\.|\S", re.DOTALL)
_PADDED_TEXT = re.compile(r"(\\(?:text[a-z]*|mbox)) +\{")


def transcribe(picture: Image.Image, transcriber: Transcriber) -> Transcription:
    """`picture` is grey, and shows one formula."""
    picture = on_white(picture)
    if not (box := picture.point(lambda level: level < _INK).getbbox()):
        return Transcription(None, 0)
    corner = min(box[2] + _MARGIN, picture.width), min(box[3] + _MARGIN, picture.height)
    picture = picture.crop((max(box[0] - _MARGIN, 0), max(box[1] - _MARGIN, 0), *corner))
    try:
        written = standalone(_PADDED_TEXT.sub(r"\1{", "".join(_TOKEN.findall(transcriber(picture)))))
    except MacroBudgetError:
        written = None
    if not (written and can_render(written.tex)):
        return Transcription(None, 0)
    is_sure = written.confidence > UNSURE and agrees_with_ink(written.tex, picture)
    return Transcription(written.tex, CHECKED if is_sure else UNSURE)


def transcribe_crop(data: bytes, page: int, bbox: Rectangle, transcriber: Transcriber) -> Transcription:
    """Of a PDF or a picture."""
    return transcribe(crop_of(data, page, bbox), transcriber)


def transcribe_png(png: bytes, transcriber: Transcriber) -> Transcription:
    return transcribe(open_picture(png), transcriber)
