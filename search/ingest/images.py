"""The images of formulas: our copies of those that carry no TeX, crops of PDFs, and what we draw."""

from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

import resvg_py
from django.db.models import Exists, OuterRef
from django.http import Http404
from django.urls import reverse
from w3lib.url import parse_data_uri

from extraction import ExtractionError
from extraction.document import Rectangle
from extraction.limits import Limit
from extraction.rendering import RenderError, to_png, to_svg
from search.formulas.readings import Candidate, Hit
from search.ingest.crops import copy_picture, crop, marked_page
from search.ingest.store import fetcher
from search.language.terms import Term
from search.library.access import Audience, visible_documents
from search.library.conversions import original_bytes
from search.library.documents import writing
from search.library.hits import load_hits
from search.library.models import Document, Formula, Picture
from search.runtime.faults import explain
from search.runtime.processes import worker_pool
from search.runtime.tasks import Steps, Tasks, wait
from search.sources.base import FetchError, Link

MOST_FOR_A_SEARCH = 12
MOST_FOR_A_DOCUMENT = 300
_FILE_BYTES = Limit(50 * 1024**2, "The image has", "bytes")  # as for a download
_PRINT_PIXELS_PER_EM = 64
_MOST_PRINT_CHARACTERS = 1000


def wanted_for(term: Term, hit: Hit) -> dict[str, str]:
    """The images worth a download in a search: those with the term before them, or in the document's title."""
    document, in_title = hit.reading.document, term.is_in(hit.title)
    images = {index: document.formulas[index] for index in sorted(hit.reading.images)}
    near = {
        hit.reading.table.key(index): formula.image_url
        for index, formula in images.items()
        if formula.image_url and (in_title or term.is_in(document.before(formula)))
    }
    return {key: near[key] for key in list(near)[:MOST_FOR_A_SEARCH] if key not in hit.pictures}


def all_missing(document: Document) -> dict[str, str]:
    formulas = Formula.objects.filter(conversion__original=document.original_id, tex="").order_by("pk")
    missing = formulas.exclude(key__in=document.pictures.values("key"))
    return dict(missing.values_list("key", "image_url")[:MOST_FOR_A_DOCUMENT])


def with_images(documents: Iterable[int]) -> list[Document]:
    images = Formula.objects.filter(conversion__original=OuterRef("original"), tex="")
    return list(Document.objects.filter(Exists(images), pk__in=documents))


def start_copying(
    tasks: Tasks, document: Document, images: dict[str, str], until: float, folder: Path | None = None
) -> None:
    """A local document's images are read only from within `folder`, so that it cannot publish other files."""
    for key, address in images.items():
        tasks.start(_copy(document, key, address, until, folder))


def _copy(document: Document, key: str, address: str, until: float, folder: Path | None) -> Steps[None]:
    try:
        data = yield from _get(urljoin(document.base_url, address), until, folder)
        png, features = yield from wait(worker_pool().submit(copy_picture, data))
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
    return (yield from wait(fetcher().submit(Link(url)), until)).body


def stored_hit(document_id: int, audience: Audience) -> Hit:
    for hit in load_hits(list(visible_documents(audience).filter(pk=document_id).values_list("pk", flat=True))):
        return hit
    raise Http404("No such document.")


def image_address(route: str, candidate: Candidate) -> str:
    """With the key, since a formula's index changes when more of its document is converted."""
    return reverse(route, args=(candidate.hit.document_id, candidate.index), query={"key": candidate.key})


def stored_formula(document_id: int, index: int, key: str | None, audience: Audience) -> Candidate:
    hit = stored_hit(document_id, audience)
    places = hit.reading.table.find([key]) if key else range(len(hit.reading.table))[index : index + 1]
    if not places:
        raise Http404("No such formula.")
    return Candidate(hit, min(places, key=lambda place: abs(place - index)))


def document_bytes(hit: Hit) -> bytes:
    return original_bytes(Document.objects.values_list("original", flat=True).get(pk=hit.document_id))


def measured_png(candidate: Candidate) -> bytes:
    """The image whose features the SVM is given."""
    if candidate.formula.tex is None:
        return original_png(candidate)
    try:
        return to_png(candidate.formula.tex)
    except RenderError as error:
        raise Http404(str(error)) from None


def original_png(candidate: Candidate) -> bytes:
    """The formula as its document shows it: a crop of the PDF, or our copy of the page's image."""
    if candidate.formula.bbox:
        return _drawn(crop, candidate)
    if picture := Picture.objects.filter(document=candidate.hit.document_id, key=candidate.key).first():
        return bytes(picture.png)
    raise Http404("The document has no image of this formula.")


def page_png(candidate: Candidate) -> bytes:
    """The PDF's page with the formula marked, unless the terms of its source allow no more than a crop."""
    if not Document.objects.filter(pk=candidate.hit.document_id, may_show_pages=True).exists():
        raise Http404("The pages of this document may not be shown here.")
    return _drawn(marked_page, candidate)


def printable_png(tex: str) -> bytes:
    """Sharp enough for a slide. Unlike the measured image, it uses this machine's fonts for Japanese."""
    if len(tex) > _MOST_PRINT_CHARACTERS:
        return to_png(tex)
    svg = to_svg(tex)
    png = resvg_py.svg_to_bytes(
        svg_string=svg, font_size=_PRINT_PIXELS_PER_EM, background="white", skip_system_fonts="<text" not in svg
    )
    return bytes(png)


def _drawn(draw: Callable[[bytes, int, Rectangle], bytes], candidate: Candidate) -> bytes:
    formula = candidate.formula
    if not (formula.page and formula.bbox):
        raise Http404("The formula is not in a PDF.")
    try:
        return worker_pool().submit(draw, document_bytes(candidate.hit), formula.page, formula.bbox).result()
    except ExtractionError as error:
        raise Http404(str(error)) from None
