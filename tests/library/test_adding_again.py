"""Adding a folder again follows what was done in it."""

import json
import shutil
from itertools import combinations

import pytest

from extraction import extract
from search.formulas.readings import Reading
from search.ingest.imports import add
from search.ingest.items import expand
from search.ingest.samples import FOLDER
from search.library.hits import load_hits
from search.library.models import Document, Formula
from search.library.successors import successor
from search.ranking.evidence import sites_of
from tests.cluster import until

pytestmark = pytest.mark.django_db

ENERGY = "# Energy\n\nThe kinetic energy of a moving body is $$K=mv^2$$ where the mass is constant throughout.\n"
CORRECTED = ENERGY.replace("mv^2", r"\frac{1}{2}mv^2")
CIRCLE = "# Circles\n\nA disc has the area $$A=\\pi r^2$$ as Archimedes showed by exhaustion.\n"


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "a.md").write_text(ENERGY)
    (folder / "b.md").write_text(CIRCLE)
    again(folder, public=True)
    return folder


def again(target, **options):
    return sorted(f"{each.status} {each.source.rpartition('/')[2]}" for each in add(expand([str(target)]), **options))


def row(name):
    return Document.objects.get(url__endswith=name)


def key_in(name):
    return Formula.objects.get(conversion__original=row(name).original_id).key


def test_a_moved_file_keeps_its_row_and_its_visibility(notes):
    before = row("a.md")
    (notes / "deep").mkdir()
    (notes / "a.md").rename(notes / "deep/c é.md")
    assert again(notes) == ["moved c é.md", "unchanged b.md"]
    before.refresh_from_db()
    assert (before.url, before.is_public, before.is_gone) == ((notes / "deep/c é.md").as_uri(), True, False)


@pytest.mark.parametrize("target", ["", "c.md"])
def test_a_file_renamed_and_corrected_leaves_no_former_copy_and_is_private(notes, target):
    before, wrong = row("a.md"), key_in("a.md")
    (notes / "a.md").unlink()
    (notes / "c.md").write_text(CORRECTED)
    assert "moved c.md" in again(notes / target)
    assert (row("c.md").pk, row("c.md").is_public, Document.objects.count()) == (before.pk, False, 2)
    assert not Formula.objects.filter(key=wrong).exists()
    assert successor(wrong, Document.objects.all()) == key_in("c.md")
    assert successor(wrong, Document.objects.filter(is_public=True)) is None


def test_a_renamed_folder_is_followed_with_its_edits(notes):
    renamed = notes.rename(notes.with_name("physics"))
    (renamed / "a.md").write_text(CORRECTED)
    assert again(renamed) == ["moved a.md", "moved b.md"]


def test_a_file_is_gone_until_it_returns_and_an_unrelated_one_does_not_take_its_place(notes):
    before = row("a.md").pk
    (notes / "a.md").unlink()
    (notes / "c.md").write_text("# Ohm\n\nAcross a resistor, voltage obeys $$V=IR$$ at any current.")
    assert again(notes) == ["added c.md", "gone a.md", "unchanged b.md"]
    assert row("a.md").is_gone and again(notes) == ["unchanged b.md", "unchanged c.md"]
    (notes / "a.md").write_text(ENERGY)
    assert "added a.md" in again(notes)
    assert (row("a.md").pk, row("a.md").is_gone) == (before, False)
    (notes / "b.md").unlink()
    assert again(notes / "b.md") == ["gone b.md"]


def test_a_folder_that_is_missing_changes_nothing(notes):
    before = list(Document.objects.values())
    shutil.rmtree(notes)
    assert again(notes) + again(notes / "a.md") == ["failed notes", "failed a.md"]
    assert list(Document.objects.values()) == before


def test_a_copy_is_a_repeat_and_stands_in_when_the_first_goes(notes):
    shutil.copy(notes / "a.md", notes / "c.md")
    [copy] = add(expand([str(notes / "c.md")]))
    assert (copy.status, copy.document) == ("repeated", row("a.md").pk)
    (notes / "a.md").unlink()
    assert again(notes) == ["gone a.md", "unchanged b.md", "unchanged c.md"]


