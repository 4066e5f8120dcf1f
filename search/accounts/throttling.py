"""Slowing down the guessing of passwords, on all servers together."""

import hashlib
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from search.accounts.models import SignInAttempt
from search.runtime.locks import lock

MEMORY = timedelta(minutes=15)
MOST_BY_VISITOR_AND_NAME, MOST_BY_VISITOR = 5, 30
MOST_BY_NAME = 100  # high, or one visitor could lock the admin out


def may_try(visitor: str, username: str) -> bool:
    """The attempt counts as failed until it succeeds, so that many sent at once gain nothing."""
    name = _digest(username)
    with transaction.atomic():
        lock("signing in")
        SignInAttempt.objects.filter(made_at__lt=timezone.now() - MEMORY).delete()
        by_visitor = SignInAttempt.objects.filter(visitor=visitor)
        if (
            by_visitor.filter(name=name).count() >= MOST_BY_VISITOR_AND_NAME
            or by_visitor.count() >= MOST_BY_VISITOR
            or SignInAttempt.objects.filter(name=name).count() >= MOST_BY_NAME
        ):
            return False
        SignInAttempt.objects.create(visitor=visitor, name=name)
    return True


def succeeded(visitor: str, username: str) -> None:
    SignInAttempt.objects.filter(visitor=visitor, name=_digest(username)).delete()


def _digest(username: str) -> str:
    return hashlib.sha256(username.casefold().encode(errors="replace")).hexdigest()
