"""Measurements of a document's form, which hold across languages and sites. Most are logarithms."""

import re
from collections import Counter
from math import log1p

from extraction import FORMULA_MARK, Document

MOST_MARKUP = 150_000  # bytes
_CJK_RUN = re.compile("[\u3041-\u30ff\u3400-\u9fff]+")
_TAG = re.compile(rb"<(a|li|p|pre|code|dt|table|img|section|article|time|textarea|sup|blockquote)[\s>]")
_NUMBERED = re.compile(r"^\(?(?:\d{1,2}[.)]|[a-h]\))", re.MULTILINE)
_SECTION_NUMBER = re.compile(r"^\d+\.\d+", re.MULTILINE)
_BULLET = re.compile("[•▶►▸■●◦➢]")


def measures(document: Document, sample: str, data: bytes) -> dict[str, float]:
    """`sample` is the text, or an even sample of a long one."""
    lines = sample.split("\n")
    # Two characters of Japanese say about as much as a word.
    japanese = 0 if sample.isascii() else sum(map(len, _CJK_RUN.findall(sample)))
    sampled_words = 1 + sample.count(" ") + len(lines) + japanese / 2
    words = sampled_words * max(len(document.text), 1) / max(len(sample), 1)
    formulas = document.formulas[:2000]
    boxes = Counter(box.kind for box in document.boxes)
    in_whole = {"headings": len(document.headings), "emphases": len(document.emphases)}
    in_whole |= {f"{kind} boxes": count for kind, count in boxes.items()}
    in_sample = {
        "formulas": sample.count(FORMULA_MARK),
        "sentences": sample.count(". ") + sample.count(".\n") + sample.count("。") + sample.count("．"),
        "questions": sample.count("?") + sample.count("？"),
        "bullets": len(_BULLET.findall(sample)),
        "numbered lines": len(_NUMBERED.findall(sample)),
        "section numbers": len(_SECTION_NUMBER.findall(sample)),
    }
    return {
        "words": log1p(words),
        "words a line": log1p(sampled_words / len(lines)),
        "text in long lines": sum(len(line) for line in lines if len(line) > 120) / max(len(sample), 1),
        "displays": sum(formula.display for formula in formulas) / (len(formulas) + 1),
        "numbered formulas": sum(bool(formula.number) for formula in formulas) / (len(formulas) + 1),
        "numbered title": float(bool(re.match(r"\D{0,10}\d", document.title))),
        **{name: log1p(1000 * count / words) for name, count in in_whole.items()},
        **{name: log1p(1000 * count / sampled_words) for name, count in in_sample.items()},
        **_pages(document, words),
        **_tags(document, data, words),
    }


def _pages(document: Document, words: float) -> dict[str, float]:
    if not document.page_count or not document.page_size:
        return {}
    width, height = document.page_size
    words_a_page = (words + 3 * len(document.formulas)) / document.page_count
    return {
        "paged": 1,
        "pages": log1p(document.page_count),
        "words a page": log1p(words_a_page),
        "landscape": float(width > height),
        # A cheat sheet is as wide as a slide, and far fuller.
        "wide and sparse": float(width > height and words_a_page < 250),
        "dense pages": log1p(max(words_a_page - 500, 0) / 100),
    }


def _tags(document: Document, data: bytes, words: float) -> dict[str, float]:
    if document.format != "html":
        return {}
    tags = Counter(_TAG.findall(data[:MOST_MARKUP].lower()))
    return {f"<{tag.decode()}>": log1p(1000 * count / words) for tag, count in tags.items()}
