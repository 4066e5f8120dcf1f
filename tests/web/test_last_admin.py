import pytest

ADMIN = {"username": "ada", "is_active": "on", "is_staff": "on", "is_superuser": "on"}
JOINED = {"date_joined_0": "2024-01-01", "date_joined_1": "12:00"}
WAYS_OUT = [
    *(("{}/change/", {name: ADMIN[name] for name in ADMIN if name != off} | JOINED) for off in list(ADMIN)[1:]),
    ("{}/delete/", {"post": "yes"}),
    ("", {"action": "delete_selected", "post": "yes"}),
    ("{}/password/", {"usable_password": "false", "unset-password": "1"}),
]


@pytest.mark.parametrize("has_colleague", [False, True])
@pytest.mark.parametrize(("address", "form"), WAYS_OUT)
def test_an_admin_may_step_down_only_if_another_remains(
    staff, staff_client, django_user_model, address, form, has_colleague
):
    users = django_user_model.objects
    if has_colleague:
        users.create(username="bo", password=staff.password, is_staff=True, is_superuser=True)
    reply = staff_client.post(f"/admin/auth/user/{address.format(staff.pk)}", form | {"_selected_action": staff.pk})
    remains = users.filter(username="ada", password=staff.password, is_active=True, is_staff=True, is_superuser=True)
    assert remains.exists() == ("no admin who can sign in" in reply.text) == (not has_colleague)
