from search.library.models import Document
from tests.labelling import NOTES, search


def test_a_file_that_is_gone_answers_nobody_yet_staff_still_see_it_listed(add_page, client, staff_client):
    add_page(NOTES)
    Document.objects.update(is_gone=True)
    assert search(client) == search(staff_client) == []
    assert "Mechanics" in staff_client.get("/library/").text
    Document.objects.update(is_gone=False)
    assert search(client, top=3)
