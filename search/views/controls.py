"""The labelling controls under a result, and what they post to."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from search.evaluation.trials import term_meant
from search.formulas.readings import Candidate
from search.ingest.images import stored_hit
from search.labels import history
from search.labels.history import LabelError, Terms, correct, label_in_force, set_grade
from search.labels.models import Change, Grade
from search.labels.overrides import Shown, locate
from search.language.framing import QueryError, parse_term
from search.language.terms import Term
from search.library.access import Audience
from search.runtime.translation import translated
from search.searches.handbook_results import handbook_statement
from search.searches.results import label_only_data, result_data, with_corrections
from search.views.access import staff_only
from search.views.parameters import number, way_back

_GRADES = {str(grade.value): grade.value for grade in Grade} | {"none": None}


def with_controls(term: Term, results: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """A result that has a `term` is shown with the controls. Undo is offered to whoever made the last change."""
    keys = [result["label"]["key"] if result["label"] else result["key"] for result in results]
    changes = history.undoable(term_meant(term).key, keys) | history.undoable(term.key, keys)
    undos = [{"undo": change.pk, "undo_by": change.author} if (change := changes.get(key)) else {} for key in keys]
    return [{**result, "term": term.text, "undo": None, **undo} for result, undo in zip(results, undos, strict=True)]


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
        terms = term, term_meant(term)
        earlier = label_in_force(terms, key)
        change = _act(request.POST, terms, key, seen, request.user.get_username())
    except (LabelError, QueryError) as error:
        if by_script:
            return HttpResponse(translated(error), status=400, content_type="text/plain; charset=utf-8")
        messages.error(request, str(error))
        return redirect(way_back(request, "queue"))
    label = label_in_force(terms, key)
    result: dict[str, Any] = {"key": key, "label": None, "corrected": False}
    if seen:
        result = result_data(Shown(seen, None, label), term)
    elif latest := label or earlier:
        result = label_only_data(latest) | ({} if label else result)
    [result] = with_controls(term, with_corrections([result]))
    if by_script:
        reply = render(request, "search/_result.html", {"result": result, "here": way_back(request, "queue")})
        reply["X-Change"] = change.pk if change else ""
        return reply
    # The result may be gone from the page that is loaded next, so that page offers the undo at its top.
    request.session["last_change"] = change and _receipt(result | {"undo": change.pk})
    return redirect(way_back(request, "queue"))


def _receipt(result: dict[str, Any]) -> dict[str, Any]:
    grade = result["label"] and result["label"]["grade"]
    return {name: result.get(name) for name in ("term", "key", "undo", "tex")} | {"grade": grade}


def _act(given: QueryDict, terms: Terms, key: str, seen: Candidate | None, author: str) -> Change | None:
    """The change that was made, if there is one to undo."""
    if "undo" in given:
        history.undo(number(given.get("undo")), author)
        return None
    if "tex" in given:
        return correct(terms, key, seen, given.get("tex", ""), author)
    if (grade := given.get("grade", "")) in _GRADES:
        return set_grade(terms, key, seen, _GRADES[grade], author)
    raise LabelError("A grade is 2 (right), 1 (related) or 0 (wrong).")


def _seen(given: QueryDict, key: str) -> Candidate | None:
    """The key decides: the document may have been read again since the page was shown."""
    try:
        places = list(locate({key}, [stored_hit(number(given.get("document")), Audience.STAFF)]))
    except Http404:
        return handbook_statement(key)
    return min(places, key=lambda place: abs(place.index - number(given.get("index"))), default=None)
