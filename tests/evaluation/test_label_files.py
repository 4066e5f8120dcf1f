import json
import resource
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from search.labels.files import export_labels
from search.labels.history import LabelError, fields_of
from search.labels.imports import import_labels
from search.labels.models import Label
from search.management.commands.labels import Command
from tests.labelling import NOTES, label, mark, search

pytestmark = pytest.mark.django_db

CLEAN = 'term,tex,grade\nSchrödinger equation,"H \\psi = E \\psi, t",2\nentropy,-\\sum p \\log p,1\n'
EXPECTED = [("Schrödinger equation", r"H \psi = E \psi, t", 2), ("entropy", r"-\sum p \log p", 1)]
RECORDS = [dict(zip(("term", "tex", "grade"), row, strict=True)) for row in EXPECTED]


def load(content):
    return import_labels(content.encode() if isinstance(content, str) else content, author="bo", made_by="person")


def stored():
    return list(Label.objects.order_by("pk").values_list("term", "tex", "grade"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        "Grade\tTerm\tTeX\n2.0\tSchrödinger equation\tH \\psi = E \\psi, t\n1\tentropy\t-\\sum p \\log p".encode(
            "utf-16"
        ),
        "sep=;\nOur labels;;\n;;\n TERM ;Formula;Label;Remark\nSchrödinger equation;$H \\psi = E \\psi, t$;Right;ok\n"
        ";;\n\nentropy;'-\\sum p \\log p;1,0E+00\n",
        "\r\n\r\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS, indent=2),
        "\n".join(
            json.dumps({"term": each["term"], "lang": "en", "judged": [each | {"path": None}]}) for each in RECORDS
        ),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    load(content)
    assert stored() == EXPECTED


@given(st.text(st.characters(categories=["Ll", "Lu", "Lo"]), min_size=1, max_size=20))
def test_utf8_is_never_taken_for_another_encoding(author):
    Label.objects.all().delete()
    assert load(json.dumps(RECORDS[0] | {"author": author}, ensure_ascii=False)).notes == []
    assert Label.objects.values_list("term", "author").get() == ("Schrödinger equation", author)


def test_a_guessed_encoding_is_named():
    assert "cp932" in load("term,tex,grade\n運動エネルギー,K = m v^2 / 2,2".encode("cp932")).notes[0]
    assert stored()[0][0] == "運動エネルギー"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (CLEAN + "work,W = F s,maybe\n", "Row 4: its grade is “maybe”"),
        (CLEAN + "\n,W = F s,2\n", "Row 5: it has no term"),
        (CLEAN + "work,,2\n", "Row 4: it has no TeX"),
        (CLEAN + "work,f(x,1,2)\n", "Row 4: It has more cells"),
        (CLEAN + "work,#NAME?,2\n", "a spreadsheet ran the cell"),
        (CLEAN + 'work,"W = F s,2\n', "Row 4: a quote is not closed"),
        ("term,tex,grade,labelled at\nwork,W,2,01/02/2024", "more than one way"),
        ("term,tex,grade,labelled at\nwork,W,2,45000", "is not a date"),
        (json.dumps(RECORDS[0]) + '\n{"term": "a", "tex": ', "Line 2: It is not JSON"),
        ('{"term": "half", "tex": "\\frac{1}{2}", "grade": 2}', "lost a backslash"),
        ('{"term": "a", "judged": [{"tex": "b", "grade": 2}, {"tex": "c", "grade": true}]}', "Line 1, entry 2"),
        (r'{"term": "photon", "tex": "E = h \nu", "grade": 2}', "Line 1: “tex” has lost a backslash"),
        (r'{"term": "slope", "tex": "m = \tan x", "grade": 2}', "lost a backslash"),
        (r'{"term": "a", "tex": "b", "corrected_tex": "\\hbar \neq 0", "grade": 2}', "lost a backslash"),
        ("term,grade,tex,remark\ncovariance,2,Cov(X,Y)", "Row 2: its TeX seems cut at a separator, after “Cov.X”"),
        ("term,grade,tex,corrected_tex\nrange,2,x = 1, y = 2,", "seems cut"),
        ("term,grade,tex,author\nwork,2,W = F\\,s", "seems cut"),
        ("term,tex,grade,corrected_tex\nwork,W,2,\\frac{1", "Row 2: its correction cannot be drawn"),
        ("term,tex,grade,labelled at\nwork,W,2,2999-01-01", "in the future"),
        ("name,value\na,b\n", "No header row"),
        (b"PK\x03\x04", "workbook"),
        ("", "empty"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(content, complaint):
    with pytest.raises(LabelError, match=complaint):
        load(content)
    assert stored() == []


@pytest.mark.parametrize("file_format", ["csv", "jsonl"])
@pytest.mark.parametrize("tex", ["a = b \\\\\nu = c", "a +\nu", "x \\in (0, 1]", "\\left\\{ x \\right."])
def test_a_real_line_break_or_open_bracket_is_no_mistake(tex, file_format):
    load(f'term,tex,grade\nwork,"{tex}",2')
    assert load(export_labels(file_format)).unchanged == 1


def test_an_export_that_libreoffice_saved_reads_back():
    """Calc opened an export and saved it again, with its defaults: `soffice --convert-to csv`."""
    assert load((Path(__file__).parent / "saved-by-libreoffice.csv").read_bytes()).notes == []
    assert sorted(Label.objects.values_list("term", "tex", "grade", "corrected_tex")) == [
        ("Schrödinger equation", r"H \psi = E \psi", 2, ""),
        ("covariance", "Cov(X,Y); Z", None, r"\operatorname{Cov}(X, Y)"),
        ("entropy", r"-\sum p \log p", 1, ""),
        ("half", "1/2", 0, ""),
        ("分散", 'a \\\\\n"b"', 2, "= x"),
    ]
    assert {each.labelled_at for each in Label.objects.all()} == {datetime(2024, 3, 31, 12, 0, 1, 500, tzinfo=UTC)}


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    load(CLEAN)
    (path := tmp_path / "labels.csv").write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        with pytest.raises(CommandError, match="Cannot export"):
            Command().handle(action="export", file=path, format=None)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "earlier"


@pytest.mark.parametrize("written", ["2024-03-31T02:00+02:00", "31.03.2024", "3/31/2024 12:00 AM", "2024年3月31日"])
def test_dates_may_be_spelled_as_spreadsheets_do(written):
    load(f"term,tex,grade,labelled_at\nwork,W,2,{written}")
    assert Label.objects.get().labelled_at == datetime(2024, 3, 31, tzinfo=UTC)


def test_rows_that_disagree_are_named():
    outcome = label(("work", "W = F s", 2), ("Work", "W=Fs", 0))
    assert outcome.notes == ["Line 1 and line 2 disagree on one formula; it is right."]
    assert stored() == [("work", "W = F s", 2)]


@pytest.mark.parametrize("file_format", ["csv", "jsonl"])
def test_an_export_reads_back_whole(file_format, add_page, staff_client):
    add_page(NOTES)
    first, second, *_ = search(staff_client)
    mark(staff_client, first, grade=0)
    mark(staff_client, second, tex="=x")
    label(*(("分散", tex, 2) for tex in ("-x", "+y", "@z", "'=q", "1/2", 'a\n"b"', r"a \ ")), made_by="model")
    before = sorted(map(str, map(fields_of, Label.objects.all())))
    exported = staff_client.get(f"/labels/export.{file_format}").content
    assert load(exported).unchanged == 9
    Label.objects.all().delete()
    load(exported)
    assert sorted(map(str, map(fields_of, Label.objects.all()))) == before


def test_a_row_regraded_in_a_spreadsheet_is_signed_by_whoever_imports_it():
    label(("work", "W = F s", 2), made_by="model")
    assert load(export_labels("csv").replace(b",2,", b",0,")).changed == 1
    assert list(Label.objects.values_list("grade", "author", "made_by")) == [(0, "bo", "person")]


def test_the_command_and_the_page_import_alike(tmp_path, staff_client, capsys):
    bad = staff_client.post("/labels/", {"file": SimpleUploadedFile("a.csv", (CLEAN + "a,b,<i>\n").encode())})
    assert (bad.status_code, "Row 4: its grade is “&lt;i&gt;”" in bad.text) == (400, True)
    good = staff_client.post("/labels/", {"file": SimpleUploadedFile("a.txt", CLEAN.encode())}, follow=True)
    assert "2 labels added" in good.text

    call_command("labels", "export", str(tmp_path / "out.CSV"))
    Label.objects.all().delete()
    call_command("labels", "import", str(tmp_path / "out.CSV"))
    assert "2 labels added" in capsys.readouterr().out
    assert sorted(stored()) == EXPECTED
    with pytest.raises(CommandError, match="No such file"):
        call_command("labels", "import", str(tmp_path / "missing.csv"))
