from django.urls import path
from django.views.generic import TemplateView

from search.views import api, documents, results

urlpatterns = [
    path("", results.page, name="search"),
    path("searches/<int:search_id>/", results.so_far, name="so-far"),
    path("searches/<int:search_id>/refresh", results.refresh, name="refresh"),
    path("api/search", api.search, name="api-search"),
    path("documents/<int:document_id>/", documents.document, name="document"),
    path(
        "documents/<int:document_id>/formulas/<int:index>/measured.png", documents.measured_image, name="measured-image"
    ),
    path(
        "documents/<int:document_id>/formulas/<int:index>/original.png", documents.original_image, name="original-image"
    ),
    path("robots.txt", TemplateView.as_view(template_name="robots.txt", content_type="text/plain")),
]
