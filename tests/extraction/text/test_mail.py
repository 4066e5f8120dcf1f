from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import FORMULA_MARK, ExtractionError, extract
from extraction.text.mail import is_mailbox, split_mailbox


def eml(body, subject="Energy", headers=""):
    return f"From: a@list.test\nSubject: {subject}\n{headers}\n{body}\n".encode()


def mbox(*messages):
    return b"".join(b"From a@list.test Mon Jan  5 10:00:00 2026\n" + message + b"\n" for message in messages)


def composed(subject="Energy"):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@list.test", subject
    return message


def words(data):
    document = extract(data)
    return document.source(0, len(document.text))


def test_a_message_gives_its_subject_and_formulas():
    document = extract(eml("It is\n\\[ E = mc^2 \\]\nfor mass $m$.", "Rest\n energy"))
    assert (document.format, document.title) == ("mail", "Rest energy")
    assert [(formula.tex, formula.display) for formula in document.formulas] == [("E = mc^2", True), ("m", False)]


@pytest.mark.parametrize(
    ("charset", "transfer"), [("utf-8", "base64"), ("utf-8", "quoted-printable"), ("iso-2022-jp", "7bit")]
)
def test_encoded_subjects_and_bodies(charset, transfer):
    message = composed("運動エネルギー")
    message.set_content("運動量は $p = mv$ である。", charset=charset, cte=transfer)
    assert extract(bytes(message)).title == "運動エネルギー"
    assert words(bytes(message)) == "運動量は $p = mv$ である。"


@pytest.mark.parametrize(
    "body",
    [
        "On Mon, 5 Jan 2026, B <b@list.test>\nwrote:\n\n> Is it $a$?\n>> Or $b$?\nIt is $x$.",
        "2026年1月5日(月) 10:00 B <b@list.test>:\n> $a$\n\nIt is $x$.",
        "It is $x$.\n-- \nA, who likes $e^{i\\pi}$",
        "It is $x$.\n\n--\nA",
        "It is $x$.\n\n-----Original Message-----\nFrom: B\n\nIs it $a$?",
        "It is $x$.\n\nFrom: B\nSent: Monday\n\nIs it $a$?",
        "It is $x$.\n" + "_" * 47 + "\nPhysics mailing list\nphysics@list.test",
    ],
)
def test_quotes_and_signatures_are_left_out(body):
    assert words(eml(body)) == "It is $x$."


@pytest.mark.parametrize(
    "body",
    [
        "-----Original Message-----\nFrom: B\nSubject: Sum\n\n> Is it $a$?\n\nIt is $x$.",
        "From: B\nSent: Monday\nTo: A\n\nIt is $x$.",
        "See my answers below.\n-- \nA\n\nFrom: B\nSent: Monday\n\nIt is $x$.\n\nFrom: A\nSent: Sunday\n\n$a$",
    ],
)
def test_a_reply_below_the_quoted_header_is_kept(body):
    assert words(eml(body)).removeprefix("See my answers below. ") == "It is $x$."


def test_a_reply_between_quotes_in_html_is_kept():
    message = composed()
    quote = '<div class="gmail_attr">B wrote:</div><blockquote class="gmail_quote">Is it $a$?</blockquote>'
    message.set_content(f'<div class="gmail_quote">{quote}<div>It is $x$.</div></div>', subtype="html")
    assert words(bytes(message)) == "It is $x$."


def test_a_line_of_a_display_is_no_quote():
    assert [formula.tex.split() for formula in extract(eml("$$ a\n> b $$")).formulas] == [["a", ">", "b"]]


def test_a_flowed_line_is_joined():
    headers = "Content-Type: text/plain; format=flowed; delsp=yes\n"
    assert words(eml("It is $\\al \npha$.\n-- \nA", headers=headers)) == "It is $\\alpha$."


def test_the_plain_body_is_preferred_and_attachments_are_named():
    message = composed()
    message.set_content("Plain $x$.")
    message.add_alternative("<p>Rich</p>", subtype="html")
    message.add_attachment("Attached $y$.", filename="notes.txt")
    assert words(bytes(message)) == "Plain $x$."
    assert extract(bytes(message)).warnings == ("The attachment notes.txt was not read.",)


def test_an_html_body_is_read_without_its_quotes():
    message = composed()
    message.set_content(" ")
    quote = '<div class="gmail_quote"><blockquote type="cite">Is it \\(a\\)?</blockquote></div>'
    message.add_alternative(f"<p>It is $x^2$ &amp; \\(y\\).</p>{quote}", subtype="html")
    assert words(bytes(message)) == "It is $x^2$ & $y$."


