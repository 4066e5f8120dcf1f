import pytest
from django.contrib.auth.models import User

from search.accounts import first_admin
from search.accounts.models import Invitation

pytestmark = pytest.mark.django_db

FORM = {"username": "ada", "password1": "an apt password", "password2": "an apt password"}


def test_djangos_admin_uses_our_sign_in_page(client):
    assert client.get("/admin/", follow=True).redirect_chain[-1][0] == "/sign-in?next=%2Fadmin%2F"


def test_the_first_admin_link_works_once_and_is_not_stored(client):
    stale, token = first_admin.invite(), first_admin.invite()
    assert token not in Invitation.objects.get().digest
    assert client.post(f"/welcome/{stale}", FORM).status_code == 410
    assert "too common" in client.post(f"/welcome/{token}", FORM | dict.fromkeys(list(FORM)[1:], "password")).text
    assert "Welcome, ada" in client.post(f"/welcome/{token}", FORM, follow=True).text
    assert client.get("/admin/").status_code == 200
    assert first_admin.invite() is None

    User.objects.all().delete()
    assert client.post(f"/welcome/{token}", FORM).status_code == 410


def test_the_link_dies_when_an_admin_is_made_another_way(client):
    token = first_admin.invite()
    User.objects.create_superuser("bo")
    assert client.get(f"/welcome/{token}").status_code == 410


@pytest.mark.parametrize("elsewhere", ["https://elsewhere.test/", "//elsewhere.test/", "evaluation"])
def test_a_form_leads_back_to_this_site_only(staff_client, elsewhere):
    assert staff_client.post("/labels/mark", {"next": elsewhere}).url == "/labels/queue"
