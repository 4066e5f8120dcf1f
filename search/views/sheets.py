"""The formula sheet, which needs no account."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from search.searches.sheets import Sheet, SheetError, sheet_export
from search.views.access import audience
from search.views.formulas import download
from search.views.parameters import reference_of, way_back


@require_safe
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "search/sheet.html", {"formulas": _sheet(request).formulas()})


@require_safe
@never_cache
def export(request: HttpRequest, extension: str) -> HttpResponse:
    kept = sheet_export(_("Formula sheet"), _sheet(request).formulas(), request.build_absolute_uri)
    return download(kept, "formula-sheet", extension)


@require_POST
def add(request: HttpRequest) -> HttpResponse:
    sheet, given = _sheet(request), QueryDict(request.POST.get("formula", "")[:500])
    try:
        sheet.add(reference_of(given.get("key", ""), given))
        said, status = _("It is on your sheet."), 200
    except SheetError as error:
        said, status = str(error), 400
    if request.headers.get("X-Requested-With") == "fetch":
        return JsonResponse({"message": said, "count": len(sheet)}, status=status)
    messages.info(request, said)
    return redirect(way_back(request, "sheet"))


@require_POST
def change(request: HttpRequest) -> HttpResponse:
    sheet, given = _sheet(request), request.POST
    if "clear" in given:
        sheet.clear()
    elif "remove" in given:
        sheet.remove(given.get("remove", ""))
    elif key := given.get("up") or given.get("down"):
        sheet.move(key, -1 if "up" in given else 1)
        return redirect(reverse("sheet", fragment=f"{'up' if 'up' in given else 'down'}-{key}"))
    return redirect("sheet")


def _sheet(request: HttpRequest) -> Sheet:
    return Sheet(request.session, audience(request))
