import pytest
from django.contrib.auth.models import User

from search.library.models import Document


def hide(name):
    Document.objects.filter(url__endswith=f"/{name}.md").update(is_public=False)


def test_a_private_member_is_neither_listed_nor_counted(algebra, client):
    hide("algebra-7")
    page = client.get(f"/collections/{algebra.pk}/").text
    assert "algebra-6" in page and "algebra-7" not in page and "7 documents like 4" in page
    assert "7 documents" in client.get("/collections/").text
    assert client.get("/api/collections").json()["collections"][0]["members"] == 7
    client.force_login(User.objects.create_user("reader"))
    assert "algebra-7" in client.get(f"/collections/{algebra.pk}/").text


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_collection_that_was_learned_from_a_private_example_is_not_there_for_visitors(algebra, client, is_removed):
    hide("algebra-0")
    if is_removed:
        algebra.examples.all().delete()
    assert client.get(f"/collections/{algebra.pk}/").status_code == 404
    assert client.get("/api/collections").json() == {"collections": []}
    assert "Algebra" not in client.get("/collections/").text
    client.force_login(User.objects.create_user("reader"))
    assert "Algebra" in client.get("/collections/").text


def test_a_private_collection_is_not_offered_as_a_filter(algebra, client):
    def offered():
        client.get("/api/search?q=entropy")
        return "collection=Algebra" in client.get("/?q=entropy").text

    assert offered()
    hide("algebra-0")
    assert not offered()


def test_a_file_that_is_gone_is_no_member(algebra, staff_client):
    Document.objects.filter(url__endswith="/algebra-7.md").update(is_gone=True)
    assert "algebra-7" not in staff_client.get(f"/collections/{algebra.pk}/").text
