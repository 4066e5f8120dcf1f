"""The JSON API. docs/api.md is its manual, and `schema` its OpenAPI description."""

from django.urls import path, re_path
from django.views.generic import RedirectView

from search.views.api import collections, documents, schema, searching
from search.views.api.protocol import endpoint, not_found

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-schema")),
    path("openapi.json", endpoint(GET=schema.describe), name="api-schema"),
    path("search", endpoint(GET=searching.search), name="api-search"),
    path("formulas/<str:key>", endpoint(GET=searching.formula), name="api-formula"),
    path("documents", endpoint(GET=documents.listing, POST=documents.create), name="api-documents"),
    path("documents/<int:document_id>", endpoint(GET=documents.one, DELETE=documents.delete), name="api-document"),
    path("collections", endpoint(GET=collections.listing), name="api-collections"),
    re_path(r"^", not_found),
]