def test_an_edited_copy_is_no_second_source(notes):
    (notes / "c.md").write_text(CORRECTED + "\nChecked today.")
    again(notes)
    hits = load_hits([row(name).pk for name in ("a.md", "b.md", "c.md")])
    assert list(sites_of({hit: hit.reading.sketch for hit in hits}).values()) == [0, 1, 0]


def test_a_formula_is_confirmed_by_another_note_but_not_by_an_edited_copy(notes, staff_client, configure):
    def reasons(name, text):
        (notes / name).write_text(text)
        again(notes)
        return " ".join(staff_client.get("/api/search?q=kinetic+energy").json()["results"][0]["reasons"])

    configure(sources=("library",))
    assert "much the same formula" not in reasons("c.md", ENERGY + "\nChecked today.")
    assert "much the same formula" in reasons("d.md", "# Work\n\nWe define kinetic energy by $$K=mv^2$$ in joules.")


def test_no_sample_note_is_taken_for_a_copy_of_another():
    sketches = [Reading.of(extract(path)).sketch for path in (FOLDER / "notes").iterdir() if path.suffix != ".pdf"]
    assert len(sketches) > 5 and not any(one.is_copy_of(other) for one, other in combinations(sketches, 2))


def test_successors_follow_several_edits_and_end_with_the_formula(notes):
    keys = [key_in("a.md")]
    for text in (CORRECTED, CORRECTED.replace("K=", "T=").replace("body is", "body equals")):
        (notes / "a.md").write_text(text)
        again(notes)
        keys.append(key_in("a.md"))
    assert [successor(key, Document.objects.all()) for key in keys] == [keys[2], keys[2], None]
    (notes / "a.md").write_text("Ohm found that $$V=IR$$")
    again(notes)
    assert [successor(key, Document.objects.all()) for key in keys] == [None] * 3


def archive(*numbers):
    head = "From ada@example.org Mon Jan  1 10:00:00 2024\nFrom: ada@example.org\n"
    return "".join(f"{head}Message-ID: <{n}@example.org>\nSubject: Sum {n}\n\nIt is $x={n}+y$.\n\n" for n in numbers)


def test_messages_follow_their_archives(tmp_path):
    (tmp_path / "b.mbox").write_text(archive(1, 2, 3))
    again(tmp_path)
    (tmp_path / "b.mbox").rename(tmp_path / "c.mbox")
    assert again(tmp_path) == ["moved c.mbox"] * 3
    (tmp_path / "c.mbox").write_text(archive(1))
    (tmp_path / "a.mbox").write_text(archive(2))
    assert "gone c.mbox" in again(tmp_path)
    places = {each.title: (each.url.partition("#")[0][-6:], each.is_gone) for each in Document.objects.all()}
    assert places == {"Sum 1": ("c.mbox", False), "Sum 2": ("a.mbox", False), "Sum 3": ("c.mbox", True)}


def test_watching_follows_edits_deletions_and_a_folder_that_is_replaced(cluster, notes, tmp_path):
    (lone := tmp_path / "lone.md").write_text("Ohm found that $$V=IR$$")
    watcher = cluster.start("add", "--watch", "--json", notes, lone)
    until(lambda: "Watching" in cluster.log.read_text())
    wrong = key_in("a.md")
    (notes / "a.md").write_text(CORRECTED)
    (notes / "b.md").unlink()
    lone.write_text("# Resistance\n\nOhm found that $$U=IR$$")
    # One query: between the two of `key_in`, the watcher may replace the original.
    corrected = Formula.objects.filter(conversion__original__documents=row("a.md")).exclude(key=wrong)
    until(lambda: row("b.md").is_gone and row("lone.md").title == "Resistance" and corrected.exists())
    assert key_in("a.md") != wrong
    notes.rename(tmp_path / "old")
    notes.mkdir()
    (notes / "b.md").write_text(CIRCLE)
    until(lambda: not row("b.md").is_gone and row("a.md").is_gone)
    watcher.terminate()
    assert {"updated", "gone"} <= {json.loads(line)["status"] for line in watcher.communicate()[0].splitlines()}
    assert watcher.returncode == 0
