"""Collections: anyone browses those that they may see, and staff make and tune them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from search.collections import store
from search.collections.figures import figures
from search.collections.models import Collection, CollectionError
from search.collections.scores import catch_up
from search.collections.wordlist import written
from search.library.access import Audience, audience_of
from search.searches.catalogue import described
from search.views.access import staff_only
from search.views.parameters import number

_MEMBERS_A_PAGE = 50


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    collections = store.summaries(audience_of(request.user))
    return render(request, "classification/collections.html", {"collections": collections})


@require_safe
def one(request: HttpRequest, collection_id: int) -> HttpResponse:
    return _page(request, collection_id)


@staff_only
@require_POST
def collect(request: HttpRequest) -> HttpResponse:
    """From the library's page, whose ticks go to a new collection or add to an old one's examples."""
    name, ticked = request.POST.get("name", ""), _ticked(request, "examples")
    try:
        if not ticked:
            raise CollectionError("Tick at least one example.")
        earlier = store.find(store.checked_name(name), Audience.STAFF)
        kept = earlier.examples.values_list("pk", flat=True) if earlier else ()
        return _learned(request, store.collect(name, [*kept, *ticked]), "library")
    except CollectionError as error:
        messages.warning(request, str(error))
        return redirect(reverse("library", query=request.GET))


@staff_only
@require_POST
def change_examples(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=collection_id)
    examples = {*collection.examples.values_list("pk", flat=True), *_ticked(request, "examples")}
    try:
        learned = store.collect(collection.name, examples.difference(_ticked(request, "dropped")))
        return _learned(request, learned, f"collection-{collection.pk}")
    except CollectionError as error:
        messages.warning(request, str(error))
        return redirect("collection", collection.pk)


@staff_only
@require_POST
def change_words(request: HttpRequest, collection_id: int) -> HttpResponse:
    words = request.POST.get("words", "")
    try:
        store.edit_words(get_object_or_404(Collection, pk=collection_id), words)
    except CollectionError as error:
        return _page(request, collection_id, words, str(error))
    messages.success(request, "Saved the words, and scored the library by them.")
    return redirect("collection", collection_id)


@staff_only
@require_POST
def change_threshold(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=collection_id)
    try:
        store.set_threshold(collection, store.read_threshold(request.POST.get("threshold", "")))
    except CollectionError as error:
        messages.warning(request, str(error))
    return redirect("collection", collection.pk)


@staff_only
@require_POST
def delete(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=collection_id)
    store.delete(collection)
    messages.success(request, f"Deleted “{collection.name}”.")
    return redirect("collections")


def _page(request: HttpRequest, collection_id: int, typed_words: str = "", error: str = "") -> HttpResponse:
    catch_up()
    audience = audience_of(request.user)
    collection = get_object_or_404(store.visible_collections(audience).select_related("profile"), pk=collection_id)
    examples = collection.examples.order_by("title").only("title").in_bulk()
    page = Paginator(collection.ranked_members(audience), _MEMBERS_A_PAGE).get_page(request.GET.get("page"))
    probabilities = {member.pk: member.probability for member in page}
    rows = [
        row | {"probability": probabilities[row["id"]], "is_example": row["id"] in examples}
        for row in described(page, with_paths=False)
    ]
    context = {"collection": collection, "examples": list(examples.values()), "page": page, "rows": rows}
    if request.user.is_staff:
        words = typed_words if error else written(collection.profile.features.all())
        context |= {"figures": figures(collection), "words": words, "error": error}
        context["cautions"] = store.cautions(collection)
    return render(request, "classification/collection.html", context, status=400 if error else 200)


def _ticked(request: HttpRequest, field: str) -> list[int]:
    return list(filter(None, map(number, " ".join(request.POST.getlist(field)).split())))


def _learned(request: HttpRequest, collection: Collection, ticks: str) -> HttpResponse:
    """`ticks` names the form whose ticks the browser may now forget."""
    count = collection.examples.count()
    messages.success(request, f"Learned “{collection.name}” from {count} example{pluralize(count)}.", extra_tags=ticks)
    return redirect("collection", collection.pk)


urlpatterns = [
    path("", overview, name="collections"),
    path("collect", collect, name="collect"),
    path("<int:collection_id>/", one, name="collection"),
    path("<int:collection_id>/examples", change_examples, name="collection-examples"),
    path("<int:collection_id>/words", change_words, name="collection-words"),
    path("<int:collection_id>/threshold", change_threshold, name="collection-threshold"),
    path("<int:collection_id>/delete", delete, name="delete-collection"),
]
