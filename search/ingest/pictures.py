"""Our copies of the formula images that carry no TeX."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from w3lib.url import parse_data_uri

from extraction import ExtractionError
from extraction.document import CROP_SCHEME
from extraction.limits import Limit
from search.formulas.readings import Hit
from search.ingest.fetcher import fetch
from search.language.terms import Term
from search.library.documents import writing
from search.library.models import Document, Formula, Picture
from search.runtime.faults import explain
from search.runtime.processes import worker_pool
from search.runtime.tasks import Steps, together, wait
from search.sources.base import FetchError, Link

_MOST_FOR_A_SEARCH = 12
_MOST_FOR_A_DOCUMENT = 300
_FILE_BYTES = Limit(50 * 1024**2, "The image has", "bytes")  # as for a download
# In SQL, as a search asks it of each download.
_WITH_IMAGES = """SELECT * FROM library_document document WHERE id IN ({}) AND EXISTS (
    SELECT 1 FROM library_conversion conversion JOIN library_formula ON conversion_id = conversion.id
    WHERE conversion.original_id = document.original_id AND image_url <> '' AND image_url NOT LIKE %s)"""


def wanted_for(term: Term, hit: Hit) -> dict[str, str]:
    """The images worth a download in a search: those with the term before them, or in the document's title."""
    document, in_title = hit.reading.document, term.is_in(hit.title)
    images = {index: document.formulas[index] for index in sorted(hit.reading.images)}
    near = {
        hit.reading.table.key(index): formula.image_url
        for index, formula in images.items()
        if formula.image_url and not formula.is_crop and (in_title or term.is_in(document.before(formula)))
    }
    return {key: near[key] for key in list(near)[:_MOST_FOR_A_SEARCH] if key not in hit.pictures}


def missing_pictures(document: Document) -> dict[str, str]:
    linked = Formula.objects.exclude(image_url="").exclude(image_url__startswith=CROP_SCHEME)
    formulas = linked.filter(conversion__original=document.original_id).order_by("pk")
    missing = formulas.exclude(key__in=document.pictures.values("key"))
    return dict(missing.values_list("key", "image_url")[:_MOST_FOR_A_DOCUMENT])


def with_images(documents: Sequence[int]) -> list[Document]:
    places = ", ".join(["%s"] * len(documents))
    return list(Document.objects.raw(_WITH_IMAGES.format(places), [*documents, f"{CROP_SCHEME}%"])) if documents else []


def copy_pictures(document: Document, images: dict[str, str], until: float, folder: Path | None = None) -> Steps[None]:
    """A local document's images are read only from within `folder`, so that it cannot publish other files."""
    return together(_copy(document, key, address, until, folder) for key, address in images.items())


def _copy(document: Document, key: str, address: str, until: float, folder: Path | None) -> Steps[None]:
    try:
        data = yield from _get(urljoin(document.base_url, address), until, folder)
        png, features = yield from wait(worker_pool().submit("search.ingest.crops:copy_picture", data))
    except (FetchError, ExtractionError, OSError, ValueError) as error:
        if explain(error):
            raise
        return  # an image that cannot be had is no candidate
    with writing():
        if Document.objects.filter(pk=document.pk).exists():
            Picture.objects.get_or_create(document=document, key=key, defaults={"png": png, "features": features})


def _get(url: str, until: float, folder: Path | None) -> Steps[bytes]:
    if url.startswith("data:"):
        return parse_data_uri(url).data
    if url.startswith("file:") and folder:
        path = Path(url2pathname(urlsplit(url).path)).resolve()
        if not (path.is_relative_to(folder) and path.is_file()):
            raise FileNotFoundError(path)
        _FILE_BYTES.check(path.stat().st_size)
        return path.read_bytes()
    return (yield from fetch(Link(url), until)).body
