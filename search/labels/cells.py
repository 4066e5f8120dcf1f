"""The values of a label, as people and spreadsheets write them. Each function raises ValueError with the cause."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from dateutil import parser as dates

from extraction.builder import clean_text
from extraction.rendering import MAX_TEX_LENGTH, RenderError, to_markup
from search.labels.history import bare_tex
from search.labels.models import Grade, Label
from search.language.framing import QueryError, parse_term

_OTHER_NAMES = {"query": "term", "formula": "tex", "latex": "tex", "label": "grade", "labeled_at": "labelled_at"}
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|REF!|VALUE!|ERROR!|DIV/0!|N/A)|Err:\d+")
# JSON reads the \n of \nu as a line break. A real one may follow a row's end or the opening of an environment.
_AFTER_N = (
    r"(?:u|e|i|eq|eg|ot|otin|abla|mid|[lg]eq|less|gtr|sim|cong|exists|parallel|su[bp]seteq|orm|atural|[a-z]*arrow"
)
_AFTER_N += r"|ewline|onumber|otag|olimits)(?![a-zA-Z])"
READS_AS_A_COMMAND = re.compile(f"\n(?={_AFTER_N})|[\t\r](?=[a-zA-Z])")
_REAL_BREAK = re.compile(r"(?:\\\\|\\begin\{\w+\*?\}) *\r?\n\s*|\n\t\t+|\n\t(?![a-z]{2})")
_NUMBER = re.compile(r"\+?\d{1,6}(?:\.\d{1,2}|\.0+|(?:\.\d+)?[eE]\+?0?[0-3])?", re.ASCII)


def column_name(heading: str) -> str:
    name = re.sub(r"[\s_-]+", "_", re.sub("(?<=[a-z]{2})(?=[A-Z][a-z])", " ", _plain(heading))).lower().strip("_:*")
    return _OTHER_NAMES.get(name, name)


def label_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that the record gives. An empty grade or correction is given as empty; other gaps are left out."""
    fields: dict[str, Any] = {}
    for name, value in record.items():
        if name in _READERS:
            if isinstance(value, dict | bool) or (isinstance(value, list) and name != "box"):
                raise ValueError(f"“{name}” must be text or a number")
            text = "" if value is None else str(value).strip()
            if re.search("[\x00\ud800-\udfff\ufffd]", text) and name in ("term", "tex", "corrected_tex"):
                raise ValueError(f"“{name}” holds a damaged character; save the file as UTF-8")
            if _SPREADSHEET_ERROR.fullmatch(text):
                raise ValueError(f"“{name}” is {text}, as a spreadsheet ran the cell; put an apostrophe in front")
            if text or name in ("grade", "corrected_tex"):
                fields[name] = _READERS[name](text)
    if "term" not in fields:
        raise ValueError("it has no term")
    if not (fields.get("tex") or fields.get("image_url")):
        raise ValueError("it has no TeX")
    if fields.get("grade") is None and not fields.get("corrected_tex"):
        raise ValueError("it has no grade")
    return fields


def check_escapes(record: Mapping[str, Any]) -> None:
    """For a record from JSON."""
    for name in ("term", "tex", "corrected_tex"):
        text = _REAL_BREAK.sub(" ", str(record.get(name)))
        if "\b" in text or "\f" in text or READS_AS_A_COMMAND.search(text):
            raise ValueError(f"“{name}” has lost a backslash; JSON needs each one doubled, as in \\\\nu")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", clean_text(text))


def _whole_number(text: str) -> int | None:
    text = _plain(text).replace(",", ".")
    return int(float(text)) if _NUMBER.fullmatch(text) and float(text).is_integer() else None


def _text(text: str) -> str:
    return text.replace("\x00", "").encode(errors="replace").decode()


def _term(text: str) -> str:
    try:
        return parse_term(text).text
    except QueryError as error:
        raise ValueError(f"its term cannot be searched for. {str(error).rstrip('.')}") from None


def _tex(text: str) -> str:
    if len(text) > MAX_TEX_LENGTH:
        raise ValueError(f"its TeX is longer than {MAX_TEX_LENGTH:,} characters")
    return bare_tex(text)


def _correction(text: str) -> str:
    try:
        if tex := _tex(text):
            to_markup(tex)
    except RenderError as error:
        raise ValueError(f"its correction cannot be drawn: {str(error).rstrip('.')}") from None
    return tex


def _grade(text: str) -> int | None:
    if not text:
        return None
    for grade in Grade:
        if _plain(text).upper() == grade.name or _whole_number(text) == grade:
            return grade.value
    raise ValueError(f"its grade is “{text[:40]}”, not 2 (right), 1 (related) or 0 (wrong)")


def _maker(text: str) -> str:
    if (maker := _plain(text).lower()) not in Label.Maker.values:
        raise ValueError(f"“made_by” is “{text[:40]}”, not person or model")
    return maker


def _page(text: str) -> int:
    if (number := _whole_number(text)) is None:
        raise ValueError(f"its page is “{text[:40]}”, not a whole number")
    return number


def _box(text: str) -> list[float]:
    sides = re.findall(r"-?\d{1,9}(?:\.\d+)?", text)
    if len(sides) != 4:
        raise ValueError("its box is not four numbers")
    return [float(side) for side in sides]


def _moment(text: str) -> datetime:
    """UTC unless a zone is given. With full stops the day comes first; with slashes or dashes either may."""
    # dateutil alone reads 01.02.2025 as January 2, takes 03/04/2025 for March, and completes "2025" from today.
    text = re.sub("[年月]", "-", _plain(text)).replace("日", " ")
    orders = (False,) if re.match(r"\d{4}", text) else (True,) if re.match(r"\d\d?\.", text) else (False, True)
    readings: set[datetime] = set()
    with suppress(ValueError, OverflowError):
        # Two defaults that differ in every part show up a date that lacks one.
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3)):
            for day_first in orders:
                moment = dates.parse(text, default=default, dayfirst=day_first)
                readings.add(moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC))
    if len(readings) != 1:
        problem = "can be read in more than one way" if readings else "is not a date"
        raise ValueError(f"“{text[:40]}” {problem}; write it like 2025-03-31 14:00")
    if (moment := readings.pop()) > datetime.now(UTC) + timedelta(days=1):  # it would win every later conflict
        raise ValueError(f"“{text[:40]}” is in the future")
    return moment


_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("image_url", "author", "url", "text_before", "text_after"), _text),
    "term": _term,
    "tex": _tex,
    "corrected_tex": _correction,
    "grade": _grade,
    "made_by": _maker,
    "labelled_at": _moment,
    "page": _page,
    "box": _box,
}
