"""A data folder that any release wrote opens whole."""

import json
import tarfile
from pathlib import Path

import pytest
import requests

from tests.cluster import Cluster
from tests.stored.write_folder import PASSWORD

FOLDERS = sorted((Path(__file__).parent / "folders").glob("*.tar.xz"))


@pytest.fixture
def processes(tmp_path):
    with Cluster(tmp_path) as started:
        yield started


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: path.name)
def test_documents_labels_models_reports_and_accounts_are_all_there(folder, processes, tmp_path):
    with tarfile.open(folder) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Debian 12's Python has no filters
        archive.extractall(tmp_path / "stored")
    settings = {"TERMULA_HOME": str(tmp_path / "stored"), "DATABASE_URL": "", "REDIS_URL": ""}
    address, browser = processes.server(**settings).address, requests.Session()

    def get(path, **parameters):
        reply = browser.get(address + path, params=parameters, timeout=60)
        assert reply.status_code == 200
        return reply

    assert get("/api/documents").json()["documents"] == []
    get("/sign-in")
    form = {"username": "ada", "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    browser.post(f"{address}/sign-in", form, timeout=60)
    assert len(get("/api/documents").json()["documents"]) == 8
    labelled = get("/api/search", q="kinetic energy").json()
    assert (labelled["results"][0]["tex"], labelled["results"][0]["origin"]) == ("F = -k x", "web")
    assert labelled["hidden"] == 1

    first = get("/api/search", q="正定値行列").json()["results"][0]
    assert (first["label"]["grade"], first["page"]) == (2, 1)
    assert get(get(f"/api/formulas/{first['key']}").json()["sources"][0]["page_image"]).content.startswith(b"\x89PNG")
    assert get("/api/search", q="$y^T B y > 0$").json()["results"][0]["key"] == first["key"]
    assert get("/api/search", q="frequency", kind="blog").json()["documents"] == 1
    assert get("/api/search", q="ideal", collection="Rings").json()["documents"] == 3

    assert processes.run("train", "--list", **settings).stdout.split()[:3] == ["1", "in", "use"]

    assert len(get("/labels/export.jsonl").text.splitlines()) == 3
    assert "Rankers side by side" in get("/evaluation/1/").text
    assert "kinetic energy" in get("/admin/labels/change/", term_key="kinetic energy").text.partition("<tbody>")[2]
    run = json.loads(processes.run("evaluate", "--json", "--no-ablation", "--compare", "1", **settings).stdout)
    assert run["comparison"]["unpaired"] == 0
