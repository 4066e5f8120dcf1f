"""There is no default password: whoever can read the server's output gets a link that works once."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import transaction

from search.accounts.models import Invitation


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


@transaction.atomic
def invite() -> str | None:
    """A token that replaces any earlier one, or None if the site has an admin."""
    Invitation.objects.all().delete()
    if has_admin():
        return None
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=_digest(token))
    return token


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


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
