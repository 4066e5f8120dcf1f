"""The `termula` command, run as a user runs it."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import requests
from hatchling.builders.wheel import WheelBuilder

from search.ingest.samples import FOLDER
from tests.small_web import KINETIC

ROOT = Path(__file__).parents[1]
PDF = min((FOLDER / "notes").glob("*.pdf"))


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    home = tmp_path_factory.mktemp("data") / "a new folder"
    return os.environ | {"TERMULA_HOME": str(home), "TERMULA_SOURCES": "library", "TERMULA_SAMPLES": "on"}


@pytest.fixture
def termula(environment, tmp_path):
    def run(*arguments, **settings):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        return subprocess.run(command, env=environment | settings, cwd=tmp_path, capture_output=True, text=True)

    return run


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_first_search_works_offline_from_the_samples_unless_they_are_off(termula):
    [found] = lines(termula("search", "正定値行列", "--json", "--top", "3"))
    assert [result["origin"] for result in found["results"]] == ["sample"] * 3
    assert lines(termula("search", "正定値行列", "--json", TERMULA_SAMPLES="off"))[0]["results"] == []
    assert " 1. " in termula("search", "kinetic", "energy").stdout


def test_a_misspelt_term_gets_a_suggestion(termula):
    assert "understood as: kinetic energy" in termula("search", "kinetik", "energy").stdout.lower()


def test_a_terms_file_saved_on_windows_gives_a_line_a_term(termula, tmp_path):
    (tmp_path / "terms.txt").write_bytes("Kinetic energy\r\n\r\n???\r\n運動エネルギー\r\n".encode("utf-16"))
    done = termula("search", "--terms-file", "terms.txt", "--json")
    assert [(line["query"], bool(line["results"])) for line in lines(done)] == [
        ("Kinetic energy", True),
        ("???", False),
        ("運動エネルギー", True),
    ]
    assert done.returncode == 0


def test_extract_reports_each_file_and_fails_only_if_all_do(termula, tmp_path):
    (tmp_path / "a.html").write_text(KINETIC)
    (tmp_path / "empty.pdf").touch()
    (tmp_path / "words.pdf").write_text("not a PDF")
    done = termula("extract", "--json", "empty.pdf", "./a.html", "words.pdf", "missing.md")
    assert [(line["source"], "error" in line) for line in lines(done)] == [
        ("empty.pdf", True),
        ("./a.html", False),
        ("words.pdf", True),
        ("missing.md", True),
    ]
    assert lines(done)[1]["formulas"][0]["before"].endswith("The kinetic energy of a body is")
    assert (done.returncode, termula("extract", "empty.pdf").returncode) == (0, 1)


def test_extract_draws_overlays(termula, tmp_path):
    assert "Marked pages are in" in termula("extract", "--overlay", PDF).stdout
    assert (tmp_path / "overlays" / PDF.stem / "page-0001.png").read_bytes().startswith(b"\x89PNG")


def test_a_bad_setting_is_one_plain_line(termula):
    done = termula("search", "x", TERMULA_SOURCES="bing")
    assert done.returncode == 1 and done.stderr.startswith("termula: TERMULA_SOURCES names 'bing'")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_wheel_serves_from_outside_the_checkout_and_stops_on_a_signal(environment, tmp_path, stop):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
        assert {name.split("/")[0] for name in archive.namelist() if "dist-info" not in name} == {
            "extraction",
            "search",
        }
    program = "import os, search.cli as cli; assert cli.__file__.startswith(os.getcwd()); cli.main()"
    command = [sys.executable, "-c", program, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            assert "<svg" in requests.get(address, {"q": "kinetic energy"}).text
            assert requests.get(f"{address}static/site.css").ok
            assert "Nothing is here" in requests.get(f"{address}nowhere").text
            server.send_signal(stop)
            assert server.wait(20) == 0
        finally:
            server.kill()
