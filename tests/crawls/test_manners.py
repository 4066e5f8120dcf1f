from ipaddress import ip_network
from itertools import pairwise

import pytest

from search.crawls.scope import Directives, is_in_folder, read_directives
from search.library.models import Document
from tests.crawls.sites import PDF, publish, run, stored
from tests.loopback import LoopbackServer, Response, certified


def test_a_crawl_over_https_follows_redirects_and_waits_as_it_is_asked(db, configure, tmp_path, monkeypatch):
    configure(allowed_networks=(ip_network("127.0.0.0/8"),))
    tls, bundle = certified(tmp_path, "127.0.0.1")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", bundle)
    with LoopbackServer(tls=tls) as site:
        site.routes["/robots.txt"] = Response("User-agent: *\nCrawl-delay: 0.4", content_type="text/plain")
        site.routes |= {"/": Response.redirect("/notes", 301), "/notes": Response.redirect(site.url("/notes/"), 308)}
        publish(site, "/notes/", "busy.pdf")
        replies = iter(
            [Response(status=429, headers={"Retry-After": "2"}), Response(PDF, content_type="application/pdf")]
        )
        site.routes["/notes/busy.pdf"] = lambda request: next(replies)
        run(site, "/")
    assert site.url().startswith("https:") and stored(site) == ["/notes/", "/notes/busy.pdf"]
    pages = [request for request in site.requests if request.path != "/robots.txt"]
    assert pages[-1].received_at - pages[0].received_at > 2 + 3 * 0.4
    assert min(later.received_at - first.received_at for first, later in pairwise(pages)) > 0.2
    refused, served = (request.received_at for request in pages if request.path.endswith(".pdf"))
    assert served - refused >= 2
    assert not Document.objects.filter(is_public=True).exists()  # loopback is not the open web


def test_pages_from_the_open_web_are_public(site, monkeypatch):
    monkeypatch.setattr("search.sources.client.is_public", lambda address: True)
    publish(site, "/")
    run(site, "/")
    assert Document.objects.get().is_public


def test_x_robots_tag_holds_for_pages_and_pdfs(site):
    publish(site, "/", "/hidden.pdf", "/hidden", "/end", "/others")
    site.routes["/hidden.pdf"] = Response(PDF, content_type="application/pdf", headers={"X-Robots-Tag": "noindex"})
    for path, tag in {"/hidden": "noindex", "/end": "nofollow", "/others": "otherbot: none"}.items():
        publish(site, path, f"{path}-next")
        publish(site, f"{path}-next")
        site.routes[path].headers["X-Robots-Tag"] = tag
    run(site, "/")
    assert stored(site) == ["/", "/end", "/hidden-next", "/others", "/others-next"]


@pytest.mark.parametrize(
    ("lines", "may_store", "may_follow"),
    [
        (["NONE"], False, False),
        (["noindex nofollow"], False, False),
        (["max-image-preview:none", "max-image-preview: none"], True, True),
        (["max-snippet: 20, noindex"], False, True),
        (["otherbot: noindex, nofollow", "nofollow"], True, False),
        (["otherbot: nofollow, Termula: noindex"], False, True),
        (["unavailable_after: Friday, 25 Jun 2100 15:00:00 GMT, nofollow"], True, False),
    ],
)
def test_directives_are_read_for_this_robot(lines, may_store, may_follow):
    assert read_directives(lines) == Directives(may_store, may_follow)


def test_no_link_redirect_or_sitemap_leads_out_of_the_folder(site):
    publish(site, "/notes/", "a", "../shop", "/notes-old/b", "away")
    site.routes["/notes/away"] = Response.redirect("/news")
    site.routes["/sitemap.xml"] = Response(f"{site.url('/notes/listed')}\n{site.url('/shop')}")
    for path in ("/notes/a", "/notes/listed", "/shop", "/notes-old/b", "/news"):
        publish(site, path)
    run(site, "/notes/", "--limit", "1")  # leaves addresses outside the folder waiting
    assert "out of the folder" in run(site, "/notes/", "--stay-in-folder")["/notes/away"]["error"]
    assert stored(site) == ["/notes/", "/notes/a", "/notes/listed"]
    assert not {"/shop", "/notes-old/b"} & set(site.paths)


@pytest.mark.parametrize("start", ["/~a.b/", "/~a.b", "/~a.b/index.html", "/~a.b/list.php?p=1"])
def test_a_folder_is_the_same_however_it_is_given(start):
    inside = [path for path in ("/", "/~a.b", "/~a.b/c/d", "/~a.bc") if is_in_folder(path, f"http://site.test{start}")]
    assert inside == ["/~a.b", "/~a.b/c/d"]
