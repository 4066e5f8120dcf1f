"""Tokens for the API. Only a hash is stored; a token is too random to be found from it."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from search.accounts.models import Token

_PREFIX = "termula_"  # so that a leaked token can be told for what it is
_USE_RECORDED_EVERY = timedelta(minutes=1)


def staff_members() -> QuerySet[User]:
    return User.objects.filter(is_staff=True, is_active=True).order_by("username")


def create_token(user: User, name: str = "") -> tuple[Token, str]:
    """The row, and the secret, which cannot be had again."""
    secret = _PREFIX + secrets.token_urlsafe(32)
    return Token.objects.create(user=user, name=name, digest=_digest(secret)), secret


def holder_of(secret: str) -> User | None:
    """A token stops working when its holder stops being staff."""
    token = Token.objects.filter(digest=_digest(secret), user__in=staff_members()).select_related("user").first()
    if token and (token.used_at is None or token.used_at < timezone.now() - _USE_RECORDED_EVERY):
        Token.objects.filter(pk=token.pk).update(used_at=timezone.now())
    return token.user if token else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
