"""Accounts in Django's admin, where a site must keep one admin who can sign in."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from search.runtime.locks import lock

if TYPE_CHECKING:
    _Admin = UserAdmin[User]
    _Form = UserChangeForm[User]
    _PasswordForm = AdminPasswordChangeForm[User]
else:  # these classes take no type arguments at run time
    _Admin, _Form, _PasswordForm = UserAdmin, UserChangeForm, AdminPasswordChangeForm

_OF_AN_ADMIN = {"is_active": True, "is_staff": True, "is_superuser": True}
_LAST_ADMIN = "The site would be left with no admin who can sign in. Make another admin first."


def _are_the_last_admins(users: Iterable[User]) -> bool:
    with transaction.atomic():  # within the view's own, so the lock holds until the change is saved
        lock("admins")
        admins = {user.pk for user in User.objects.filter(**_OF_AN_ADMIN) if user.has_usable_password()}
    return bool(admins) and admins <= {user.pk for user in users}


class AccountForm(_Form):
    def clean(self) -> None:
        super().clean()
        if not all(map(self.cleaned_data.get, _OF_AN_ADMIN)) and _are_the_last_admins([self.instance]):
            raise ValidationError(_LAST_ADMIN)


class PasswordForm(_PasswordForm):
    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.get("usable_password") == "false" and _are_the_last_admins([self.user]):
            raise ValidationError({"usable_password": _LAST_ADMIN})
        return super().clean()


class AccountAdmin(_Admin):
    form = AccountForm
    change_password_form = PasswordForm

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        with transaction.atomic():  # as the other views are: accounts are deleted in bulk here
            return super().changelist_view(request, extra_context)

    def get_deleted_objects(self, users: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(users, request)
        return deleted, counts, permissions, [*protected, *[_LAST_ADMIN] * _are_the_last_admins(users)]


admin.site.unregister(User)
admin.site.register(User, AccountAdmin)
