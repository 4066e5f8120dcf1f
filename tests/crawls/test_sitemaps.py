import gzip

import pytest

from extraction import ExtractionError
from search.crawls.sitemaps import MOST_SITEMAP_BYTES, read_sitemap
from tests.crawls.sites import publish, run, stored
from tests.loopback import Response

URL = "http://site.test/é?a=1&copy=2"
ESCAPED = URL.replace("&", "&amp;")
FORMS = [
    f"<urlset><url><loc>{URL.replace('&', '&#038;')}</loc></url></urlset>",
    f"<urlset><url><loc>{URL.replace('&', '&#x26;')}</loc></url></urlset>",
    f"\n<?xml version='1.0' encoding='UTF-8'?><urlset><url><loc>{URL}</loc></url></urlset>",
    f"<urlset><url><loc>\n<![CDATA[\n{URL}]]> </loc></url><!-- <url><loc>/old</loc></url> --></urlset>",
    f"<s:urlset xmlns:s='urn:s'><s:url><s:loc>{ESCAPED}</s:loc><i:image><i:loc>/i</i:loc></i:image></s:url></s:urlset>",
    f"<rss><channel><link>/</link><item><title>A&nbsp;B</title><link>{ESCAPED}</link></item></channel></rss>",
    f"<rss><channel><item><enclosure url='{ESCAPED}'/></item></channel></rss>",
    "<feed xml:base='/'><link href='/x'/><entry><link href='é?a=1&amp;copy=2'/>"
    "<link rel='edit' href='e'/></entry></feed>",
    f"# Our pages\r\n\r\n {URL}\r\n",
]


@pytest.mark.parametrize("text", FORMS)
def test_every_form_gives_the_same_address(text):
    for data in (text.encode(), text.encode("utf-8-sig"), text.encode("utf-16"), gzip.compress(text.encode())):
        sitemap = read_sitemap(data, "http://site.test/maps/1")
        assert (sitemap.urls, sitemap.problem) == (("http://site.test/%C3%A9?a=1&copy=2",), "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;">]><a>&y;</a>', "declares entities"),
        (b"<a>" * 1000, "nested"),
        (gzip.compress(b"<urlset/>")[:-9], "cannot be unpacked"),
    ],
    ids=["entities", "nesting", "cut"],
)
def test_a_sitemap_that_cannot_be_read_is_refused(data, cause):
    with pytest.raises(ExtractionError, match=cause):
        read_sitemap(data, "http://site.test/")


def test_a_sitemap_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(ExtractionError, match="50 MB"):
        read_sitemap(gzip.compress(b" " * 1024**2) * (MOST_SITEMAP_BYTES // 1024**2 + 1), "http://site.test/")


def test_a_broken_sitemap_is_named_and_gives_what_it_can(site):
    site.routes["/sitemap.xml"] = Response("<urlset><url><loc>/a</loc></url><url><loc>/b")
    for path in ("/", "/a"):
        publish(site, path)
    assert "fault in its XML" in run(site, "/")["/sitemap.xml"]["error"]
    assert stored(site) == ["/", "/a"]
