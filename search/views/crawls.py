"""The staff's page of crawls: start one, watch it, stop it, remove it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from search.collections.store import example_documents
from search.crawls.frontier import DEFAULT_DEPTH, DEFAULT_LIMIT, LARGEST_NUMBER, Frontier, Plan
from search.crawls.models import Crawl
from search.crawls.queue import hand_over, progress_of, take_back
from search.crawls.removal import StillRunning, remove_crawl
from search.crawls.scope import tidy_url
from search.views.access import staff_only

_CRAWLS_A_PAGE = 10


class _PlanForm(forms.Form):
    start = forms.CharField(label=_("Address"), widget=forms.URLInput({"placeholder": "https://"}))
    depth = forms.IntegerField(label=_("Links in a row"), min_value=0, max_value=LARGEST_NUMBER, initial=DEFAULT_DEPTH)
    limit = forms.IntegerField(label=_("Most documents"), min_value=1, max_value=LARGEST_NUMBER, initial=DEFAULT_LIMIT)
    stays_in_folder = forms.BooleanField(label=_("Stay under this folder"), required=False)

    def clean_start(self) -> str:
        if not (start := tidy_url(self.cleaned_data["start"])):
            raise forms.ValidationError(_("Give an address such as https://example.org/notes/, with no password."))
        return start


@staff_only
@require_http_methods(["GET", "HEAD", "POST"])
def overview(request: HttpRequest) -> HttpResponse:
    form = _PlanForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        return _handed_over(Frontier(Plan(**form.cleaned_data)))
    crawls = Crawl.objects.order_by("-is_with_workers", "-pk")
    page = Paginator(crawls, _CRAWLS_A_PAGE).get_page(request.GET.get("page"))
    context: dict[str, Any] = {"form": form, "page": page, "crawls": [progress_of(crawl) for crawl in page]}
    context["is_idle"] = bool(form.errors) or not any(each.is_running for each in context["crawls"])
    return render(request, "crawling/overview.html", context, status=400 if form.errors else 200)


@staff_only
@require_POST
def again(request: HttpRequest, crawl_id: int) -> HttpResponse:
    return _handed_over(Frontier.of(get_object_or_404(Crawl, pk=crawl_id)))


@staff_only
@require_POST
def stop(request: HttpRequest, crawl_id: int) -> HttpResponse:
    take_back(crawl_id, f"Stopped by {request.user.get_username()}.")
    return redirect("crawls")


@staff_only
@require_POST
def delete(request: HttpRequest, crawl_id: int) -> HttpResponse:
    try:
        messages.success(request, str(remove_crawl(get_object_or_404(Crawl, pk=crawl_id), example_documents())))
    except StillRunning as error:
        messages.warning(request, str(error))
    return redirect("crawls")


def _handed_over(frontier: Frontier) -> HttpResponse:
    frontier.open(restart=False)
    hand_over(frontier)
    return redirect("crawls")


urlpatterns = [
    path("", overview, name="crawls"),
    path("<int:crawl_id>/again", again, name="crawl-again"),
    path("<int:crawl_id>/stop", stop, name="stop-crawl"),
    path("<int:crawl_id>/remove", delete, name="remove-crawl"),
]
