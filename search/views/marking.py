"""The labelling controls under a result, and what they post to."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from search.evaluation import history, marking
from search.evaluation.history import LabelError
from search.evaluation.labels import by_key, own_labels
from search.evaluation.models import Grade
from search.evaluation.overrides import Shown, locate
from search.language.terms import Term
from search.library.showing import stored_hit
from search.ranking.evidence import Candidate
from search.searches.results import label_only_data, result_data
from search.searches.starting import QueryError, parse_term
from search.views.access import staff_only

_GRADES = {str(grade.value): grade.value for grade in Grade} | {"none": None}


def with_controls(term: Term, results: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """A result that has a `term` is shown with the controls."""
    keys = [result["label"]["key"] if result["label"] else result["key"] for result in results]
    changes = history.undoable(term.key, keys)
    return [{**result, "term": term.text, "undo": changes.get(key)} for result, key in zip(results, keys, strict=True)]


def labelling_context(request: HttpRequest, here: str) -> dict[str, Any]:
    """For a page that has controls, and to which they lead back."""
    return {"here": here, "last_change": request.session.pop("last_change", None)}


@staff_only
@require_POST
def mark(request: HttpRequest) -> HttpResponse:
    """The page's script is sent the result as it now stands; without it, the page is loaded again."""
    by_script = request.headers.get("X-Requested-With") == "fetch"
    try:
        term, key = parse_term(request.POST.get("q", "")), request.POST.get("key", "")
        seen = _seen(request.POST, key)
        earlier = by_key(own_labels(term)).get(key)
        _act(request.POST, term, key, seen, request.user.get_username())
    except (LabelError, QueryError) as error:
        if by_script:
            return HttpResponse(str(error), status=400, content_type="text/plain; charset=utf-8")
        messages.error(request, str(error))
        return redirect(_way_back(request))
    label = by_key(own_labels(term)).get(key)
    result: dict[str, Any] = {"key": key, "label": None}
    if seen:
        result = result_data(Shown(seen, None, label), term, [])
    elif latest := label or earlier:
        result = label_only_data(latest) | ({} if label else result)
    [result] = with_controls(term, [result])
    if by_script:
        return render(request, "search/_result.html", {"result": result, "here": _way_back(request)})
    # The result may be gone from the page that is loaded next, so that page offers the undo at its top.
    request.session["last_change"] = None if "undo" in request.POST else result["undo"] and _receipt(result)
    return redirect(_way_back(request))


def _receipt(result: dict[str, Any]) -> dict[str, Any]:
    grade = result["label"] and result["label"]["grade"]
    said = "with no grade" if grade is None else f"as {Grade(grade).name.lower()}"
    return {name: result.get(name) for name in ("term", "key", "undo", "tex")} | {"said": said}


def _act(given: QueryDict, term: Term, key: str, seen: Candidate | None, author: str) -> None:
    if "undo" in given:
        history.undo(_number(given, "undo"), author)
    elif "tex" in given:
        marking.correct(term, key, seen, given.get("tex", ""), author)
    elif (grade := given.get("grade", "")) in _GRADES:
        marking.set_grade(term, key, seen, _GRADES[grade], author)
    else:
        raise LabelError("A grade is 2 (right), 1 (related) or 0 (wrong).")


def _seen(given: QueryDict, key: str) -> Candidate | None:
    """The key decides: the document may have been read again since the page was shown."""
    try:
        places = list(locate({key}, [stored_hit(_number(given, "document"))]))
    except Http404:
        return None
    return min(places, key=lambda place: abs(place.index - _number(given, "index")), default=None)


def _number(given: QueryDict, name: str) -> int:
    text = given.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 16 else 0


def _way_back(request: HttpRequest) -> str:
    address = request.POST.get("next", "")
    is_ours = address.startswith("/") and address.isprintable() and url_has_allowed_host_and_scheme(address, None)
    return address if is_ours else reverse("queue")
