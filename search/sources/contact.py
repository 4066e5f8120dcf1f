"""How outside services can reach whoever runs this site."""

from search.runtime.database import briefly_connected
from search.sources.models import Contact


def current_contact(setting: str) -> str:
    """The setting wins over what first-run set-up stored."""
    if setting:
        return setting
    with briefly_connected():
        return Contact.objects.values_list("address", flat=True).first() or ""


def store_contact(address: str) -> None:
    Contact.objects.update_or_create(pk=1, defaults={"address": address})
