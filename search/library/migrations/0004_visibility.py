import socket
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.db import migrations, models

LOOKUPS_AT_ONCE = 32


def is_on_open_web(host: str) -> bool:
    try:
        return all(ip_address(found[4][0]).is_global for found in socket.getaddrinfo(host, None))
    except (OSError, ValueError):
        return False


def publish_the_open_web(apps: Any, schema_editor: Any) -> None:
    """Where a page came from was not recorded, so its hosts are looked up. Any doubt leaves it private."""
    documents = apps.get_model("library", "Document").objects.using(schema_editor.connection.alias)
    documents.filter(origin="sample").update(is_public=True)
    pages = documents.filter(url__iregex="^https?://").values_list("pk", "url", "base_url")
    hosts_of = {pk: {urlsplit(address).hostname or "" for address in addresses} for pk, *addresses in pages}
    hosts = list(set().union(*hosts_of.values()))
    with ThreadPoolExecutor(LOOKUPS_AT_ONCE) as pool:
        open_hosts = {host for host, is_open in zip(hosts, pool.map(is_on_open_web, hosts), strict=True) if is_open}
    for pk, page_hosts in hosts_of.items():
        if page_hosts <= open_hosts:
            documents.filter(pk=pk).update(is_public=True)


class Migration(migrations.Migration):
    dependencies = [("library", "0003_formula_index")]

    operations = [
        migrations.AddField("document", "is_public", models.BooleanField(default=False)),
        migrations.AddField("document", "is_gone", models.BooleanField(default=False)),
        migrations.RunPython(publish_the_open_web, migrations.RunPython.noop),
    ]
