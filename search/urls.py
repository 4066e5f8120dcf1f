from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.generic import RedirectView, TemplateView

from search.views import (
    accounts,
    controls,
    documents,
    evaluation,
    formulas,
    hints,
    labels,
    languages,
    results,
    screenshots,
    sheets,
)
from search.views.accounts import enter

_IN_DOCUMENT = "documents/<int:document_id>/formulas/<int:index>"

urlpatterns = [
    path("", results.page, name="search"),
    path("searches/<int:search_id>/", results.so_far, name="so-far"),
    path("searches/<int:search_id>/refresh", results.refresh, name="refresh"),
    path("export.<slug:extension>", results.export, name="export"),
    path("screenshot", screenshots.page, name="calculate-screenshot"),  # the name picks the lane for slow work
    path("hints", hints.hints, name="hints"),
    path("suggestions", hints.suggestions, name="suggestions"),
    path("opensearch.xml", hints.opensearch, name="opensearch"),
    path("api/", include("search.views.api")),
    path("library/", include("search.views.library")),
    path("collections/", include("search.views.collections")),
    path("documents/<int:document_id>/", documents.document, name="document"),
    *(
        path(f"{_IN_DOCUMENT}/{name}.png", documents.image, {"picture": name}, name=f"{name}-image")
        for name in documents.PICTURES
    ),
    path("formulas/<slug:key>/", formulas.page, name="formula"),
    path("formulas/<slug:key>/formula.<slug:extension>", formulas.image, name="formula-image"),
    path("formulas/<slug:key>/calculate", formulas.page, {"calculates": True}, name="calculate"),
    path("formulas/<slug:key>/code", formulas.code, name="calculate-code"),
    path("sheet/", sheets.page, name="sheet"),
    path("sheet/add", sheets.add, name="add-to-sheet"),
    path("sheet/change", sheets.change, name="change-sheet"),
    path("sheet/export.<slug:extension>", sheets.export, name="export-sheet"),
    path("labels/", labels.overview, name="labels"),
    path("labels/queue", labels.queue, name="queue"),
    path("labels/term", labels.term, name="term-labels"),
    path("labels/mark", controls.mark, name="mark"),
    path("labels/export.<slug:extension>", labels.export, name="export-labels"),
    path("evaluation/", evaluation.runs, name="evaluation"),
    path("evaluation/start", evaluation.start, name="start-run"),
    path("evaluation/compare", evaluation.compare, name="compare-runs"),
    path("evaluation/<int:run_id>/", evaluation.run, name="run"),
    path("evaluation/<int:run_id>/plots/<slug:name>.png", evaluation.plot, name="plot"),
    path("evaluation/<int:run_id>/files/<str:name>", evaluation.download, name="run-file"),
    path("evaluation/<int:run_id>/delete", evaluation.delete, name="delete-run"),
    path("training/", include("search.views.training")),
    path("crawls/", include("search.views.crawls")),
    path("", include("search.views.health")),
    path("language/<slug:code>", languages.switch, name="language"),
    path("sign-in", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:token>", enter, name="welcome"),
    path("admin/login/", RedirectView.as_view(pattern_name="sign-in", query_string=True)),  # one form to guard
    path("admin/", admin.site.urls),
    path("robots.txt", TemplateView.as_view(template_name="robots.txt", content_type="text/plain"), name="robots"),
]
handler400 = "search.views.refusals.bad_request"
handler500 = "search.views.refusals.server_error"
