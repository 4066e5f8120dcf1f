"""What can be shown of a stored document."""

from django.conf import settings
from django.http import Http404

from extraction import ExtractionError
from extraction.rendering import RenderError, to_png
from search.library.conversions import original_bytes
from search.library.copying import crop
from search.library.lookup import load_hits
from search.library.models import Document, Picture
from search.library.workers import worker_pool
from search.ranking.evidence import Candidate, Hit


def stored_hit(document_id: int) -> Hit:
    for hit in load_hits([document_id]):
        if hit.origin != Document.Origin.SAMPLE or settings.TERMULA.samples:
            return hit
    raise Http404("No such document.")


def stored_formula(document_id: int, index: int) -> Candidate:
    hit = stored_hit(document_id)
    if index >= len(hit.reading.keys):
        raise Http404("No such formula.")
    return Candidate(hit, index)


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
    formula = candidate.formula
    if formula.page and formula.bbox:
        try:
            return worker_pool().submit(crop, document_bytes(candidate.hit), formula.page, formula.bbox).result()
        except ExtractionError as error:
            raise Http404(str(error)) from None
    if picture := Picture.objects.filter(document=candidate.hit.document_id, key=candidate.key).first():
        return bytes(picture.png)
    raise Http404("The document has no image of this formula.")
