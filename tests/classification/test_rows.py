import gzip

import pytest

from search.classification.errors import ClassifierError
from search.classification.rows import read_rows

CLEAN = 'text,label\n"Schrödinger, and the équation of a wave",physics\n"two\nlines",algebra\n'
CELLS = [
    {"text": "Schrödinger, and the équation of a wave", "label": "physics"},
    {"text": "two\nlines", "label": "algebra"},
]


@pytest.fixture
def rows(tmp_path):
    def read(content, name="data.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(tmp_path / name, ("text", "path"))

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace('",', '"\t').replace("text,", "text\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace('",', '";').replace("text,", "text;"),
        "My documents, 2025\n\n" + CLEAN.replace("text,label", " Text , LABEL") + ",\n\n",
        CLEAN + "text,label\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(rows, content):
    assert [row.cells for row in rows(content)] == CELLS


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('{"Text": "a\u2028b"}\r\n\r\n{"text": "c"}', "data.txt"),
        ('[\n {"text": "a\u2028b"},\n {"text": "c"}\n]', "data.json"),
        (gzip.compress('{"text": "a\u2028b"}\n{"text": "c"}\n'.encode()), "data.jsonl.gz"),
    ],
)
def test_json_may_be_lines_a_list_or_packed(rows, content, name):
    assert [row.cells["text"] for row in rows(content, name)] == ["a\u2028b", "c"]


def test_accents_are_never_taken_for_another_encoding(rows):
    assert rows("text,label\nNoë Tâlä-Façrédô,a\n")[0].cells["text"] == "Noë Tâlä-Façrédô"


def test_a_row_with_a_stray_separator_is_named_by_its_line(rows):
    last = rows(CLEAN + "mass, energy,physics\n")[-1]
    assert last.place == "line 5"
    assert "more cells than the header" in last.problem


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,label\n"open,a\nnext,b\n', "line 2: a quote is not closed"),
        (CLEAN.encode("cp1252"), "line 2: not UTF-8"),
        ("energy,physics\n", "no header row"),
        ("text,label,Label\n", "two columns named 'label'"),
        (b"PK\x03\x04....", "workbook"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(rows, content, message):
    with pytest.raises(ClassifierError, match=message):
        rows(content)
