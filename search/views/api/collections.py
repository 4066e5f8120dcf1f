"""The collections that searches and lists of documents can be limited to."""

from django.http import HttpRequest, JsonResponse

from search.collecting.keeping import summaries


def listing(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"collections": summaries()})
