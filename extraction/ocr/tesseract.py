"""Runs Tesseract, which finds the lines of a page and reads their words."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from PIL import Image

from extraction import limits
from extraction.errors import ExtractionError, LimitError

INSTALL = "Install Tesseract; on Debian, `apt install tesseract-ocr tesseract-ocr-jpn`."
Area = tuple[int, int, int, int]  # left, top, right and bottom, in pixels

_FLUENT = 75  # mean confidence, out of 100, below which the page may be in another language
_ILLEGIBLE = 45
_FORMULA_LINES = 4  # so few may be one formula, which is no fault


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    area: Area
    confidence: float


@dataclass(frozen=True, slots=True)
class Line:
    words: list[Word]
    paragraph: tuple[str, str]


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


@cache
def reads_japanese() -> bool:
    return "jpn" in _run(["--list-langs"]).split()


def read_lines(picture: Image.Image) -> list[Line]:
    """In reading order. English is tried alone first, which is quicker and makes no kanji of symbols."""
    with TemporaryDirectory() as folder:
        # Tesseract takes its standard input, and any PPM, a byte at a time, which costs as much as reading the page.
        picture.save(file := Path(folder, "page.tiff"))
        lines = _lines(file, "eng")
        if lines and _confidence(lines) < _FLUENT and reads_japanese():
            return max(lines, _lines(file, "jpn+eng"), key=_confidence)
    return lines


def is_illegible(lines: list[Line]) -> bool:
    return len(lines) > _FORMULA_LINES and _confidence(lines) < _ILLEGIBLE


def _confidence(lines: list[Line]) -> float:
    words = [word for line in lines for word in line.words]
    widths = [word.area[2] - word.area[0] + 1 for word in words]
    return fmean((word.confidence for word in words), widths) if words else 0


def _lines(file: Path, languages: str) -> list[Line]:
    table = _run([str(file), "stdout", "-l", languages, "--dpi", "300", "-c", "tessedit_create_tsv=1"])
    rows = [row for line in table.split("\n")[1:] if (row := line.split("\t"))[0] == "5" and row[11].strip()]
    return [
        Line([_word(row) for row in line], (block, paragraph))
        for (block, paragraph, _), line in groupby(rows, lambda row: row[2:5])
    ]


def _word(row: list[str]) -> Word:
    left, top, width, height = map(int, row[6:10])
    return Word(row[11].strip(), (left, top, left + width, top + height), float(row[10]))


def _run(arguments: list[str]) -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # there is a reader for each core already
    seconds = limits.OCR_PAGE_SECONDS
    try:
        done = subprocess.run(["tesseract", *arguments], capture_output=True, timeout=seconds.most, env=environment)
    except subprocess.TimeoutExpired:
        raise LimitError(f"{seconds.subject} more than {seconds}, which is the limit.") from None
    if done.returncode:
        raise ExtractionError(f"Tesseract failed: {' '.join(done.stderr.decode(errors='replace').split())[-200:]}")
    return done.stdout.decode(errors="replace")
