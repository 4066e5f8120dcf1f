"""Approach0's structure search over the same formulas, for the benchmarks that compare with it.

It runs in a Python of its own, which has only `pip install pya0`. Formulas and queries go to it as lines of JSON.
Its index is a great many small files, and is made several times as fast with TMPDIR on a file system in memory.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_CACHE_MB = 500


@contextmanager
def approach0(python: Path, formulas: Sequence[str], depth: int) -> Iterator[Callable[[str], tuple[list[int], float]]]:
    """Gives a search, which returns the places in `formulas` of the best `depth`, and its milliseconds of CPU."""
    pipe = subprocess.PIPE
    with subprocess.Popen([python, __file__, str(depth)], stdin=pipe, stdout=pipe, text=True) as process:

        def search(tex: str) -> tuple[list[int], float]:
            assert process.stdout
            print(json.dumps(tex), file=process.stdin, flush=True)
            found, milliseconds = json.loads(process.stdout.readline())
            return found, milliseconds

        print(json.dumps(formulas), file=process.stdin, flush=True)
        yield search


def serve(depth: int, folder: str) -> None:
    import pya0

    replies = os.fdopen(os.dup(1), "w")
    for stream in (1, 2):  # the library reports each formula that it cannot parse
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    pya0.use_fallback_parser(False)  # it would call LaTeXML
    index = pya0.index_open(folder, option="w")
    writer = pya0.index_writer(index)
    for place, tex in enumerate(json.loads(sys.stdin.readline())):
        pya0.writer_add_doc(writer, content=f"[imath]{tex}[/imath]", url=str(place))
    pya0.writer_flush(writer)
    pya0.writer_close(writer)
    pya0.index_close(index)
    index = pya0.index_open(folder, option="r")
    pya0.index_memcache(index, term_cache=0, math_cache=_CACHE_MB)
    for line in sys.stdin:
        start = time.process_time()
        reply = pya0.search(index, [{"type": "tex", "str": json.loads(line)}], topk=depth)
        milliseconds = 1000 * (time.process_time() - start)
        found = [int(hit["field_url"]) for hit in json.loads(reply, strict=False).get("hits", ())]
        print(json.dumps([found, milliseconds]), file=replies, flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        serve(int(sys.argv[1]), scratch)
