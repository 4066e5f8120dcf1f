import pytest
from django.urls import reverse

from search.accounts import first_admin
from search.runtime.config import Config, ConfigError
from search.sources.wikipedia import Wikipedia
from tests.loopback import Response

ADMIN = {"username": "ada", "password1": "an apt password", "password2": "an apt password"}


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("Ada (Maths) <ada@example.org>", "ada@example.org"),
        ("mailto:ada@example.org", "ada@example.org"),
        ("https://example.org/~ada, ada@example.org.", "https://example.org/~ada; ada@example.org"),
    ],
)
def test_a_contact_is_read_as_people_type_it(typed, sent):
    assert Config.from_environment({"TERMULA_CONTACT": typed}).contact == sent


@pytest.mark.parametrize("typed", ["me", "ada@", "www.example.org", "http://localhost", "@ada"])
def test_other_text_is_no_contact(typed):
    with pytest.raises(ConfigError, match="TERMULA_CONTACT must be an e-mail address"):
        Config.from_environment({"TERMULA_CONTACT": typed})


def test_set_up_stores_a_contact_that_is_used_at_once_and_the_setting_wins(ask, client, server):
    server.routes["*"] = Response.json({"query": {}})
    source, url = Wikipedia(address=server.url()), reverse("welcome", args=[first_admin.invite()])
    assert 'name="contact"' in client.get(url).text
    assert "Give an e-mail address" in client.post(url, ADMIN | {"contact": "me"}).text
    assert not first_admin.has_admin()
    assert client.post(url, ADMIN | {"contact": "ada@example.org"}).status_code == 302
    for number in range(11):  # more than a minute allows without a contact
        ask(source, f"term {number}")
    ask(Wikipedia("set@example.org", server.url()))
    stored, setting = (request.headers["User-Agent"] for request in server.requests[-2:])
    assert "(ada@example.org)" in stored
    assert "(set@example.org)" in setting
