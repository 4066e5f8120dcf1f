import json
import os
from collections import Counter
from itertools import zip_longest
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from extraction import READER_VERSION
from search.classification.models import Verdict
from search.ingest import zim
from search.ingest.archives import drop_withdrawn, entries_left, open_archive, read_archive
from search.ingest.backlog import finish, outdated
from search.language.terms import Term
from search.library.documents import switch
from search.library.hits import load_hits, search_library
from search.library.models import Archive, Conversion, DistinctFormula, Document, Name, Original
from search.library.names import names_of_documents
from search.runtime.processes import worker_pool
from tests.cluster import until
from tests.kiwix import WIKI, article, write_archive
from tests.small_web import html

pytestmark = pytest.mark.django_db
ENERGY, LAW = article("Kinetic energy", r"E=\frac{1}{2}mv^2"), article("Ohm's law", "V=IR")
NAMES = [("Energy of motion", "Kinetic_energy"), ("Vis viva", "Kinetic_energy"), ("Paris, France", "Paris")]


@pytest.fixture
def physics(tmp_path):
    pages = [ENERGY, LAW, article("Paris"), ("style.css", r"a { content: '\(x\)' }")]
    return write_archive(tmp_path / "physics.zim", pages, NAMES)


@pytest.fixture
def add(capsys):
    """The command's lines of JSON, as the status of each address."""

    def run(*arguments):
        call_command("add", "--json", *arguments)
        lines = map(json.loads, capsys.readouterr().out.splitlines())
        return {line.get("url", "").removeprefix(WIKI) or line["error"]: line["status"] for line in lines}

    return run


def found(words):
    return [Document.objects.get(pk=pk).title for pk in search_library(Term(words), Document.objects.all())]


def many(tmp_path, count):
    pages = [article(f"Law {number}", f"y_{{{number}}}=x^2") for number in range(count)]
    return write_archive(tmp_path / "many.zim", pages, [("The last law", f"Law_{count - 1}")])


def test_the_pages_with_formulas_become_private_documents_at_their_real_addresses(physics, add):
    assert add(physics) == {"Kinetic_energy": "added", "Ohm%27s_law": "added"}
    assert set(Document.objects.values_list("credit", "is_public")) == {("Wikipedia, CC BY-SA", False)}
    assert (Original.objects.count(), Verdict.objects.count(), found("kinetic energy")) == (2, 2, ["Kinetic energy"])
    assert add(physics, "--public") == {}
    assert Document.objects.filter(is_public=True).count() == 2


def test_redirects_are_names_that_find_the_article_even_after_it_is_read_again(physics, add):
    add(physics)
    energy = Document.objects.get(title="Kinetic energy").pk
    assert names_of_documents(Document.objects.values_list("pk", flat=True)) == {
        energy: ["Energy of motion", "Vis viva"]
    }
    assert (found("vis viva"), found("Paris")) == (["Kinetic energy"], [])
    Conversion.objects.update(reader_version=READER_VERSION - 1)
    list(finish(outdated(), worker_pool()))
    assert (outdated(), found("vis viva")) == ([], ["Kinetic energy"])


def test_a_newer_edition_replaces_the_older_and_an_older_one_is_refused(physics, add, tmp_path, capsys):
    add(physics, "--public")
    switch(Document.objects.filter(title="Kinetic energy"), public=False)
    pages, names = [ENERGY, article("Hooke's law", "F=-kx")], [("Energy of movement", "Kinetic_energy")]
    newer = write_archive(tmp_path / "newer.zim", pages, names, Date="2025-07-01")
    assert add(newer) == {"Kinetic_energy": "unchanged", "Hooke%27s_law": "added", "Ohm%27s_law": "removed"}
    assert dict(Document.objects.values_list("title", "is_public")) == {"Kinetic energy": False, "Hooke's law": True}
    assert (found("energy of movement"), found("vis viva")) == (["Kinetic energy"], [])
    with pytest.raises(SystemExit):
        add(physics)
    assert "has a newer edition, of 2025-07-01" in capsys.readouterr().err


def test_an_archive_is_removed_as_one_though_its_file_is_gone(physics, add):
    add(physics)
    os.unlink(physics)  # noqa: PTH108
    assert set(add("--remove", physics).values()) == {"removed"}
    assert not any(model.objects.exists() for model in (Archive, Document, Original, Name, DistinctFormula))


def test_an_article_of_two_archives_stays_with_the_other_and_shows_no_private_words(physics, add, tmp_path):
    add(physics, "--public")
    other = write_archive(tmp_path / "other.zim", [article("Kinetic energy", "E=secret")], Name="ours")
    assert add(other) == {"Kinetic_energy": "repeated"}
    assert not DistinctFormula.objects.filter(normal="E=secret").exists()
    assert add("--remove", physics) == {"Ohm%27s_law": "removed"}
    assert add("--remove", other) == {"Kinetic_energy": "removed"}


