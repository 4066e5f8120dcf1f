"""The collections that searches and lists of documents can be limited to."""

from django.http import HttpRequest, JsonResponse

from search.collections.store import summaries
from search.library.access import audience_of


def listing(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"collections": summaries(audience_of(request.user))})
