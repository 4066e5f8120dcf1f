import pytest

from search.ingest import mailboxes
from search.ingest.imports import add
from search.ingest.items import expand
from search.library.models import Document

pytestmark = pytest.mark.django_db


def message(identity, subject, body="So $x = y + z$.\nFrom here on it is plain."):
    return f"From: a@list.test\nMessage-ID: <{identity}@list.test>\nSubject: {subject}\n\n{body}\n"


def archive(*messages):
    return "".join(f"From a@list.test Mon Jan  1 00:00:00 2024\n{each}\n" for each in messages)


def statuses(*targets):
    return sorted(outcome.status for outcome in add(expand(map(str, targets))))


def test_repeats_are_dropped_within_an_archive_across_files_and_across_runs(tmp_path):
    (tmp_path / "Inbox").write_text(archive(message(1, "One"), message(2, "Two"), message(1, "One", "With a footer")))
    assert statuses(tmp_path) == ["added", "added", "repeated"]
    (tmp_path / "later.mbox").write_text(archive(message(9, "Two"), message(3, "Three")))
    (tmp_path / "one.eml").write_text(message(1, "One"))
    assert statuses(tmp_path) == ["added", *["repeated"] * 3, *["unchanged"] * 2]
    assert sorted(Document.objects.values_list("title", flat=True)) == ["One", "Three", "Two"]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_an_archive_is_cut_at_its_messages_wherever_a_block_ends(tmp_path, monkeypatch, encoding, line_end):
    monkeypatch.setattr(mailboxes, "BLOCK_BYTES", 7)
    messages = [message(number, f"Número {number}") for number in range(5)]
    (tmp_path / "a.mbox").write_text(archive(*messages), encoding, newline=line_end)
    with (tmp_path / "a.mbox").open("rb") as stream:
        assert list(mailboxes.batches(stream)) == [[archive(each).encode()] for each in messages]


def test_a_title_above_an_archive_and_a_byte_order_mark_within_it_are_passed_over(tmp_path):
    (tmp_path / "Inbox").write_text(
        f"My mail\n\n{archive(message(1, 'One'))}\ufeff{archive(message(2, 'Two'))}", "utf-8"
    )
    assert statuses(tmp_path) == ["added", "added"]
    assert sorted(Document.objects.values_list("title", flat=True)) == ["One", "Two"]


def test_a_message_past_the_size_limit_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(mailboxes, "MOST_MESSAGE_MEGABYTES", 1)
    (tmp_path / "a.mbox").write_text(archive(message(1, "Large", "words\n" * 600_000), message(2, "Small")))
    with (tmp_path / "a.mbox").open("rb") as stream:
        large, small = (each for batch in mailboxes.batches(stream) for each in mailboxes.messages(batch))
    assert "larger than 1 MB" in str(large) and b"Subject: Small" in small.data


def test_an_archive_on_the_web_is_split_too(web):
    url = web.publish("/2024.txt", archive(message(1, "One"), message(2, "Two")))
    assert statuses(url) == ["added", "added"]