def test_an_archive_neither_replaces_nor_removes_what_was_added_by_hand(physics, add, add_page):
    own = add_page(html("$$a=b+c$$"), public=False)
    Document.objects.update(url=f"{WIKI}Kinetic_energy")
    assert "skipped" in add(physics, "--public").values()
    add("--remove", physics)
    assert list(Document.objects.values_list("pk", "original", "is_public")) == [(own.pk, own.original_id, False)]


def test_a_page_that_a_search_made_public_turns_private_with_the_archives_words(physics, add, add_page):
    add_page(html("$$a=b+c$$"))
    Document.objects.update(url=f"{WIKI}Kinetic_energy", origin="web", is_added_by_hand=False, is_switched=True)
    add(physics)
    assert not Document.objects.filter(is_public=True).exists()


@pytest.mark.parametrize(
    ("metadata", "path", "head", "url"),
    [
        (
            {"Name": "math.stackexchange.com_en_all"},
            "questions/12/why",
            "",
            "https://math.stackexchange.com/questions/12",
        ),
        ({"Name": "math.stackexchange.com_en_all"}, "questions/tagged/limits", "", None),
        (
            {},
            "A",
            '<link href="https://proofwiki.org/wiki/A_%28B%29" rel="canonical">',
            "https://proofwiki.org/wiki/A_(B)",
        ),
        ({"Scraper": "warc2zim 2.2"}, "notes.example/a", "", "https://notes.example/a"),
        ({"Name": "notes"}, "数列", '<link rel="canonical" href="javascript:a()">', "zim:notes/%E6%95%B0%E5%88%97"),
    ],
)
def test_each_kind_of_archive_gives_its_addresses(add, tmp_path, metadata, path, head, url):
    page = rf"<html><head>{head}</head><body><p>It holds that $\sum_k a_k = 1$ here.</p></body></html>"
    assert list(add(write_archive(tmp_path / "a.zim", [(path, page)], **metadata))) == [url] * bool(url)


def test_a_file_that_is_cut_short_or_missing_is_refused(physics, add, capsys):
    os.truncate(physics, 500)
    for target, cause in ((physics, "not a whole Kiwix archive"), (f"{physics}x.zim", "No such file")):
        with pytest.raises(SystemExit):
            add(target)
        assert cause in capsys.readouterr().err
    assert not Archive.objects.exists()


def test_an_entry_that_crashes_the_reader_costs_only_itself_and_no_earlier_article(physics, add, tmp_path):
    add(physics)

    def submit(function, *arguments):
        is_fatal = function is zim.pages and arguments[2] <= 1 < arguments[3]
        return worker_pool().submit(os._exit, 1) if is_fatal else worker_pool().submit(function, *arguments)

    pages = [article(f"Law {number}", f"y={number}x") for number in range(3)]
    archive = open_archive(write_archive(tmp_path / "newer.zim", pages), public=False)
    outcomes = [each for batch in read_archive(archive, SimpleNamespace(size=1, submit=submit)) for each in batch]
    assert [outcome.error or outcome.status for outcome in outcomes] == ["added", "It crashed the reader.", "added"]
    assert list(drop_withdrawn(archive)) == []
    assert Counter(add(archive.path).values()) == {"unchanged": 2, "added": 1, "removed": 2}


def test_two_readers_share_an_import_and_store_each_article_once(tmp_path):
    archive = open_archive(many(tmp_path, 200), public=False)
    shares = list(zip_longest(*(read_archive(archive, worker_pool()) for _ in range(2)), fillvalue=[]))
    first, second = ([outcome.status for batches in shares for outcome in batches[each]] for each in (0, 1))
    assert first and second and first + second == ["added"] * 200


@pytest.mark.django_db(transaction=True)
def test_an_import_that_is_killed_goes_on_where_it_was(cluster, tmp_path):
    path = many(tmp_path, 400)
    adding = cluster.start("add", path)
    until(Document.objects.exists)
    cluster.kill(adding)
    before = Document.objects.count()
    assert 0 < before < 400
    assert cluster.run("add", path).stdout.splitlines()[-1] == f"{400 - before} added."
    assert (Document.objects.count(), found("the last law")[0]) == (400, "Law 399")


@pytest.mark.django_db(transaction=True)
def test_the_workers_do_an_import_that_is_left_to_them(cluster, tmp_path, add):
    assert add("--background", many(tmp_path, 100)) == {}
    cluster.worker(), cluster.worker()
    until(lambda: not Archive.objects.get().is_with_workers)
    assert (Document.objects.count(), entries_left(Archive.objects.get())) == (100, 0)


def test_proofwikis_macros_are_expanded_in_its_archive_too(tmp_path, add):
    page = html(r"<p>The image is \[\map f x = \paren {x + 1}^2\]</p>", "Image")
    add(write_archive(tmp_path / "proofs.zim", [("Image", page)], Name="proofwiki_en_all"))
    [hit] = load_hits(search_library(Term("image"), Document.objects.all()))
    [formula] = hit.reading.document.formulas
    assert formula.tex.replace(" ", "") == r"f\left(x\right)=\left(x+1\right)^2"
