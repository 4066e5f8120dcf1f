from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from search.library.models import Document
from tests.small_web import KINETIC, html


def test_an_admin_uploads_and_removes_and_results_follow(live_server, page, staff, tmp_path):
    (tmp_path / "energy.html").write_text(KINETIC)
    (tmp_path / "empty.pdf").write_bytes(b"")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{live_server.url}/library/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("an apt password")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Files").set_input_files([tmp_path / "energy.html", tmp_path / "empty.pdf"])
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("main > .notice")).to_have_text(["1 added, 1 failed.", "empty.pdf: The file is empty."])
    expect(page.locator(".documents > li")).to_contain_text("3 formulas")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.goto(f"{live_server.url}/?q=kinetic+energy")
    expect(page.locator(".result").first).to_contain_text("Mechanics")
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Library").click()
    page.locator("summary", has_text="Remove").click()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_role("heading", name="0 documents")).to_be_visible()
    page.goto(f"{live_server.url}/?q=kinetic+energy")
    expect(page.locator(".result")).to_have_count(0)


def test_another_file_of_the_same_name_is_kept_beside_the_first(staff_client):
    def upload(content):
        return staff_client.post(
            "/library/add", {"files": SimpleUploadedFile("a#1 é.html", content.encode())}, follow=True
        )

    upload(KINETIC)
    second = upload(html("$$a=b+c$$", title="&lt;b&gt;Sums")).text
    assert "Both are kept" in second and "&lt;b&gt;Sums" in second
    assert "1 unchanged" in upload(KINETIC).text
    assert Document.objects.count() == 2
    assert [row["title"] for row in staff_client.get("/library/?find=mechanics+é").context["rows"]] == ["Mechanics"]
    assert staff_client.get("/library/?origin=web").context["rows"] == []


def test_removal_reaches_a_stored_web_search(web, workers, staff_client):
    web.publish("/energy", KINETIC)
    [result, *_] = staff_client.get("/api/search?q=kinetic+energy").json()["results"]
    staff_client.post(f"/library/{result['document']}/remove")
    assert staff_client.get("/api/search?q=kinetic+energy").json()["results"] == []


def test_a_visitor_is_sent_to_sign_in(client, add_page):
    document = add_page(KINETIC)
    replies = client.get("/library/"), client.post("/library/add"), client.post(f"/library/{document.pk}/remove")
    assert {reply.url.partition("?")[0] for reply in replies} == {"/sign-in"}
    assert Document.objects.exists()


def files(count, content=None):
    return [
        SimpleUploadedFile(f"{n}.md", f"Sum $x=y+{n}$".encode() if content is None else content) for n in range(count)
    ]


def test_an_upload_after_the_sign_in_expired_says_so(client, db):
    assert "Nothing that you sent was saved" in client.post("/library/add", {"files": files(1)}, follow=True).text


def test_every_failure_of_a_large_upload_is_named(staff_client):
    shown = staff_client.post("/library/add", {"files": files(120, b"")}, follow=True).text
    assert shown.count("The file is empty.") == 120 and "notice done" not in shown


def test_a_partly_read_upload_is_created_but_no_plain_success(staff_client):
    upload = SimpleUploadedFile("a.tex", rb"\input{one} $x=y+z$")
    shown = staff_client.post("/library/add", {"files": upload}, follow=True).text
    assert "1 partial." in shown and "a.tex was only partly read" in shown and "notice done" not in shown


def test_all_that_match_are_changed_on_every_page_but_not_what_came_later(staff_client):
    assert "notice done" in staff_client.post("/library/add", {"files": files(30)}, follow=True).text
    assert not Document.objects.filter(is_public=True).exists()
    choice = {"scope": "matching", "newest": staff_client.get("/library/").context["newest"]}
    staff_client.post("/library/add", {"files": files(1, b"Later $a=b$")})
    assert "Make 30 documents public?" in staff_client.post("/library/change", choice | {"action": "public"}).text
    assert not Document.objects.filter(is_public=True).exists()
    staff_client.post("/library/change", choice | {"action": "public", "confirmed": ""})
    assert Document.objects.filter(is_public=True).count() == 30
    for query in ("state=pubic", "subject=none-such", "find=29.md"):
        staff_client.post(f"/library/change?{query}", choice | {"action": "remove", "confirmed": ""})
    assert Document.objects.count() == 30


def test_staff_publish_with_a_tick_and_change_the_selected(live_server, page, staff, tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.md").write_text(f"# Note {number}\n\n$$x=y+{number}$$")
    page.goto(f"{live_server.url}/library/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("an apt password")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Files").set_input_files(list(tmp_path.glob("*.md")))
    page.get_by_label("Let visitors see these").check()
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("Select Note 0").check()
    page.get_by_role("button", name="Make private").click()
    expect(page.locator(".documents > li", has_text="Private")).to_contain_text("Note 0")
    page.get_by_label("Select Note 1").check()
    page.get_by_role("button", name="Remove…").click()
    page.get_by_role("button", name="Remove 1 document").click()
    expect(page.get_by_role("heading", name="2 documents")).to_be_visible()
    assert dict(Document.objects.values_list("title", "is_public")) == {"Note 0": False, "Note 2": True}
