"""The same answers on both databases, and the way from one to the other."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from search.accounts.tokens import holder_of
from search.evaluation.models import Run
from search.ingest.samples import FOLDER
from search.labels.models import Label
from search.library.conversions import original_bytes
from search.library.models import Document
from search.runtime.model_store.models import Training
from search.sources.hosts import HostSlots
from tests.cluster import needs_postgresql
from tests.small_web import KINETIC

pytestmark = needs_postgresql

QUERIES = sorted({json.loads(line)["term"] for line in (FOLDER / "labels.jsonl").read_text().splitlines()})
QUERIES += ["$E = mc^2$", "$a^2 + b^2 = c^2$", "matrix", "確率"]


@pytest.fixture
def on_sqlite(cluster, tmp_path):
    def run(*arguments, **settings):
        done = cluster.run(*arguments, DATABASE_URL="", REDIS_URL="", TERMULA_HOME=str(tmp_path / "folder"), **settings)
        assert done.returncode == 0, done.stderr
        return done

    return run


@pytest.fixture
def top_tens(tmp_path):
    (terms := tmp_path / "terms.txt").write_text("\n".join(QUERIES))

    def ask(run, *options):
        done = run("search", "--terms-file", terms, "--json", *options, TERMULA_SAMPLES="on")
        lines = [json.loads(line) for line in done.stdout.splitlines()]
        assert len(lines) == len(QUERIES) and all(line["results"] for line in lines), done.stderr
        return {line["query"]: [(each["tex"], each["url"]) for each in line["results"]] for line in lines}

    return ask


def test_both_databases_give_the_same_top_ten(cluster, on_sqlite, top_tens):
    for ranker in ("learned", "paper"):
        assert top_tens(cluster.run, "--ranker", ranker) == top_tens(on_sqlite, "--ranker", ranker)


def test_a_transfer_carries_everything_once(cluster, on_sqlite, top_tens, tmp_path):
    (note := tmp_path / "note.html").write_text(KINETIC)
    (labels := tmp_path / "labels.csv").write_text("term,tex,grade\nspring,F = -k x_0,2\n")
    on_sqlite("add", note)
    on_sqlite("labels", "import", labels)
    on_sqlite("createsuperuser", "--noinput", "--username", "ada", "--email", "", DJANGO_SUPERUSER_PASSWORD="a word")
    token = on_sqlite("token", "create").stdout.strip()
    on_sqlite("evaluate", "--no-ablation")  # of a term that trained no model, so no folds are made
    on_sqlite("shell", "-c", "Training.objects.create(state='finished', files={'z.txt': '1', 'a.txt': '2'})")
    before = top_tens(on_sqlite)

    assert "is not a data folder" in cluster.run("transfer", tmp_path).stderr
    copied = cluster.run("transfer", tmp_path / "folder")
    assert "1 training, 1 user" in copied.stdout, copied.stderr
    assert top_tens(cluster.run) == before
    assert original_bytes(Document.objects.get(url=note.as_uri()).original_id) == KINETIC.encode()
    assert Label.objects.get(is_sample=False).tex == "F = -k x_0" and Run.objects.get().summary["rankers"]
    assert list(Training.objects.get().files.items()) == [("z.txt", "1"), ("a.txt", "2")]
    assert holder_of(token).username == "ada"

    (other := tmp_path / "other.html").write_text(KINETIC.replace("spring", "coil"))
    assert "1 added" in cluster.run("add", other).stdout
    assert "Use an empty one" in cluster.run("transfer", tmp_path / "folder").stderr
    assert Document.objects.filter(url=other.as_uri()).exists()


def test_workers_together_keep_to_a_hosts_limit_and_hold_no_connection_meanwhile(transactional_db):
    under_way, peaks, counting = set(), [], threading.Lock()

    def download(number):
        with HostSlots().slot("site.test", time.monotonic() + 60):  # each as in a process of its own
            assert connection.connection is None
            with counting:
                under_way.add(number)
                peaks.append(len(under_way))
            time.sleep(0.5)
            under_way.remove(number)

    with ThreadPoolExecutor(12) as workers:
        list(workers.map(download, range(12)))
    assert len(peaks) == 12 and 1 < max(peaks) <= 4
