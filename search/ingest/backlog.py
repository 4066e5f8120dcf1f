"""What a search left for after its answer: the rest of each PDF, and filing formulas in their index.

The database says what is left, so a process that dies loses none of it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from django.db.models import Q

from extraction import READER_VERSION, ExtractionError
from search.ingest.originals import stored_file
from search.library.conversions import load_readings, replace_conversion
from search.library.documents import writing
from search.library.formula_index import insert
from search.library.models import Conversion, DistinctFormula, Formula
from search.library.names import names_of_original, with_names
from search.library.segments import postings_of, prepare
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


def reread(sha256: str, pool: WorkerPool) -> Steps[None]:
    """Convert a stored original whole, with today's reader. Raises InterruptedReadingError, and changes nothing.

    If the reader fails on it, the earlier conversion stays, and still says which pages it has.
    """
    if not (file := stored_file(sha256)):
        return
    try:
        segment = yield from wait(pool.submit(prepare, file.data, file.name, file.content_type, cost=len(file.data)))
    except InterruptedReadingError:
        raise
    except ExtractionError as error:
        _keep_earlier_conversion(sha256, error)
        return
    with writing():
        done = Q(reader_version=READER_VERSION, pages__isnull=True, is_filed=True)
        if Conversion.objects.filter(~done, original=sha256).exists():
            replace_conversion(sha256, with_names(segment, names_of_original(sha256)))


def _keep_earlier_conversion(sha256: str, error: ExtractionError) -> None:
    cause = re.sub(r" \(.*\)", "", str(error), flags=re.DOTALL)  # an exception's own words may hold a path
    with writing():
        for kept in Conversion.objects.filter(original=sha256).only("pages", "warnings", "reader_version"):
            if kept.pages is not None:
                kept.warnings.append(f"Only {len(kept.pages)} of its pages were read. {cause}")
            elif kept.reader_version != READER_VERSION:
                kept.warnings.append(f"This is an earlier reading, since a new one failed. {cause}")
            kept.reader_version, kept.warnings = READER_VERSION, list(dict.fromkeys(kept.warnings))
            kept.save(update_fields=["reader_version", "warnings"])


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
