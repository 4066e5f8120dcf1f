from django.contrib.auth.models import User
from playwright.sync_api import expect

from search.collections import store
from search.collections.models import Collection


def test_an_admin_picks_examples_tunes_the_collection_and_searches_it(
    transactional_db, shelf, staff, page, live_server, monkeypatch
):
    monkeypatch.setattr("search.searches.evidence.MOST_DOCUMENTS", 32)  # the whole shelf matches equally well
    page.goto(f"{live_server.url}/library/?find=/algebra-")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("an apt password")
    page.get_by_role("button", name="Sign in").click()
    for number in range(4):
        page.get_by_label(f"Example: algebra-{number}").check()
    page.get_by_label("Name of the collection").fill("<b>Algebra</b> & co")
    page.get_by_role("button", name="Collect", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Algebra</b> & co")
    expect(page.get_by_text("8 documents like 4 examples")).to_be_visible()

    page.get_by_label("Make it an example").first.check()
    page.get_by_role("button", name="Learn again, with those ticked").click()
    expect(page.get_by_text("8 documents like 5 examples")).to_be_visible()

    page.get_by_text("Feature words").click()
    page.get_by_role("textbox", name="Feature words").fill("ring 2\n/(/")
    page.get_by_role("button", name="Save the words").click()
    expect(page.get_by_role("alert")).to_contain_text("Line 2")
    expect(page.get_by_role("textbox", name="Feature words")).to_have_value("ring 2\n/(/")

    page.get_by_label("Keep probabilities from").fill("1")
    page.get_by_role("button", name="Set").click()
    expect(page.get_by_text("5 documents like 5 examples")).to_be_visible()

    page.get_by_placeholder("Search this collection").fill("entropy")
    page.keyboard.press("Enter")
    expect(page.locator(".results > .result")).to_have_count(1)
    page.get_by_role("link", name="Any collection").click()
    expect(page.locator(".results > .result")).to_have_count(4)


def test_ticks_outlast_next_and_correct_until_they_are_learned_from(
    transactional_db, shelf, staff_client, page, live_server
):
    page.context.add_cookies([{"name": "sessionid", "value": staff_client.session.session_key, "url": live_server.url}])
    page.goto(f"{live_server.url}/library/")
    boxes = page.get_by_label("Example: ")
    boxes.nth(0).check()
    boxes.nth(1).check()
    page.locator(".filed summary").first.click()
    with page.expect_navigation():
        page.get_by_role("button", name="Correct").click()
    expect(boxes.nth(0)).to_be_checked()
    with page.expect_navigation():
        page.get_by_role("link", name="Next").click()
    boxes.nth(0).check()
    expect(page.get_by_text("3 ticked on all pages")).to_be_visible()
    page.get_by_label("Name of the collection").fill("Three")
    with page.expect_navigation():
        page.get_by_role("button", name="Collect", exact=True).click()
    expect(page.get_by_text("like 3 examples")).to_be_visible()
    page.goto(f"{live_server.url}/library/")
    expect(boxes.nth(0)).not_to_be_checked()


def test_visitors_browse_without_seeing_paths_and_change_nothing(algebra, client, tmp_path):
    assert "8 documents" in client.get("/collections/").text
    page = client.get(f"/collections/{algebra.pk}/").text
    assert "algebra-7" in page
    assert tmp_path.name not in page and "Feature words" not in page
    changes = [f"/collections/{algebra.pk}/{each}" for each in ("examples", "words", "threshold", "delete")]
    changes += ["/collections/collect", f"/library/{algebra.examples.first().pk}/correct"]
    assert {client.post(address).url.partition("?")[0] for address in changes} == {"/sign-in"}
    client.force_login(User.objects.create_user("reader"))
    assert {client.post(address).status_code for address in changes} == {403}


def test_an_existing_name_gains_the_ticked_examples(algebra, shelf, staff_client):
    reply = staff_client.post("/collections/collect", {"name": "algebra"}, follow=True)
    assert "Tick at least one example." in reply.text
    staff_client.post("/collections/collect", {"name": " algebra", "examples": [shelf("more", "A coset."), "x"]})
    assert Collection.objects.get().examples.count() == 5


def test_a_cached_search_follows_the_collection(algebra, client, staff_client):
    def documents():
        return client.get("/api/search", {"q": "entropy", "collection": "algebra"}).json().get("documents")

    assert documents() == 8
    store.set_threshold(algebra, 1)
    assert documents() == 4
    store.edit_words(algebra, "entropy 1000")
    assert documents() == 24  # of 32: a search reads no more of the library
    assert client.get("/api/documents", {"collection": "Algebra"}).json()["count"] == 32
    staff_client.post(f"/collections/{algebra.pk}/delete")
    assert client.get("/api/search?q=entropy&collection=algebra").json()["error"] == "There is no collection “algebra”."
