"""A marker is planted in private documents, and every route is walked in search of it."""

import re
from urllib.parse import urlencode

import pytest
from django.test import Client
from django.urls import get_resolver

from search.accounts import first_admin
from search.accounts.tokens import create_token
from search.collections import store
from search.ingest.imports import add
from search.ingest.items import expand
from search.ingest.samples import FOLDER
from search.library.access import Audience
from search.library.documents import switch
from search.library.models import Conversion, Document, Formula
from search.searches.models import Search
from tests.operations.test_every_route import addresses
from tests.small_web import KINETIC, html

SECRET = html(
    r"<h1>Zanzibar constant</h1><h2>Kinetic energy</h2><p>The kinetic energy in Zanzibar is \[ K = \frac{1}{2} m v^2 \]"
    r" where \(m\) is the zanzibar mass. The kinetic energy is also \[ K = \frac{1}{2} m v^2 + 987654 \]</p>",
    title="Zanzibar plans",
)
MARKER = re.compile(rb"(?i)zanzibar|987654")
QUERIES = ["kinetic energy", "zanz", "zanzibra constant", "constant", r"$K = \frac12 m v^2$", r"$K = ?a + ?b$"]


def walk(client, documents, keys):
    """The reply to each route, for each id, key, query and format that could fill it."""
    fillings = {
        "key": keys,
        "document_id": documents,
        "index": (0, 2),
        "extension": ("md", "tex", "svg", "png"),
        "search_id": list(Search.objects.values_list("pk", flat=True)[:2]),
        "collection_id": [collection.pk] if (collection := store.find("Plans", Audience.STAFF)) else [],
    }
    replies = {}
    for route in set(addresses(get_resolver().url_patterns, fill=False)):
        filled = [route]
        for whole, name in re.findall(r"(<(?:\w+:)?(\w+)>)", route):
            filled = [each.replace(whole, str(value)) for each in filled for value in fillings.get(name, [1])]
        takes_a_query = re.search(r"^/$|search|export\.|hints|suggestions|/documents$", route)
        for address in filled:
            for query in ["", *QUERIES] if takes_a_query else [""]:
                full = f"{address}?{urlencode({'q': query})}" if query else address
                replies[full] = client.get(full)
    return replies


def leaks(replies):
    return {address for address, reply in replies.items() if MARKER.search(reply.getvalue())}


def test_no_route_shows_a_visitor_anything_of_a_private_document(client, member, add_page):
    add_page(KINETIC)
    secret = add_page(SECRET, "plans.html", public=False)
    pdf = add_page((FOLDER / "notes/mechanics-handout.pdf").read_bytes(), "zanzibar.pdf", public=False)
    Document.objects.filter(pk=pdf.pk).update(title="Zanzibar handout")
    store.collect("Plans", [secret.pk, pdf.pk])
    keys = set(Formula.objects.filter(conversion__original=secret.original_id).values_list("key", flat=True))
    signed_in = Client()
    signed_in.force_login(member)

    # The member goes first, and fills every cache.
    seen = walk(signed_in, [secret.pk, pdf.pk], keys)
    assert {"/suggestions?q=zanz", "/api/documents", f"/documents/{secret.pk}/"} <= leaks(seen)
    assert all("private" in seen[address]["Cache-Control"] for address in leaks(seen))

    replies = walk(client, [secret.pk, pdf.pk], keys)
    assert leaks(replies) == set()
    of_documents = [address for address in replies if re.search(r"documents/\d", address)]
    assert {replies[address].status_code for address in of_documents} == {404}
    assert sum(seen[address].status_code == 200 for address in of_documents) >= 10
    [best, *_] = replies["/api/search?q=kinetic+energy"].json()["results"]
    assert (best["document_count"], replies[f"/api/formulas/{best['key']}"].json()["document_count"]) == (1, 1)
    assert "private documents too" in replies["/?q=kinetic+energy"].text
    assert "private documents too" not in seen["/?q=kinetic+energy"].text


