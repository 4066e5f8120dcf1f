import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from search.evaluation.jobs import evaluation_job
from search.evaluation.runs import Plan, plan_run
from tests.labelling import label
from tests.small_web import html
from tests.web.catalogues import english_in

pytestmark = pytest.mark.django_db
JAPANESE = {"Accept-Language": "ja-JP,ja;q=0.9,en;q=0.8"}
TEX = r"K = \frac{1}{2} m v^2"
NOTE = html(rf"<h2>運動エネルギー</h2><p>運動エネルギーは \[{TEX}\] ここで \(m\) は質量である。</p>", "力学")


def page_in_japanese(client, path, data=None):
    reply = (client.get if data is None else client.post)(path, data, headers=JAPANESE, follow=True)
    page = LexborHTMLParser(reply.text)
    assert page.css_first("html").attributes["lang"] == "ja"
    return page


def english_on(client, *paths):
    return {path: words for path in paths if (words := english_in(page_in_japanese(client, path)))}


def test_a_visitors_pages_hold_no_english(client, add_page, configure):
    configure(handbook=True)
    document = add_page(NOTE)
    [entry, *_] = client.get("/api/search", {"q": "kinetic energy"}).json()["results"]
    client.post("/sheet/add", {"formula": f"key={entry['key']}"}, headers=JAPANESE)
    queries = [
        "運動エネルギー",
        "球の体積とは",
        "運動エネルギー&only=html",
        "運動エネルギー&ranker=paper",
        "ぬるぽ&only=pdf",
    ]
    queries += ["$K=mv^2/2$", "$x^$", "", "？", "球&top=0"]
    formula = f"/formulas/{entry['key']}/"
    paths = [formula, f"{formula}code", *(f"{formula}calculate?{values}" for values in ("m=2", "m=あ&v=1", "m=2&v=3"))]
    paths += ["/", f"/documents/{document.pk}/", "/sheet/", "/sign-in", "/collections/", "/nowhere", "/welcome/x"]
    assert english_on(client, *paths, *(f"/?q={query}" for query in queries)) == {}


def test_the_staffs_pages_hold_no_english(staff_client, staff, add_page):
    staff.username = "山田"
    staff.save()
    add_page(NOTE)
    paths = ["/?q=運動エネルギー", "/labels/queue", "/labels/term?q=運動エネルギー", "/labels/", "/evaluation/"]
    assert english_on(staff_client, *paths, "/training/", "/crawls/", "/collections/") == {}
    label(("運動エネルギー", TEX, 2))
    run = plan_run(Plan(), name="", author="山田")
    evaluation_job.call_local(run.pk)
    assert "ランカーの比較" in page_in_japanese(staff_client, f"/evaluation/{run.pk}/").text()
    paths = [
        "/labels/",
        "/evaluation/",
        f"/evaluation/{run.pk}/",
        f"/evaluation/compare?earlier={run.pk}&later={run.pk}",
    ]
    assert english_on(staff_client, *paths) == {}
    other = add_page(html("<p>料理と味噌と醤油の話。</p>", "料理"), "other.html")
    collection = page_in_japanese(staff_client, "/collections/collect", {"name": "料理", "examples": other.pk})
    assert (collection.css_first("h1").text(), english_in(collection)) == ("料理", [])
    for path, data in (("/library/add", {}), ("/library/change", {}), ("/crawls/", {"start": "?"}), ("/labels/", {})):
        assert english_in(page_in_japanese(staff_client, path, data)) == []


def test_a_refusal_is_japanese_too(client, configure):
    configure(searches_per_minute=1)
    for _ in range(3):  # the minute may turn in between
        page = page_in_japanese(client, "/?q=球")
    assert (page.css_first("h1").text(), english_in(page)) == ("リクエストが多すぎます", [])


