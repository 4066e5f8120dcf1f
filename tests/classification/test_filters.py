import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from search.classification.models import Verdict

PHYSICS = (
    "# Thermodynamics\n\nHeat flows in a gas at a temperature and pressure; energy, work and particles are physics. "
    "The entropy is\n\n$$S = k_B \\ln W$$"
)
STATISTICS = (
    "# Random variables\n\nA probability distribution has an expectation, a mean and a variance in statistics. "
    "The entropy is\n\n$$H = -\\sum_i p_i \\log p_i$$"
)


@pytest.fixture
def physics(add_page):
    add_page(STATISTICS, "statistics.md")
    return add_page(PHYSICS, "physics.md")


def found(client, **parameters):
    return [result["tex"][0] for result in client.get("/api/search", {"q": "entropy", **parameters}).json()["results"]]


def subject_links(page):
    links = LexborHTMLParser(page.text).css('[aria-labelledby="facet-subject"] a')
    return {link.text(): link.attributes["href"] for link in links}


def test_entropy_splits_into_physics_and_statistics_though_nothing_was_classified(physics, client):
    Verdict.objects.all().delete()
    assert found(client, subject="physics") == ["S"]
    assert found(client, subject="Probability and Statistics") == ["H"]
    links = subject_links(client.get("/", {"q": "entropy", "ranker": "paper"}))
    assert list(links) == ["Physics", "Probability and statistics"]
    narrowed = client.get(links["Physics"])
    assert [result["tex"][0] for result in narrowed.context["results"]] == ["S"]
    assert subject_links(narrowed)["Any subject"] == "/?q=entropy&ranker=paper"


def test_a_correction_reaches_a_cached_search_and_can_be_taken_back(physics, client, staff_client):
    def correct(**fields):
        return staff_client.post(f"/library/{physics.pk}/correct", fields, follow=True).text

    assert (found(client, subject="physics"), found(client, kind="slides")) == (["S"], [])
    assert "No subject · Slides" in correct(subject="none", kind="slides")
    assert (found(client, subject="physics"), found(client, kind="slides")) == ([], ["S"])
    [listed] = client.get("/api/documents?kind=slides").json()["documents"]
    assert (listed["id"], listed["subject"], listed["kind"]) == (physics.pk, None, "slides")
    assert "from the lists" in correct(subject="cookery")
    correct(subject="", kind="")
    assert found(client, subject="physics") == ["S"]


def test_a_formula_query_is_filtered_and_follows_a_correction(physics, client, staff_client):
    assert found(client, q=r"$S = k_B \ln W$", subject="physics") == ["S"]
    staff_client.post(f"/library/{physics.pk}/correct", {"subject": "analysis"})
    assert found(client, q=r"$S = k_B \ln W$", subject="physics") == []


def test_the_command_line_filters_and_names_the_choices(physics):
    out = StringIO()
    call_command("search", "entropy", "--subject", "PHYSICS", "--json", stdout=out)
    assert [result["url"] for result in json.loads(out.getvalue())["results"]] == [physics.url]
    with pytest.raises(CommandError, match="“kind” must be one of textbook, "):
        call_command("search", "entropy", "--kind", "poem")


def test_filters_follow_an_answer_that_did_not_wait_for_them(transactional_db, physics, live_server, client, page):
    Verdict.objects.all().delete()
    assert subject_links(client.get("/", {"q": "entropy"})) == {}
    page.goto(f"{live_server.url}/?q=entropy")
    page.get_by_text("Filters", exact=True).click()
    page.get_by_role("link", name="Physics", exact=True).click()
    expect(page.locator("#count")).to_have_text("1 formula from 1 document")
