import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command


def test_examples_give_a_line_a_member_and_a_bad_one_is_named(shelf, collect, tmp_path):
    (tmp_path / "unadded.md").write_text("A coset of the kernel, in a quotient group.")
    examples = [tmp_path / name for name in ("algebra-0.md", "algebra-1.md", "algebra-2.md", "unadded.md", "gone.md")]
    members, warnings = collect("Algebra", "--examples", *examples, "--json")
    assert {member["url"] for member in members} == {
        path.as_uri() for path in (*tmp_path.glob("algebra-*"), tmp_path / "unadded.md")
    }
    assert sum(member["example"] for member in members) == 4
    assert min(member["probability"] for member in members) >= 0.5
    assert "gone.md: No such file" in warnings and "fewer than 10 examples" in warnings


def test_the_threshold_is_kept_until_examples_are_given_again(algebra, collect, tmp_path):
    assert len(collect("algebra", "--threshold", "100%", "--json")[0]) == 4
    assert collect("--json")[0] == [{"id": algebra.pk, "name": "Algebra", "threshold": 1, "members": 4, "examples": 4}]
    assert len(collect("algebra", "--relearn", "--json")[0]) == 4
    text, _ = collect("algebra", "--examples", *tmp_path.glob("algebra-[0-3].md"))
    assert "Algebra: 8 documents like 4 examples, at the threshold 0.5." in text
    assert "algebra-7.md" in text


def test_words_go_out_to_a_file_and_come_back(algebra, collect, tmp_path):
    words, _ = collect("Algebra", "--words")
    (tmp_path / "words.txt").write_text(words + "photon 100\n", "utf-16")
    members, _ = collect("Algebra", "--words-file", tmp_path / "words.txt", "--json")
    assert any("physics" in member["url"] for member in members)
    edited = [line for line in collect("Algebra", "--words", "--json")[0] if line["edited"]]
    assert edited == [{"word": "photon", "weight": 100, "edited": True}]


def test_search_keeps_within_a_collection(algebra):
    out = StringIO()
    call_command("search", "entropy", "--collection", "algebra", "--json", stdout=out)
    assert [result["tex"] for result in json.loads(out.getvalue())["results"]] == [r"S_{a} = k \log W"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Rings"], "no collection “Rings”"),
        (["--examples", "a.md"], "name first"),
        ([" ", "--examples", "a.md"], "needs a name"),
        (["Rings", "--examples", "gone.md"], "no example that can be read"),
        (["Rings", "--threshold", "nan"], "from 0 to 1"),
        (["Rings", "--words-file", "gone.txt"], "Cannot read gone.txt"),
    ],
)
def test_a_mistake_is_explained(db, collect, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        collect(*arguments)
