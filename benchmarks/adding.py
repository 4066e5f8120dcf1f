"""Add a folder of documents to an empty library several times over, and follow the time and the memory.

    python benchmarks/adding.py DOCUMENTS FOLDER [--copies 10]

FOLDER is a new data folder. Each copy of a document ends in another comment, so that it is read and stored anew. The
copies state the same formulas, so the index of distinct formulas grows only with the first.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from served import TERMULA

_COMMENTS = {".html": "\n<!-- copy {} -->\n", ".pdf": "\n% copy {}\n"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("folder")
    parser.add_argument("--copies", type=int, default=10)
    options = parser.parse_args()
    paths = sorted(path for path in options.documents.rglob("*") if path.suffix in _COMMENTS)
    environment = os.environ | {"TERMULA_HOME": options.folder, "TERMULA_SOURCES": "library", "TERMULA_SAMPLES": "off"}
    for copy in range(1, options.copies + 1):
        with tempfile.TemporaryDirectory() as folder:
            for number, path in enumerate(paths):
                comment = _COMMENTS[path.suffix].format(copy).encode()
                Path(folder, f"{number}-{path.name}").write_bytes(path.read_bytes() + comment)
            start = time.perf_counter()
            adding = subprocess.Popen([TERMULA, "add", folder], env=environment, stdout=subprocess.DEVNULL)
            usage = os.wait4(adding.pid, 0)[2]
        seconds, megabytes = time.perf_counter() - start, usage.ru_maxrss / 1024
        print(f"{copy * len(paths):,} documents: {seconds:.0f} s, largest process {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
