"""What a search left for after its answer: the rest of each PDF, and filing formulas in their index.

The database says what is left, so a process that dies loses none of it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from django.db.models import Q

from extraction import READER_VERSION, ExtractionError
from search.ingest.store import reread
from search.library.conversions import load_readings
from search.library.documents import writing
from search.library.formula_index import insert
from search.library.models import Conversion, DistinctFormula, Formula
from search.library.segments import postings_of
from search.runtime.processes import InterruptedReadingError, WorkerPool
from search.runtime.tasks import Steps, Tasks, wait

_MOST_INTERRUPTIONS = 3  # the system may kill each reader of a book for its memory; that waits for the next start
_interruptions = Counter[str]()


def unfinished() -> list[str]:
    """The originals that a search has not finished with. The quick ones come first."""
    rows = Conversion.objects.filter(is_filed=False).values_list("original", "page_count")
    return [sha256 for sha256, _ in sorted(rows, key=lambda row: row[1] or 0)]


def outdated() -> list[str]:
    """The originals that an earlier release converted."""
    other = Q(reader_version__lt=READER_VERSION) | Q(reader_version__gt=READER_VERSION)
    return list(Conversion.objects.filter(other).values_list("original", flat=True))


def finish(originals: Iterable[str], pool: WorkerPool) -> Iterator[str]:
    """Gives each original as it is begun, and ends when all are done."""
    tasks = Tasks()
    for sha256 in originals:
        while len(tasks) > pool.size:
            tasks.step()
        yield sha256
        tasks.start(_finish(sha256, pool))
    tasks.finish()


def _finish(sha256: str, pool: WorkerPool) -> Steps[None]:
    if _interruptions[sha256] >= _MOST_INTERRUPTIONS:
        return
    conversions = Conversion.objects.filter(original=sha256)
    try:
        if conversions.exclude(reader_version=READER_VERSION, pages__isnull=True).exists():
            seen = list(conversions.values_list("pk", flat=True))
            yield from reread(sha256, pool)
            unfiled = conversions.filter(pk__in=seen, is_filed=False)  # the reader failed on the rest of it
        else:
            unfiled = conversions.filter(is_filed=False, pages__isnull=True)
        for pk in unfiled.values_list("pk", flat=True):
            yield from _file(sha256, pk, pool)
    except InterruptedReadingError:
        _interruptions[sha256] += 1


def _file(sha256: str, conversion: int, pool: WorkerPool) -> Steps[None]:
    for reading in load_readings([(sha256, conversion)]).values():
        normals = reading.table.normals()
        postings = {}
        stated = Formula.objects.filter(conversion=conversion).values("key")
        filed = DistinctFormula.objects.filter(key__in=stated).values_list("key", flat=True)
        try:
            wanted = {key: normals[key] for key in normals.keys() - set(filed)}
            postings = yield from wait(pool.submit(postings_of, wanted))
        except InterruptedReadingError:
            raise
        except ExtractionError:
            pass  # its formulas are still found by term, and it is not tried for ever
        with writing():
            if Conversion.objects.filter(pk=conversion).update(is_filed=True):
                insert(postings)
