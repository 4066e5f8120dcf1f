"""Who may see which documents. Whatever shows a document, or anything made of one, starts here."""

from enum import IntEnum

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from search.library.models import Document


class Audience(IntEnum):
    """A member is anyone signed in. Staff, their tokens and the command line also see the paths of files."""

    VISITOR = 0
    MEMBER = 1
    STAFF = 2


def audience_of(user: User | AnonymousUser) -> Audience:
    return Audience.STAFF if user.is_staff else Audience.MEMBER if user.is_active else Audience.VISITOR


def listed_documents(audience: Audience) -> QuerySet[Document]:
    """For lists of the library, where staff also see the files that are gone."""
    documents = Document.objects.all()
    if not settings.TERMULA.samples:
        documents = documents.exclude(origin=Document.Origin.SAMPLE)
    if audience < Audience.STAFF:
        documents = documents.exclude(is_gone=True)
    return documents.exclude(is_public=False) if audience == Audience.VISITOR else documents


def visible_documents(audience: Audience) -> QuerySet[Document]:
    return listed_documents(audience).exclude(is_gone=True)
