"""There is no default password: whoever can read the server's output gets a link that works once."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from search.accounts.models import Invitation

_SIGN_IN = "sign in "  # so that an unused invitation never opens an account that was made another way


def has_admin() -> bool:
    return _admins().exists()


@transaction.atomic
def invite(*, to_sign_in: bool = False) -> str | None:
    """A token that replaces any earlier one. It creates the first admin or, if `to_sign_in`, signs that admin in."""
    Invitation.objects.all().delete()
    if has_admin() and not to_sign_in:
        return None
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=_digest(_SIGN_IN * has_admin() + token))
    return token


def redeem(token: str) -> User | None:
    was_there, _ = Invitation.objects.filter(digest=_digest(_SIGN_IN + token)).delete()
    return _admins().order_by("pk").first() if was_there else None


def is_invited(token: str) -> bool:
    return Invitation.objects.filter(digest=_digest(token)).exists() and not has_admin()


@transaction.atomic
def accept(token: str, user: User) -> bool:
    """Save the user as the first admin, unless someone else was quicker."""
    was_there, _ = Invitation.objects.filter(digest=_digest(token)).delete()
    if not was_there or has_admin():
        return False
    user.is_staff = user.is_superuser = True
    user.save()
    return True


def _admins() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_staff=True, is_active=True)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
