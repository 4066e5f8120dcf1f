import io
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from functools import partial

import pytest
from PIL import Image

from extraction import ExtractionError
from search.ingest.crops import copy_picture
from search.runtime.processes import MEMORY_LIMIT_BYTES, WorkerPool, run_limited
from tests.cluster import until


@pytest.fixture(scope="module")
def pool():
    return WorkerPool(1, time_limit=3)


@pytest.mark.parametrize(
    ("function", "argument", "complaint"),
    [
        (time.sleep, 60, "more than 3 seconds"),
        (os._exit, 1, "crashed the reader"),
        (bytearray, MEMORY_LIMIT_BYTES, "more memory"),
        (int, "x", "ValueError"),
    ],
)
def test_a_job_that_goes_wrong_costs_only_itself(pool, function, argument, complaint):
    bad, good = pool.submit(function, argument), pool.submit(abs, -3)
    with pytest.raises(ExtractionError, match=complaint):
        bad.result()
    assert good.result() == 3


def test_a_function_can_be_named_to_the_pool(pool):
    assert pool.submit("math:gcd", 12, 18).result() == 6


def test_no_process_is_started_for_the_jobs_that_are_left_at_exit():
    program = """
import atexit, time

@atexit.register  # so it runs after multiprocessing has ended its children
def report():
    cut_off.exception()
    time.sleep(0.3)
    print(left.running() or left.done())

from search.runtime.processes import WorkerPool
pool = WorkerPool(1)
first, cut_off, left = pool.submit(abs, 1), pool.submit(time.sleep, 60), pool.submit(abs, 2)
while not cut_off.running():
    time.sleep(0.01)
time.sleep(0.1)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (ended.stdout, ended.stderr) == ("False\n", "")


def test_a_process_of_its_own_gives_the_result_or_the_error_within_its_limits():
    limited = partial(run_limited, seconds=30, memory_bytes=1024**3)
    assert limited(abs, -3) == 3
    for error, *job in [
        (ValueError, int, "x"),
        (MemoryError, bytearray, 2 * 1024**3),
        (ChildProcessError, os._exit, 1),
    ]:
        with pytest.raises(error):
            limited(*job)
    with pytest.raises(TimeoutError):
        limited(time.sleep, 60, seconds=0.1)


def test_cheap_jobs_overtake_costly_ones(pool):
    pool.submit(time.sleep, 0.2)
    costly, cheap = pool.submit(time.monotonic, cost=9), pool.submit(time.monotonic, cost=1)
    assert cheap.result() < costly.result()


def test_a_drawing_becomes_a_png_unless_it_embeds_a_file():
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20">{}</svg>'
    png, features = copy_picture(drawing.format('<rect width="9" height="9"/>').encode())
    assert png.startswith(b"\x89PNG") and features[1:3] == [90, 20]
    with pytest.raises(ExtractionError, match="embeds other files"):
        copy_picture(drawing.format('<image href="private.png"/>').encode())


def has_ended(process):
    return process not in {child.pid for child in multiprocessing.active_children()}


def test_an_idle_worker_ends_and_the_next_job_starts_another(monkeypatch):
    monkeypatch.setattr("search.runtime.processes.IDLE_SECONDS", 0.2)
    pool = WorkerPool(1)
    first, same = [future.result() for future in (pool.submit(os.getpid), pool.submit(os.getpid))]
    assert first == same
    until(lambda: has_ended(first))
    assert pool.submit(os.getpid).result() != first


def test_a_pool_on_stand_by_replaces_a_used_worker_with_a_prepared_one_and_keeps_that(monkeypatch, tmp_path):
    monkeypatch.setattr("search.runtime.processes.IDLE_SECONDS", 0.1)
    pool = WorkerPool(1)
    pool.stand_by(partial(tempfile.mkdtemp, dir=tmp_path))
    used = pool.submit(os.getpid).result()
    until(lambda: len(list(tmp_path.iterdir())) == 2)
    time.sleep(0.5)  # long enough to be replaced again, were it taken for used
    assert pool.submit(os.getpid).result() != used
    assert len(list(tmp_path.iterdir())) == 2


def test_an_image_past_the_limit_is_refused_and_a_tiny_one_is_not():
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}"><rect width="2" height="2"/></svg>'
    large = io.BytesIO()
    Image.new("1", (2001, 2000)).save(large, "PNG")
    for data in (large.getvalue(), drawing.format(15_000).encode()):
        with pytest.raises(ExtractionError, match="too large"):
            copy_picture(data)
    assert copy_picture(drawing.format(4).encode())[1][1:3] == [4, 4]
