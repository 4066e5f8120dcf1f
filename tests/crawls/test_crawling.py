import gzip

import pytest
from django.core.management import CommandError, call_command

from search.classification.examples import list_rows, read_examples
from search.crawls.crawler import crawl
from search.crawls.frontier import Frontier, Plan
from search.crawls.links import page_links
from search.sources.models import PaceState
from tests.crawls.sites import PDF, publish, publish_listing, run, stored
from tests.loopback import LoopbackServer, Response


def test_paging_is_free_a_loop_ends_a_dead_link_is_named_and_robots_rules_hold(site):
    site.routes["/robots.txt"] = Response("User-agent: *\nDisallow: /private", content_type="text/plain")
    publish_listing(site, "/list", [["/a", "/dead"], ["/private", "/logo.png"], ["/b#top", "/c.pdf"]])
    publish(site, "/a", "/b", "/list", "/deep")
    publish(site, "/b", "/a?utm_source=b")
    publish(site, "/deep")
    site.routes["/c.pdf"] = Response(PDF, content_type="application/pdf")
    lines = run(site, "/list", "--depth", "1")
    assert stored(site) == ["/a", "/b", "/c.pdf", "/list", "/list?page=2", "/list?page=3"]
    assert "404" in lines["/dead"]["error"] and "robots.txt" in lines["/private"]["error"]
    assert lines["/c.pdf"]["formulas"] > 0
    assert not {"/private", "/logo.png", "/deep"} & set(site.paths)

    assert run(site, "/list", "--depth", "2")["/deep"]["status"] == "added"
    assert site.paths.count("/a") == site.paths.count("/b") == 1
    publish(site, "/b")
    again = run(site, "/list", "--depth", "2")
    assert (again["/a"]["status"], again["/b"]["status"]) == ("unchanged", "updated")


def test_sitemaps_are_found_through_robots_txt_and_packed_indexes(site):
    site.routes["/robots.txt"] = Response(f"Sitemap: {site.url('/index.xml')}", content_type="text/plain")
    site.routes["/index.xml"] = Response(f"<sitemapindex><sitemap><loc>{site.url('/one.xml.gz')}</loc></sitemap>")
    listed = f"<urlset><url><loc>\n {site.url('/orphan?a=1&amp;b=2')} </loc></url></urlset>"
    site.routes["/one.xml.gz"] = Response(gzip.compress(listed.encode()), content_type="application/gzip")
    publish(site, "/")
    publish(site, "/orphan")
    run(site, "/")
    assert stored(site) == ["/", "/orphan?a=1&b=2"]


def test_no_link_or_redirect_leaves_the_site_and_no_document_is_stored_twice(site):
    with LoopbackServer("127.0.0.2") as other:
        publish(site, "/", other.url("/x"), "/away", "/moved", "/index.html", "/quiet")
        site.routes |= {"/away": Response.redirect(other.url("/y")), "/moved": Response.redirect("/here")}
        site.routes["/index.html"] = site.routes["/"]
        publish(site, "/here", "/moved")
        publish(site, "/quiet", extra='<meta name="ROBOTS" content="noindex">')
        assert run(site, "/")["/away"]["status"] == "skipped"
        assert other.paths == []
    assert stored(site) == ["/", "/here"]


def test_a_crawl_resumes_after_its_limit_after_being_cut_off_and_after_a_rest(site):
    paths = [f"/{letter}" for letter in "abcdefghijkl"]
    publish(site, "/", *paths)
    for path in paths:
        publish(site, path)
    assert len(run(site, "/", "--limit", "2")) == 2
    frontier = Frontier(Plan(site.url("/")))
    assert frontier.open(restart=False)
    next(crawl(frontier))  # abandoned with documents in hand, as when it is killed

    last, site.routes["/l"] = site.routes["/l"], Response(status=429, headers={"Retry-After": "3600"})
    with pytest.raises(CommandError, match=r"too many requests.*resume"):
        run(site, "/")
    assert stored(site) == ["/", *paths[:-1]]
    site.routes["/l"] = last
    PaceState.objects.all().delete()
    assert list(run(site, "/")) == ["/l"]
    assert site.paths.count("/") == site.paths.count("/a") == 1


def test_a_shorter_way_to_a_page_brings_what_lies_beyond_it_within_reach(site):
    publish(site, "/", "/a")
    publish(site, "/a", "/b")
    publish(site, "/b", "/c")
    publish(site, "/c")
    site.routes["/sitemap.xml"] = Response(site.url("/b"), content_type="text/plain")
    run(site, "/", "--depth", "2")
    assert stored(site) == ["/", "/a", "/b", "/c"]


def test_a_listings_class_labels_its_entries_and_their_pdfs_for_the_classifier(site, tmp_path):
    menu = '<nav><a href="/physics">Physics</a><a href="/algebra">Algebra</a></nav><a href="/about">About</a>'
    publish_listing(site, "/physics", [["/p1"], ["/p2"]], menu)
    publish_listing(site, "/algebra", [["/a1"]], menu)
    publish(site, "/p2", "/a1", extra='<a href="/get?id=2">Full text (PDF)</a> <a rel="next" href="/a1">Next</a>')
    site.routes["/get"] = Response(PDF, content_type="application/pdf")
    for path in ("/p1", "/a1", "/about"):
        publish(site, path)
    run(site, "/physics", "--label", "physics")
    run(site, "/algebra", "--label", "algebra", "--export", str(tmp_path / "set.jsonl"))
    rows = list_rows(tmp_path / "set.jsonl", label="label")
    labels = {row.cells["url"].removeprefix(site.url()): row.cells["label"] for row in rows}
    assert labels == {"/p1": "physics", "/p2": "physics", "/get?id=2": "physics", "/a1": "algebra"}
    assert sorted(example.label for example in read_examples(rows)) == sorted(labels.values())


def test_a_start_that_cannot_be_read_is_an_error(site):
    with pytest.raises(CommandError, match="no document"):
        run(site, "/nothing")
    with pytest.raises(CommandError, match="not an address"):
        call_command("crawl", "notes.pdf")


@pytest.mark.parametrize(
    ("anchor", "is_paging"),
    [
        ('<a href="/list/page/2/">More notes</a>', True),
        ('<a href="/list?offset=20">21-40</a>', True),
        ('<a href="/list?p=2">2</a>', True),
        ('<a href="/other">次へ »</a>', True),
        ('<ul class="pagination"><li><a href="/x/b">B</a></li></ul>', True),
        ('<a href="/problems/2">2</a>', False),
        ('<a href="/list?id=2">Next-generation methods</a>', False),
        ('<a rel="next" href="/two.pdf">Next</a>', False),
    ],
)
def test_paging_is_told_from_entries(anchor, is_paging):
    [link] = page_links(anchor.encode(), "text/html", "http://site.test/list").links
    assert link.is_paging == is_paging