def test_a_cached_answer_follows_each_readers_language(client, configure):
    configure(handbook=True)
    for headers, name, meaning in [(JAPANESE, "運動エネルギー", "質量"), ({}, "Kinetic energy", "mass")] * 2:
        answer = LexborHTMLParser(client.get("/?q=kinetic energy", headers=headers).text).css_first(".result")
        assert answer.css_first("h2").text() == name and meaning in answer.css_first(".meanings").text()
        assert ("公式集" in answer.text()) == bool(headers)


def test_json_and_exports_are_english_unless_japanese_is_asked_for(client, add_page):
    add_page(NOTE)
    for headers in (JAPANESE, {}):
        [result] = client.get("/api/search?q=運動エネルギー", headers=headers).json()["results"]
        error = client.get("/api/search?q=$x^$", headers=headers).json()["error"]
        assert ("用語" in " ".join(result["reasons"])) == ("エラー" in error) == bool(headers)
        assert ("Found with" in client.get("/export.md?q=運動エネルギー", headers=headers).text) != bool(headers)


def test_the_switch_overrules_the_browser_and_returns_to_the_page(client):
    link = page_in_japanese(client, "/?q=%E7%90%83&only=pdf").css_first("nav a[hreflang=en]")
    reply = client.get(link.attributes["href"], headers=JAPANESE, follow=True)
    assert '<html lang="en">' in reply.text and reply.wsgi_request.GET.dict() == {"q": "球", "only": "pdf"}
    assert reply["Content-Language"] == "en" and {"Accept-Language", "Cookie"} <= set(reply["Vary"].split(", "))


def test_the_switch_works_on_a_private_site_and_leads_nowhere_else(client, configure):
    configure(private=True)
    assert client.get("/language/ja", {"next": "//example.org/"}).url == "/"
    assert "ログイン" in client.get("/sign-in").text
    assert client.get("/language/fr").status_code == 404


def test_a_query_stays_text_in_a_translated_sentence(client):
    query = '<b id="x">%(query)s {0}'
    page = page_in_japanese(client, f"/?q={query.replace('%', '%25')}")
    assert f"「{query}」" in page.css_first(".nothing h2").text() and not page.css("#x")


def test_an_input_methods_keys_do_nothing_else(transactional_db, add_page, staff_client, live_server, page):
    add_page(NOTE)
    page.context.add_cookies([{"name": "sessionid", "value": staff_client.session.session_key, "url": live_server.url}])
    page.goto(f"{live_server.url}/language/ja?next=/?q=運動エネルギー")
    browser = page.context.new_cdp_session(page)
    count_forms = "sent = 0; addEventListener('submit', (event) => { sent++; event.preventDefault() })"
    page.evaluate(count_forms)

    def press_for_the_input_method(key, text=""):
        browser.send(
            "Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "text": text, "windowsVirtualKeyCode": 229}
        )

    page.locator(".result > .formula").focus()
    press_for_the_input_method("w")
    page.keyboard.press("e")
    press_for_the_input_method("Escape")
    expect(page.get_by_role("textbox", name="修正後の TeX")).to_be_focused()

    box = page.get_by_role("combobox")
    box.fill("運動")
    expect(page.locator(".box [aria-live]")).to_contain_text("候補")
    press_for_the_input_method("ArrowDown")
    press_for_the_input_method("Enter", "\r")  # as Safari sends it, once the composition has ended
    browser.send("Input.imeSetComposition", {"text": "え", "selectionStart": 1, "selectionEnd": 1})
    page.keyboard.press("ArrowDown")
    browser.send("Input.insertText", {"text": "エ"})
    expect(box).to_have_value("運動エ")
    assert page.evaluate("sent") == 0
    page.keyboard.press("Enter")
    assert page.evaluate("sent") == 1

    page.goto(live_server.url + page.locator("a.open").get_attribute("href"))
    page.evaluate(count_forms)
    page.locator("#calculator summary").click()
    page.evaluate("document.querySelector('#calculator form').noValidate = true")
    page.locator("#value-1").fill("２")
    press_for_the_input_method("Enter", "\r")
    assert page.evaluate("sent") == 0
    page.keyboard.press("Enter")
    assert page.evaluate("sent") == 1