@pytest.mark.django_db
def test_an_added_file_is_private_and_a_token_opens_it_with_its_images(client, staff, tmp_path):
    (tmp_path / "plans.html").write_text(SECRET)
    list(add(expand([str(tmp_path)])))
    assert client.get("/api/search?q=kinetic+energy").json()["results"] == []
    holder = Client(headers={"Authorization": f"Bearer {create_token(staff)[1]}"})
    best = holder.get("/api/search?q=kinetic+energy").json()["results"][0]
    assert [who.get(best["png"]).status_code for who in (holder, client)] == [200, 404]


@pytest.mark.parametrize("address", ["/?q=kinetic+energy", "/api/search?q=$K=?a$", "/suggestions?q=zanz"])
def test_switching_a_document_takes_effect_at_once(client, add_page, address):
    secret, other = add_page(SECRET, "plans.html"), add_page(KINETIC, public=False)
    assert MARKER.search(client.get(address).content)
    Document.objects.filter(pk=secret.pk).update(is_public=False)
    Document.objects.filter(pk=other.pk).update(is_public=True)
    assert not MARKER.search(client.get(address).content)


def test_a_cached_answer_does_not_outlast_an_exchange_of_public_documents(client, add_page):
    ids = [add_page(html(rf"<p>\[E = m c^2 + {n}\]</p>"), f"{n}.html").pk for n in range(7)]
    for places in ((0, 4, 5), (1, 2, 6)):  # the same count, sum, and sum of squares
        public = {ids[place] for place in places}
        switch(Document.objects.all(), public=False)
        switch(Document.objects.filter(pk__in=public), public=True)
        results = client.get("/api/search", {"q": "$E = m c^2 + ?a$"}).json()["results"]
        assert {result["document"] for result in results} == public


def test_pages_of_a_private_network_are_for_those_who_sign_in(web, workers, client):
    web.publish("/zanzibar", SECRET)
    web.publish("/zanzibar-minutes", "Gone", status=404)
    assert client.get("/api/search?q=kinetic+energy").json()["results"]
    reply = Client().get("/api/search?q=kinetic+energy")
    assert not MARKER.search(reply.content)
    assert "Sign in" in reply.json()["warnings"][-1]


def test_a_search_opens_only_to_someone_who_knows_its_term(client, db):
    client.get("/?q=zanzibar")
    address = f"/searches/{Search.objects.get().pk}/"
    assert [client.get(address + query).status_code for query in ("", "?q=other", "?q=Zanzibar")] == [400, 404, 200]
    assert client.post(address + "refresh?q=other").status_code == 404


def test_only_staff_read_a_warning_that_names_a_path(client, staff_client, add_page):
    add_page(KINETIC)
    warnings = ["No text layer on page 2.", "Could not open /home/ada/a.png", r"Could not open C:\Users\ada\a.png"]
    Conversion.objects.update(warnings=warnings)
    shown = [who.get("/api/documents").json()["documents"][0]["warnings"] for who in (client, staff_client)]
    assert shown == [warnings[:1], warnings]


def test_the_owners_link_opens_private_documents_before_there_is_an_admin(client, add_page):
    add_page(SECRET, public=False)
    client.get("/welcome/guessed")
    assert not MARKER.search(client.get("/?q=kinetic+energy").content)
    client.get(f"/welcome/{first_admin.invite()}")
    assert MARKER.search(client.get("/?q=kinetic+energy").content)


def test_the_owners_link_signs_the_admin_in_once(client, staff):
    assert first_admin.invite() is None
    link = f"/welcome/{first_admin.invite(to_sign_in=True)}"
    assert client.get(link, follow=True).context["user"] == staff
    assert Client().get(link).status_code == 410


def test_an_unused_invitation_does_not_open_a_later_admins_account(client, db, django_user_model):
    link = f"/welcome/{first_admin.invite(to_sign_in=True)}"
    django_user_model.objects.create_superuser("ada")
    assert client.get(link).status_code == 410
