import io
import os
import re
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from search.accounts.models import Token
from search.collections import store
from search.formulas.keys import formula_key
from search.ingest.samples import FOLDER
from tests.small_web import KINETIC

pytestmark = pytest.mark.django_db


def token_command(*arguments):
    out = io.StringIO()
    call_command("token", *arguments, stdout=out, stderr=io.StringIO())
    return out.getvalue().strip()


@pytest.fixture
def holder(staff):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token_command('create')}"})


@pytest.fixture
def held(client):
    """Holds a reply to the schema, which must also name each of its fields, and returns its JSON."""
    description = client.get("/api/openapi.json").json()
    for name, shape in description["components"]["schemas"].items():
        shape["additionalProperties"] = name == "Error"

    def check(reply, status=200):
        assert reply.status_code == status, reply.text
        address, method = reply.request["PATH_INFO"], reply.request["REQUEST_METHOD"].lower()
        [path] = (path for path in description["paths"] if re.fullmatch(re.sub(r"\{\w+\}", r"\\w+", path), address))
        content = description["paths"][path][method]["responses"][str(status)]["content"]
        schema = content[reply["Content-Type"]]["schema"] | {"components": description["components"]}
        Draft202012Validator(schema).validate(reply.json())
        return reply.json()

    return check


def test_the_schema_is_valid_openapi(client):
    description = client.get("/api/", follow=True).json()
    validate(description)
    assert "/api/search" in description["paths"]


def test_replies_follow_the_schema_and_only_staff_see_paths(client, holder, staff_client, held, add_page, tmp_path):
    add_page((FOLDER / "notes/mechanics-handout.pdf").read_bytes(), "handout.pdf")
    document = add_page(KINETIC)
    formula = held(client.get(f"/api/documents/{document.pk}"))["formulas"][0]
    assert formula["tex"] == r"K = \frac{1}{2} m v^2"
    for address in (
        "/api/search?q=kinetic+energy",
        "/api/search?q=kinetic+energy&ranker=paper",
        r"/api/search?q=$E=\frac12 mu^2$",
        f"/api/formulas/{formula['key']}",
        "/api/documents",
        f"/api/documents/{document.pk}",
    ):
        assert tmp_path.name not in str(held(client.get(address)))
        assert document.url in str(held(holder.get(address)))
        assert document.url in staff_client.get(address).text
    assert [held(each.get("/api/documents", {"q": tmp_path.name}))["count"] for each in (client, holder)] == [0, 2]
    assert held(client.get("/api/documents?page_size=1&page=2"))["documents"][0]["format"] == "pdf"


def test_a_token_adds_and_removes_and_a_stored_search_follows(client, holder, held):
    def upload(content, status):
        return held(holder.post("/api/documents", {"file": SimpleUploadedFile("a.html", content)}), status)

    [added] = upload(KINETIC.encode(), 201)["outcomes"]
    assert upload(KINETIC.encode(), 200)["outcomes"][0]["status"] == "unchanged"
    assert upload(b"", 422)["error"] == "a.html: The file is empty."
    [key, *_] = (result["key"] for result in held(holder.get("/api/search?q=kinetic+energy"))["results"])
    held(holder.get(f"/api/formulas/{key}"))
    held(client.get(f"/api/formulas/{key}"), 404)
    assert holder.delete(f"/api/documents/{added['document']}").status_code == 204
    assert held(holder.get("/api/search?q=kinetic+energy"))["results"] == []
    held(holder.get(f"/api/formulas/{key}"), 404)
    held(holder.delete(f"/api/documents/{added['document']}"), 404)


def test_an_address_is_fetched_and_is_never_a_file_of_the_server(web, holder, held, tmp_path):
    (tmp_path / "a.html").write_text(KINETIC)
    url = web.publish("/energy", KINETIC)
    assert held(holder.post("/api/documents", {"url": url}, "application/json"), 201)["outcomes"][0]["url"] == url
    for local in (str(tmp_path / "a.html"), (tmp_path / "a.html").as_uri()):
        held(holder.post("/api/documents", {"url": local}, "application/json"), 422)
    for body in ("{", "[]", '{"url": 1}'):
        held(holder.post("/api/documents", body, "application/json"), 400)


def test_writing_needs_a_live_token_of_a_staff_member(client, staff_client, staff, held):
    secret = token_command("create", "ada", "--name", "backups")
    assert secret not in Token.objects.get().digest + token_command("list")
    holder = Client(headers={"Authorization": f"bearer {secret}"})
    held(holder.post("/api/documents"), 400)
    for sender in (client, staff_client):
        held(sender.post("/api/documents"), 401)
        held(sender.delete("/api/documents/1"), 401)
    type(staff).objects.update(is_staff=False)
    held(holder.post("/api/documents"), 401)
    type(staff).objects.update(is_staff=True)
    token_command("revoke", token_command("list").split()[0])
    held(holder.get("/api/documents"), 401)
    with pytest.raises(CommandError, match="one of the staff: ada"):
        token_command("create", "bo")


def test_collections_are_listed(client, held, add_page):
    add_page("A photon.", "light.txt")
    store.collect("Motion", [add_page(KINETIC).pk])
    assert [each["name"] for each in held(client.get("/api/collections"))["collections"]] == ["Motion"]


def test_errors_are_json(client, held):
    for address in (
        "search?q=x&subject=y",
        "documents?collection=%00",
        "search",
        "search?q=$\\frac{$",
        "documents?page=0",
        "documents?origin=x",
    ):
        held(client.get(f"/api/{address}"), 400)
    held(client.get(f"/api/documents/{10**30}"), 404)
    assert client.post("/api/nothing").json()["error"] and client.get("/api/documents/x").status_code == 404
    refused = client.put("/api/documents")
    assert (refused.status_code, refused["Allow"], list(refused.json())) == (405, "GET, POST, HEAD", ["error"])


def test_head_is_answered_and_an_empty_or_capitalised_parameter_is_understood(client, held, add_page):
    add_page(KINETIC)
    assert client.head("/api/documents").status_code == 200
    assert held(client.get("/api/documents?origin=+OWN&page=&page_size=%205"))["count"] == 1
    assert held(client.get("/api/search?q=kinetic+energy&ranker=Paper&only=&top="))["ranker"] == "paper"


def test_a_command_makes_links_without_loading_the_api(tmp_path):
    code = (
        "import sys, django; django.setup(); from django.urls import reverse; reverse('api-search');"
        "print({'pydantic', 'mpmath', 'pint', 'docx'} & set(sys.modules))"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "search.settings", "TERMULA_HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "set()\n"


def test_fields_make_the_results_compact(client, held, add_page):
    add_page(KINETIC)
    [first, *_] = client.get("/api/search?q=kinetic+energy&fields=tex,+title").json()["results"]
    assert first == {"tex": r"K = \frac{1}{2} m v^2", "title": "Mechanics"}
    assert "“titel”" in held(client.get("/api/search?q=kinetic+energy&fields=titel"), 400)["error"]


def test_a_handbook_formula_and_a_calculation_follow_the_schema(client, held, configure):
    configure(handbook=True)
    formula = held(client.get(f"/api/formulas/{formula_key('F = ma')}"))
    assert (formula["handbook"]["concept"], formula["sources"]) == ("newtons-second-law", [])
    answer = held(client.get("/api/calculate", {"formula": formula["key"], "m": "2000 g", "a": 3}))
    assert (answer["values"], answer["unit"]) == ([6], "N") and "model" in answer["notes"][-1]
