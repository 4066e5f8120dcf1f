"""A picture as a query, with real processes and the real check. A transcriber stands in for the model."""

from base64 import b64encode

import pytest
from django.core.cache import caches
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from playwright.sync_api import expect

from search.ingest import transcriptions
from search.library.models import Original
from search.views.screenshots import MOST_A_MINUTE
from tests.scans import KINETIC, Dies, Says, saved, screenshot

pytestmark = pytest.mark.django_db
NOTES = rf"<title>Mechanics</title><h2>Kinetic energy</h2><p>The <b>kinetic energy</b> is \[{KINETIC}\]"
PASTE = """(box, png) => {
  const clipboardData = new DataTransfer();
  const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt());
  clipboardData.items.add(new File([bytes], "image.png", {type: "image/png"}));
  box.dispatchEvent(new ClipboardEvent("paste", {clipboardData, cancelable: true}));
}"""


@pytest.fixture
def model(monkeypatch, configure):
    configure(sources=("library",), samples=False)
    return lambda transcriber: monkeypatch.setattr(transcriptions, "transcriber", lambda: transcriber)


def send(client, data=None):
    return client.post("/screenshot", {"picture": SimpleUploadedFile("a.png", data or saved(screenshot()))})


def test_without_the_model_there_is_no_control_and_the_route_says_how_to_get_it(client):
    assert "screenshot" not in client.get("/").text
    reply = send(client)
    assert reply.status_code == 404 and "termula ocr fetch" in reply.text


def test_a_pasted_picture_gets_its_tex_its_name_and_its_sources(page, live_server, add_page, model):
    add_page(NOTES)
    model(Says(KINETIC))
    page.goto(live_server.url)
    page.get_by_role("searchbox").or_(page.get_by_role("combobox")).evaluate(
        PASTE, b64encode(saved(screenshot())).decode()
    )
    expect(page.get_by_text("checked symbol by symbol")).to_be_visible()
    expect(page.locator(".snippet pre")).to_have_text(KINETIC)
    expect(page.get_by_text("The sources call it")).to_contain_text("inetic energy")
    expect(page.get_by_role("link", name="Mechanics")).to_be_visible()
    assert page.get_by_alt_text("The picture that you sent").evaluate("image => image.naturalWidth") > 100
    assert Original.objects.count() == 1

    model(Says(r"K=\frac{1}{2}mv^{3}"))
    with page.expect_file_chooser() as chooser:
        page.get_by_role("link", name="Picture").click()
    chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": saved(screenshot())})
    expect(page.get_by_text("Unsure: a model read it")).to_be_visible()
    assert page.locator(".snippet button").get_attribute("data-copy").startswith("% An uncertain reading")


def test_private_documents_and_markup_stay_out_of_the_page(client, add_page, model):
    add_page(NOTES, public=False)
    model(Says(KINETIC))
    assert "Mechanics" not in send(client).text
    model(Says(r"x=\text{<script>alert(1)</script>}"))
    assert "&lt;script&gt;" in (text := send(client).text) and "<script>alert" not in text


@pytest.mark.parametrize(
    ("data", "status", "message"),
    [
        (lambda: b"not a picture", 400, "no PNG or JPEG"),
        (lambda: bytes(10 * 1024**2 + 1), 413, "more than 10 MB"),
        (lambda: saved(Image.new("1", (5001, 5000))), 400, "more than 25,000,000 pixels"),
        (lambda: saved(Image.new("L", (90, 30), 255)), 200, "No formula could be read"),
    ],
)
def test_a_bad_picture_is_answered_with_its_cause(client, model, data, status, message):
    model(Says(KINETIC))
    reply = send(client, data())
    assert reply.status_code == status and message in reply.text


def test_a_visitor_may_send_a_few_a_minute(client, model):
    model(Says(KINETIC))
    replies = [send(client, b"x") for _ in range(MOST_A_MINUTE + 1)]
    assert [reply.status_code for reply in replies] == [400] * MOST_A_MINUTE + [429]
    assert int(replies[-1]["Retry-After"]) > 0


def test_one_is_read_at_a_time_and_a_failure_gives_up_its_turn(client, model):
    model(Dies())
    assert "The formula model failed" in send(client).text
    assert caches["counters"].add("screenshot", True)
    reply = send(client)
    assert reply.status_code == 503 and "Another picture is being read" in reply.text
