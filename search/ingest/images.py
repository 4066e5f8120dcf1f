"""What pages show of a stored formula: a crop or a page of its PDF, our copy of its image, or our drawing."""

import resvg_py
from django.http import Http404

from extraction import ExtractionError
from extraction.rendering import RenderError, to_png, to_svg
from search.formulas.readings import Candidate, Hit
from search.library.access import Audience, visible_documents
from search.library.conversions import original_bytes
from search.library.hits import load_hits
from search.library.models import Document, Picture
from search.runtime.processes import worker_pool

_PRINT_PIXELS_PER_EM = 64
_MOST_PRINT_CHARACTERS = 1000


def stored_hit(document_id: int, audience: Audience) -> Hit:
    for hit in load_hits(list(visible_documents(audience).filter(pk=document_id).values_list("pk", flat=True))):
        return hit
    raise Http404("No such document.")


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
        return _drawn("search.ingest.crops:crop", candidate)
    if picture := Picture.objects.filter(document=candidate.hit.document_id, key=candidate.key).first():
        return bytes(picture.png)
    raise Http404("The document has no image of this formula.")


def page_png(candidate: Candidate) -> bytes:
    """The PDF's page with the formula marked, unless the terms of its source allow no more than a crop."""
    if not Document.objects.filter(pk=candidate.hit.document_id, may_show_pages=True).exists():
        raise Http404("The pages of this document may not be shown here.")
    return _drawn("search.ingest.crops:marked_page", candidate)


def printable_png(tex: str) -> bytes:
    """Sharp enough for a slide. Unlike the measured image, it uses this machine's fonts for Japanese."""
    if len(tex) > _MOST_PRINT_CHARACTERS:
        return to_png(tex)
    svg = to_svg(tex)
    png = resvg_py.svg_to_bytes(
        svg_string=svg, font_size=_PRINT_PIXELS_PER_EM, background="white", skip_system_fonts="<text" not in svg
    )
    return bytes(png)


def _drawn(draw: str, candidate: Candidate) -> bytes:
    formula = candidate.formula
    if not (formula.page and formula.bbox):
        raise Http404("The formula is not in a PDF.")
    try:
        return bytes(worker_pool().submit(draw, document_bytes(candidate.hit), formula.page, formula.bbox).result())
    except ExtractionError as error:
        raise Http404(str(error)) from None
