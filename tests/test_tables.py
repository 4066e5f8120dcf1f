import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.runtime.tables import TableError, read_table, write_csv

CLEAN = 'text,label\n"Schrödinger, and the équation of a wave",physics\n"two\nlines",algebra\n'
CELLS = [
    {"text": "Schrödinger, and the équation of a wave", "label": "physics"},
    {"text": "two\nlines", "label": "algebra"},
]


def rows(content):
    return read_table(content.encode() if isinstance(content, str) else content, [("text", "path")]).rows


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
        CLEAN.encode("cp1252"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert [row.cells for row in rows(content)] == CELLS


@pytest.mark.parametrize(
    "content", ['{"Text": "a\u2028b"}\r\n\r\n{"text": "c"}', '[\n {"text": "a\u2028b"},\n {"text": "c"}\n]']
)
def test_json_may_be_lines_or_a_list(content):
    assert [row.cells["text"] for row in rows(content)] == ["a\u2028b", "c"]


def test_a_line_that_is_no_json_object_costs_only_itself():
    read = rows('{"text": "a"}\n{text}\n[1, 2]\n{"text": "b"}')
    assert [(row.place, bool(row.problem)) for row in read] == [
        ("line 1", False),
        ("line 2", True),
        ("line 3", True),
        ("line 4", False),
    ]


def test_accents_are_never_taken_for_another_encoding():
    assert rows("text,label\nNoë Tâlä-Façrédô,a\n")[0].cells["text"] == "Noë Tâlä-Façrédô"


def test_a_page_in_a_cell_does_not_choose_the_encoding():
    assert rows("text\n<meta charset=latin1>é\n")[0].cells["text"] == "<meta charset=latin1>é"


def test_a_row_with_a_stray_separator_is_named_by_its_number():
    last = rows(CLEAN + "mass, energy,physics\n")[-1]
    assert last.place == "row 4"
    assert "more cells than the header" in last.problem


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,label\n"open,a\nnext,b\n', "Row 2: a quote is not closed"),
        ("energy,physics\n", "No header row"),
        ("text,label,Label\n", "Two columns are named “label”"),
        ("text\nĤ ψ\n".encode() + b"caf\xe9\n", "Line 3 has a character that is not UTF-8"),
        (b"PK\x03\x04....", "workbook"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(content, message):
    with pytest.raises(TableError, match=message):
        rows(content)


@given(st.text("=+-@'\"\\,;\t\n 1/x", min_size=1).map(str.strip).filter(bool))
def test_no_cell_can_run_in_a_spreadsheet_and_each_comes_back(cell):
    data = write_csv([["text"], [cell]])
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))[1][0][0] not in "=+-@\t"
    assert [row.cells for row in rows(data)] == [{"text": cell}]


@pytest.mark.parametrize(
    "content",
    [
        "```csv\ntext\na\n```\n",
        '```json\n{"text": "a"}\n```',
        '// made by a script\n{"text": "a"}\n# the end',
        '// made by a script\n[{"text": "a"}]',
        "ｔｅｘｔ\na",
    ],
)
def test_a_code_fence_a_comment_and_wide_letters_make_no_difference(content):
    assert [row.cells for row in rows(content)] == [{"text": "a"}]
