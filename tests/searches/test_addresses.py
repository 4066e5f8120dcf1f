import pytest
from django.urls import reverse, set_script_prefix

from search.formulas.readings import Candidate
from search.library.addresses import document_address, formula_address, image_address
from search.views.documents import PICTURES
from tests.documents import hits


@pytest.fixture(params=["/", "/a folder/"])
def _prefix(request):
    set_script_prefix(request.param)
    yield
    set_script_prefix("/")


@pytest.mark.usefixtures("_prefix")
def test_a_results_addresses_are_those_of_the_routes():
    candidate = Candidate(hits("So $x$ gives $$F = ma$$")[0], 1)
    place, key = (candidate.hit.document_id, 1), candidate.key
    assert document_address(7) == reverse("document", args=[7])
    assert formula_address(key) == reverse("formula", args=[key])
    for picture in PICTURES:
        assert image_address(picture, candidate) == reverse(f"{picture}-image", args=place, query={"key": key})
