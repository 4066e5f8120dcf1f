import pytest

from extraction import ExtractionError
from extraction.formats import detect_format

SIGNED = {
    "html": "<!-- saved -->\n<!DOCTYPE html><p>x",
    "notebook": '{\n "cells": []}',
    "latex": "% notes\n\\documentclass{article}",
    "mail": "Received: by list.test\n\tat noon\nfrom: a@list.test\n\nSo $x$.",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("expected", "text"), SIGNED.items())
def test_content_outranks_name_and_declared_type(expected, text, encoding):
    assert detect_format(text.replace("\n", "\r\n").encode(encoding), "notes.txt", "application/pdf") == expected


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"%PDF-1.7\n", "pdf"),
        (b"junk\n%PDF-1.4\n1 0 obj", "pdf"),
        (b"<p>A fragment</p>", "html"),
        (b"From a@list.test Mon Jan  5 10:00:00 2026\nX-List: physics\n\nSo.", "mail"),
        (b"X-Seal: " + b"a" * 9000 + b"\nFrom: a@list.test\nSubject: b\n\n%PDF-1.4\n%", "mail"),
        (b"From this we see\nthat: $x=1$", "text"),
        (b"From: 0\nTo: 10\n\nA range.", "text"),
        (b"Subject: algebra\nDate: Monday\n\nLecture notes.", "text"),
        (b"A PDF starts with %PDF-1.4 and more.", "text"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_file_with_no_name(data, expected):
    assert detect_format(data) == expected


@pytest.mark.parametrize(
    ("name", "content_type", "expected"),
    [
        ("NOTES.MD", "", "markdown"),
        ("chapter.tex", "application/octet-stream", "latex"),
        ("draft.eml", "", "mail"),
        ("list.mbox", "", "mail"),
        ("notes.txt", "Text/Markdown; charset=utf-8", "markdown"),
        ("notes.unknown", "", "text"),
    ],
)
def test_type_and_name_settle_what_content_leaves_open(name, content_type, expected):
    assert detect_format(b"So $x$.", name, content_type) == expected


def test_an_error_page_under_a_pdfs_name_is_html():
    assert detect_format(b"<h1>Not found</h1>", "paper.pdf") == "html"


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b" \r\n", "a.md", "empty"),
        (b"So.", "a.pdf", "lacks the PDF header"),
        (b"\x7fELF\x02\x01\0\0", "a.tex", "is not PDF"),
        (b"PK\x03\x04\0\0", "a.tex", "damaged or cut off"),
        (b"So.", "a.docx", "not a whole Word file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a.doc", "Save it as .docx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "password"),
    ],
)
def test_an_unreadable_file_names_the_cause(data, name, cause):
    with pytest.raises(ExtractionError, match=cause):
        detect_format(data, name)


def test_a_stray_nul_does_not_make_a_text_binary():
    assert detect_format(b"Padded\0\0\0 with $x$.\0\n", "a.md") == "markdown"
    for data, name in ((b"Padded\0", ""), ("No byte order mark".encode("utf-16-le"), "a.txt")):
        with pytest.raises(ExtractionError, match="is not PDF"):
            detect_format(data, name)
