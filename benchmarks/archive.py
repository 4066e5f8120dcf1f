"""Build Kiwix archives from saved Wikipedia articles, import them, and follow the cost. Linux only.

    python benchmarks/archive.py ARTICLES [--copies 10] [--prose 400]

Each copy of an article states other formulas than the rest, and has three redirects. A second archive holds only pages
without formulas: the same articles with their mathematics cut out. Only that one is compressed, which takes long.
"""

import argparse
import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from adding import HERE, megabytes, termula

sys.path.append(str(HERE))
from search.ingest import zim
from tests.kiwix import footer, write_archive

_OWN_ADDRESS = re.compile(r'<link rel="canonical"[^>]*>')
_MATH = re.compile(r"<math\b.*?</math>|<script\b.*?</script>|mwe-math|texhtml|:math|katex|[\\$]", re.DOTALL)
_STAGES, _PROSE_LENGTH = 4, 50_000


def copies(articles: list[str], count: int) -> Iterator[tuple[str, str]]:
    for copy in range(count):
        for number, article in enumerate(articles):
            path, varied = f"Article_{copy:04}_{number}", f"+z_{{{copy}}}"
            article = re.sub(
                r'(alttext="[^"]*)', rf"\1{varied}", article.replace("</annotation>", f"{varied}</annotation>")
            )
            yield path, article + footer(path)


def redirects(paths: list[str]) -> Iterator[tuple[str, str]]:
    return ((f"{kind} {path}", path) for path in paths for kind in ("Law", "Rule", "Theorem"))


def usage_of(pid: int) -> tuple[float, float]:
    """The CPU seconds and the resident megabytes of a process and its children."""
    children = [child for tasks in Path(f"/proc/{pid}/task").glob("*/children") for child in tasks.read_text().split()]
    rows = [Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in (pid, *children)]
    ticks, pages = sum(int(row[11]) + int(row[12]) for row in rows), sum(int(row[21]) for row in rows)
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def import_articles(archive: str, count: int, home: Path) -> None:
    adding = termula(HERE, home, "add", "--json", archive)
    marks, formulas, earlier = {count * stage // _STAGES - 32 for stage in range(1, _STAGES + 1)}, 0, (0.0, 0)
    for number, line in enumerate(adding.stdout, 1):
        formulas += json.loads(line).get("formulas", 0)
        if number in marks:
            seconds, memory = usage_of(adding.pid)
            each = 1000 * (seconds - earlier[0]) / (formulas - earlier[1])
            print(
                f"{number:,} articles, {formulas:,} formulas: {each:.2f} ms of CPU a formula, {memory:.0f} MB",
                flush=True,
            )
            earlier = seconds, formulas
    usage, (whole, originals) = os.wait4(adding.pid, 0)[2], megabytes(home)
    print(f"{number:,} articles, {formulas:,} formulas: {usage.ru_utime + usage.ru_stime:.0f} s of CPU")
    print(f"{whole:.0f} MB on disk, of which {originals:.0f} MB are originals", flush=True)


def seconds_to_pass_over(archive: str) -> float:
    """The work of the reader processes. The database hears of such pages only once in thousands."""
    start, edition, entry = time.process_time(), zim.edition_of(archive), 0
    zim.redirects(archive, edition.uuid, 0, edition.entries)
    while entry < edition.entries:
        batch, entry = zim.pages(archive, edition.uuid, entry, edition.entries, {})
        assert not batch
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--prose", type=int, default=400, help="the number of pages without formulas")
    options = parser.parse_args()
    articles = [_OWN_ADDRESS.sub("", path.read_text("utf-8")) for path in sorted(options.articles.rglob("*.html"))]
    with tempfile.TemporaryDirectory() as scratch:
        termula(HERE, home := Path(scratch, "home"), "migrate").communicate()
        paths = [path for path, _ in copies([""] * len(articles), options.copies)]
        archive = write_archive(Path(scratch, "a.zim"), copies(articles, options.copies), redirects(paths), "none")
        import_articles(archive, len(paths), home)

        texts = list(islice(cycle([_MATH.sub("", article)[-_PROSE_LENGTH:] for article in articles]), options.prose))
        paths = [f"Page_{number:07}" for number in range(options.prose)]
        prose = write_archive(Path(scratch, "b.zim"), zip(paths, texts, strict=True), redirects(paths), Name="prose")
        each = 1000 * seconds_to_pass_over(prose) / options.prose
        print(f"A page of {_PROSE_LENGTH // 1000} kB without formulas, with its redirects: {each:.2f} ms of CPU")


if __name__ == "__main__":
    main()
