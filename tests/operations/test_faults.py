"""A full disk, a database that is down or too new, and how the health route and the doctor tell of faults."""

import json
import os
import resource
import subprocess
import sys

import pytest
import requests
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from search.accounts.tokens import create_token
from search.library.models import Conversion
from search.searches.models import Search
from search.site.workers import job_workers
from tests.cluster import MANAGE, needs_postgresql, until
from tests.loopback import Response, closed_port_url
from tests.small_web import KINETIC, html


def long_note(tmp_path):
    path = tmp_path / "long.html"
    path.write_text(html("".join(f"<p>Sum {n} is \\[ s = {n} + x \\]</p>" for n in range(3000))))
    return path


@pytest.mark.skipif(connection.vendor != "sqlite", reason="needs SQLite")
def test_a_full_disk_is_named_on_pages_and_in_the_api(transactional_db, staff, staff_client, tmp_path, request):
    headers = {"Authorization": f"Bearer {create_token(staff)[1]}"}
    request.addfinalizer(connection.close)
    with connection.cursor() as cursor:  # SQLite meets this limit with the very error that a full disk gives
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
    staff_client.raise_request_exception = False
    note = long_note(tmp_path)
    page = staff_client.post("/library/add", {"files": note.open("rb")})
    api = staff_client.post("/api/documents", {"file": note.open("rb")}, headers=headers)
    assert page.status_code == api.status_code == 503
    assert "The disk is full" in page.text and api.json()["error"].startswith("The disk is full")
    assert not Conversion.objects.exists()


def test_a_command_that_cannot_write_says_so_in_a_line_and_loses_nothing(tmp_path):
    def termula(*arguments, most_bytes=resource.RLIM_INFINITY):
        return subprocess.run(
            [sys.executable, MANAGE, *arguments],
            env=os.environ | {"TERMULA_HOME": str(tmp_path / "home")},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
            capture_output=True,
            text=True,
        )

    (tmp_path / "short.html").write_text(KINETIC)
    assert termula("add", tmp_path / "short.html").returncode == 0
    refused = termula("add", long_note(tmp_path), most_bytes=100_000)
    [line] = refused.stderr.splitlines()
    assert refused.returncode == 1 and line.startswith("termula: ") and "full" in line
    assert "1 added, 1 unchanged" in termula("add", tmp_path / "short.html", long_note(tmp_path)).stdout


@needs_postgresql
def test_a_command_and_the_doctor_say_that_the_database_is_down(cluster):
    address = closed_port_url().replace("http://", "postgres://termula:hunter2@") + "/termula"
    refused = cluster.run("search", "x", DATABASE_URL=address)
    [line] = refused.stderr.splitlines()
    assert line.startswith("termula: The database cannot be reached") and "hunter2" not in line
    doctor = cluster.run("doctor", DATABASE_URL=address)
    assert doctor.returncode == 1 and doctor.stdout.startswith("failing  database")


@needs_postgresql
def test_a_server_says_that_the_database_is_down_and_carries_on_when_it_is_back(cluster):
    server, name = cluster.server(), connection.settings_dict["NAME"]
    with connection._nodb_cursor() as outside:
        outside.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        try:
            page, api, health = (
                requests.get(server.address + path) for path in ("/?q=x", "/api/search?q=x", "/health")
            )
        finally:
            outside.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert page.status_code == api.status_code == health.status_code == 503
    assert "database cannot be reached" in page.text and "database cannot be reached" in api.json()["error"]
    assert health.json()["checks"]["database"] == "failing"
    assert name not in page.text + api.text + health.text
    assert requests.get(f"{server.address}/api/search?q=x").ok
    assert "database cannot be reached" in cluster.log.read_text() and "Traceback" not in cluster.log.read_text()


def test_a_database_of_a_later_release_is_refused(cluster, request):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("library", "9999_later")
    request.addfinalizer(lambda: recorder.record_unapplied("library", "9999_later"))
    refused = cluster.run("search", "x")
    [line] = refused.stderr.splitlines()
    assert refused.returncode == 1 and "A later release" in line and "library.9999_later" in line


def test_health_names_the_part_and_tells_staff_why(client, staff_client, web):
    assert client.get("/health").status_code == 503
    assert "None is running" in staff_client.get("/health").json()["details"]["workers"]
    web.engine.routes["/search"] = Response(status=500)
    with job_workers():
        assert client.get("/health").json()["checks"]["sources"] == "ok"
        client.get("/api/search?q=variance")
        until(Search.objects.filter(state=Search.State.FINISHED).exists)
        terse = client.get("/health")
        assert "status 500" in staff_client.get("/health").json()["details"]["sources"]
    assert terse.status_code == 200 and terse.json().keys() == {"status", "checks"}
    assert (terse.json()["status"], terse.json()["checks"]["sources"]) == ("warning", "warning")


def test_the_doctor_asks_each_source(cluster, web):
    web.publish("/notes", KINETIC)
    cluster.ask(web)
    well = cluster.run("doctor", "--json")
    states = {line["part"]: line["state"] for line in map(json.loads, well.stdout.splitlines())}
    assert well.returncode == 0
    assert (states["database"], states["queue"], states["workers"], states["searxng"]) == ("ok", "ok", "warning", "ok")
    ill = cluster.run("doctor", TERMULA_SEARXNG_URL=closed_port_url(), TERMULA_PRIVAT="on")
    assert ill.returncode == 1 and "Failing: searxng." in ill.stderr and "mean TERMULA_PRIVATE?" in ill.stdout