def test_an_archive_has_a_heading_for_each_message():
    document = extract(mbox(eml("So $a=b$.", "One"), eml("So $c=d$.", "Two"), eml("So $e=f$.", "")))
    headings = [document.heading_over(formula) for formula in document.formulas]
    assert [document.source(each.start, each.end) for each in headings] == ["One", "Two", "(no subject)"]


def test_repeats_are_dropped():
    first = eml("So $a$.", headers="Message-ID: <1@list.test>\n")
    same_id = eml("Resent.", headers="message-id:\n <1@list.test>\n")
    same_words = eml("So\n$a$.", headers="Message-ID: <2@list.test>\n")
    other = eml("So $a$.", "Other")
    assert [message.data for message in split_mailbox(mbox(first, same_id, same_words, other))] == [first, other]


def test_a_message_has_the_same_id_in_any_archive():
    one, two = eml("So $a$."), eml("So $b$.", headers="Message-ID: <1@list.test>\n")
    ids = [message.id for message in split_mailbox(mbox(one, two))]
    assert ids[0] != ids[1]
    assert [message.id for message in split_mailbox(mbox(two, one).replace(b"\n", b"\r\n"))] == ids[::-1]


@pytest.mark.parametrize("escape", ["", ">"])
def test_a_sentence_that_starts_with_from_stays_in_its_message(escape):
    (message,) = split_mailbox(mbox(eml(f"So.\n\n{escape}From this, $x=1$.")))
    assert words(message.data) == "So. From this, $x=1$."
    assert not is_mailbox(message.data)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_archive_saved_on_windows_reads_the_same(encoding):
    archive = mbox(eml("L’énergie cinétique est donnée par $T$.", "One"), eml("So $b$.", "Two"))
    assert extract(("\n" + archive.decode()).replace("\n", "\r\n").encode(encoding)) == extract(archive)


def test_endless_nesting_is_an_error():
    with pytest.raises(ExtractionError, match="nested too deeply"):
        extract(b"From: a\nSubject: b\n" + b"Content-Type: message/rfc822\n\n" * 2000)


LINES = [
    *(
        b"",
        b"",
        b"$x$",
        b"$$",
        b"> q",
        b"-- ",
        b"--b",
        b"--b--",
        b"\xff\xe9",
        b"<p>\\(a\\)",
        b"From a 10:00",
        b"Message-ID: <",
    ),
    *(b"Subject: =?x?q?=ff?= \xe9", b"Subject: =?utf-8?b?\xff?=", b"Content-Transfer-Encoding: base64"),
    *(b"Content-Type: multipart/alternative; boundary=b", b"Content-Type: text/html; charset=\xe9"),
    *(b"Content-Type: text/plain; charset=hex", b"Content-Disposition: attachment; filename*=x''%ff\xe9"),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(lines=st.lists(st.sampled_from(LINES), max_size=14))
def test_any_damage_gives_a_sound_document(lines):
    document = extract(mbox(eml("So $a$."), b"From: a\n" + b"\n".join(lines)))
    marks = [offset for offset, character in enumerate(document.text) if character == FORMULA_MARK]
    assert marks == [formula.offset for formula in document.formulas]
    assert document.formulas[0].tex == "a"


@pytest.mark.parametrize(
    "above", [b"\n \n", b"\xef\xbb\xbf", b"\xef\xbb\xbf\r\n", b"junk\n", b"Archive: 2026\r\n\r\nFrom the list\r\n\r\n"]
)
def test_what_stands_above_the_first_message_makes_no_difference(above):
    archive = mbox(eml("$x$", "One"), eml("$y$", "Two"))
    assert is_mailbox(above + archive)
    assert extract(above + archive) == extract(archive)


def test_archives_that_were_joined_keep_their_messages_apart():
    joined = b"".join(b"\xef\xbb\xbf" + mbox(eml(body)) for body in ("$x$", "$y$"))
    assert len(list(split_mailbox(joined))) == 2


def test_an_archive_that_starts_within_a_message_is_refused_rather_than_cut():
    with pytest.raises(ExtractionError, match="Remove what stands above “From a@list"):
        extract(b"and so $z = 1$.\n\n" + mbox(eml("$x$")), name="cut.mbox")


def test_a_message_or_a_note_that_quotes_an_archive_is_no_archive():
    assert not is_mailbox(eml(mbox(eml("$x$")).decode()))
    assert not is_mailbox(b"# Mail\n```\n" + mbox(eml("$x$")))
