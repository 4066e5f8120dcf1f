"""Fill a loopback site with pages, and crawl it."""

import io
import json

from django.core.management import call_command

from search.ingest.samples import FOLDER
from search.library.models import Document
from tests.loopback import Response
from tests.small_web import html

PDF = (FOLDER / "notes/mechanics-handout.pdf").read_bytes()


def publish(site, path, *links, extra=""):
    anchors = "".join(f'<p><a href="{link}">An entry</a></p>' for link in links)
    site.routes[path] = Response(html(f"<p>On {path}: 5% of \\[ y = a x + b \\]</p>{anchors}{extra}", title=path))


def publish_listing(site, path, pages, extra=""):
    def listing(request):
        number = int(request.query.get("page", 1))
        entries = "".join(f'<li><a href="{entry}">An entry</a></li>' for entry in pages[number - 1])
        onward = f'<a href="?page={number + 1}">Next ›</a>' if number < len(pages) else ""
        return Response(html(f"{extra}<ul>{entries}</ul>{onward}"))

    site.routes[path] = listing


def run(site, path, *options):
    out = io.StringIO()
    call_command("crawl", site.url(path), "--json", *options, stdout=out, stderr=io.StringIO())
    lines = map(json.loads, out.getvalue().splitlines())
    return {line["source"].removeprefix(site.url()): line for line in lines}


def stored(site):
    return sorted(url.removeprefix(site.url()) for url in Document.objects.values_list("url", flat=True))
