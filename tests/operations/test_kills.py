"""Processes that are killed in the middle of their work, and many people at once."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
import requests
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Count
from django.utils import timezone

from search.accounts.tokens import create_token
from search.evaluation.models import Run
from search.evaluation.runs import Plan, plan_run
from search.labels.models import Change, Label
from search.library.models import Conversion, Document, Original
from search.runtime.model_store.models import Training
from search.searches.models import Search
from tests.cluster import needs_redis, until
from tests.loopback import Response
from tests.small_web import KINETIC, html

NOTES = 120


def note(number):
    return html(
        f"<p>The kinetic energy of body {number} is \\[ K = \\frac12 m v^2 + {number} \\]</p>", f"Note {number}"
    )


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    for number in range(NOTES):
        (folder / f"{number}.html").write_text(note(number))
    return str(folder)


@pytest.fixture
def gate(web, cluster):
    """Two hits, of which the second is held back until the gate is opened."""
    opened = threading.Event()
    web.publish("/quick", KINETIC)
    web.publish("/held", lambda _: opened.wait(120) and Response(note(7)))
    cluster.ask(web)
    yield opened
    opened.set()


def begin_search(server, web):
    assert requests.get(server.address, {"q": "kinetic energy"}).ok
    until(lambda: "/held" in web.site.paths and Document.objects.exists())


def signed():
    """Pages on loopback are private."""
    holder, _ = User.objects.get_or_create(username="holder", is_staff=True)
    return {"Authorization": f"Bearer {create_token(holder)[1]}"}


def titles_found(server, term="kinetic energy"):
    reply = requests.get(f"{server.address}/api/search", {"q": term}, headers=signed())
    assert reply.ok, reply.text
    return {result["title"] for result in reply.json()["results"]}


def assert_each_stored_once(count):
    assert Document.objects.count() == Original.objects.count() == Conversion.objects.count() == count
    formulas = Conversion.objects.filter(title__startswith="Note").annotate(count=Count("formulas"))
    assert set(formulas.values_list("count", flat=True)) == {1}


@pytest.mark.parametrize("victim", ["worker", "server"])
def test_a_search_whose_process_is_killed_is_begun_anew(cluster, web, gate, victim):
    server = cluster.server(*["--no-workers"] * (victim == "worker"))
    doomed = cluster.worker() if victim == "worker" else server
    begin_search(server, web)
    cluster.kill(doomed)
    gate.set()
    if victim == "worker":
        cluster.worker()
    else:
        server = cluster.server()
    assert titles_found(server) == {"Mechanics", "Note 7"}
    assert web.site.paths.count("/quick") == 1
    assert_each_stored_once(2)


def test_a_server_that_starts_leaves_another_ones_search_alone(cluster, web, gate):
    begin_search(cluster.server(), web)
    second = cluster.server()
    gate.set()
    until(lambda: Search.objects.get().state == Search.State.FINISHED)
    assert titles_found(second) == {"Mechanics", "Note 7"}
    assert Search.objects.count() == web.site.paths.count("/held") == 1


@needs_redis
def test_a_redis_that_is_down_is_named_and_is_found_again(cluster, web, gate):
    server = cluster.server("--no-workers")
    cluster.worker()
    begin_search(server, web)
    cluster.kill(cluster.redis)
    gate.set()
    refused = requests.get(f"{server.address}/api/search?q=energy")
    assert refused.status_code == 503 and "Redis is down" in refused.json()["error"]
    assert requests.get(f"{server.address}/api/search?q=energy&scope=library").ok
    assert requests.get(f"{server.address}/health").json()["checks"]["queue"] == "failing"
    cluster.start_redis()
    assert titles_found(server) == {"Mechanics", "Note 7"}
    assert "Mechanics" in titles_found(server, "energy")
    assert requests.get(f"{server.address}/health").json()["checks"]["queue"] == "ok"
    assert_each_stored_once(2)
    assert "Traceback" not in (log := cluster.log.read_text()) and len(log.splitlines()) < 20


def test_an_import_that_is_killed_is_finished_by_running_it_again(cluster, notes):
    adding = cluster.start("add", notes)
    until(lambda: Document.objects.count() >= 5)
    cluster.kill(adding)
    assert Document.objects.count() == Conversion.objects.count()
    if "REDIS_URL" in cluster.settings:
        cluster.kill(cluster.redis)
    rivals = [cluster.start("add", notes) for _ in range(2)]
    assert [rival.communicate() and rival.returncode for rival in rivals] == [0, 0]
    assert_each_stored_once(NOTES)


def test_an_upload_whose_server_is_killed_is_finished_by_sending_it_again(cluster, staff):
    files = [("file", (f"{number}.html", note(number))) for number in range(100)]
    headers = {"Authorization": f"Bearer {create_token(staff)[1]}"}

    def upload(server):
        return requests.post(f"{server.address}/api/documents", files=files, headers=headers)

    doomed = cluster.server()
    with ThreadPoolExecutor() as person:
        person.submit(upload, doomed)
        until(Document.objects.exists)
        cluster.kill(doomed)
    assert {each["status"] for each in upload(cluster.server()).json()["outcomes"]} <= {"added", "unchanged"}
    assert_each_stored_once(len(files))


def test_labels_imported_by_a_killed_process_and_then_by_two_at_once_are_stored_once(cluster, tmp_path):
    file = tmp_path / "labels.csv"
    file.write_text("term,tex,grade\n" + "".join(f"term {n},x = {n},2\n" for n in range(1500)))
    killed = cluster.start("labels", "import", file)
    until(lambda: is_being_written() or killed.poll() is not None)
    cluster.kill(killed)
    assert Label.objects.count() == Change.objects.count() in (0, 1500)
    rivals = [cluster.start("labels", "import", file) for _ in range(2)]
    assert [rival.communicate() and rival.returncode for rival in rivals] == [0, 0]
    assert Label.objects.count() == Change.objects.count() == 1500


def is_being_written():
    """Whether another process is in a transaction that writes."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND backend_xid NOTNULL")
            return cursor.fetchone()
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as probe:
        try:
            probe.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def test_a_job_that_the_queue_lost_is_run_and_one_whose_worker_is_killed_fails_visibly(cluster, staff_client):
    long_ago = timezone.now() - timedelta(minutes=1)
    run, training = plan_run(Plan()), Training.objects.create(created_at=long_ago)
    Run.objects.update(created_at=long_ago)
    worker = cluster.worker()
    until(lambda: Run.objects.get().state == Run.State.FAILED and not Training.objects.get().is_waiting)
    assert "no labels yet" in staff_client.get(f"/evaluation/{run.pk}/").text
    assert "interrupted" not in staff_client.get("/training/").text
    cluster.kill(worker)
    assert "It was interrupted." in staff_client.get("/training/").text
    training.refresh_from_db()
    assert not training.is_active


def test_twenty_people_who_search_during_an_import_get_no_error(cluster, web, notes):
    for number in range(NOTES, NOTES + 6):
        web.publish(f"/{number}", note(number), delay=0.1)
    cluster.ask(web)
    server = cluster.server(TERMULA_SOURCES="library,searxng")
    adding = cluster.start("add", notes)
    until(Document.objects.exists)

    headers = signed()

    def visit(person):
        query = {"q": f"body {NOTES + person % 6}" if person % 2 else "kinetic energy"}
        page, api = (requests.get(server.address + path, query, headers=headers) for path in ("/", "/api/search"))
        return page.status_code, api.status_code, bool(api.json()["results"]), *api.json()["warnings"]

    with ThreadPoolExecutor(20) as people:
        assert set(people.map(visit, range(20))) == {(200, 200, True)}
    assert adding.communicate() and adding.returncode == 0
    assert Search.objects.count() == 4
    assert len([request for request in web.engine.requests if request.query.get("pageno", "1") == "1"]) == 4
    assert_each_stored_once(NOTES + 6)
    assert "Traceback" not in cluster.log.read_text() and "locked" not in cluster.log.read_text()
