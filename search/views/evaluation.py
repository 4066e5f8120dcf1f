"""Evaluation runs: start one, read it, compare two."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from extraction.builder import clean_text
from search.evaluation import tables
from search.evaluation.downloads import downloads
from search.evaluation.jobs import evaluation_job
from search.evaluation.models import Run
from search.evaluation.plots import plots
from search.evaluation.reports import comparison
from search.evaluation.runs import TRAINED_TERMS, Plan, plan_run
from search.labels.terms import usable_labels
from search.views.access import staff_only
from search.views.parameters import number

_RUNS_A_PAGE = 20
_FINISHED = Run.objects.filter(state=Run.State.FINISHED).defer("outcome")


@staff_only
@require_safe
def runs(request: HttpRequest) -> HttpResponse:
    """The first visit makes the first run, so that there is something to read."""
    labels = usable_labels(with_samples=True).exclude(grade=None)
    if labels.exists() and not Run.objects.exists():
        return _started(request, Plan(), "First run")
    page = Paginator(Run.objects.defer("outcome").order_by("-pk"), _RUNS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "runs": page,
        "finished": _FINISHED.order_by("-pk").only("name"),
        "has_own": labels.filter(is_sample=False).exists(),
        "has_samples": labels.filter(is_sample=True).exists(),
    }
    return render(request, "evaluation/runs.html", context)


@staff_only
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    trained_terms = {str(each): each for each in TRAINED_TERMS}.get(request.POST.get("trained_terms", ""), "auto")
    plan = Plan(trained_terms, "with_samples" in request.POST, "ablation" in request.POST)
    return _started(request, plan, clean_text(request.POST.get("name", ""))[:100])


@staff_only
@require_safe
def run(request: HttpRequest, run_id: int) -> HttpResponse:
    shown = get_object_or_404(Run.objects.defer("outcome"), pk=run_id)
    if shown.state != Run.State.FINISHED:
        return render(request, "evaluation/progress.html", {"run": shown})
    report = shown.summary
    ranker = request.GET["ranker"] if request.GET.get("ranker") in report["rankers"] else report["default_ranker"]
    context = {
        "run": shown,
        "report": report,
        "ranker": ranker,
        "f_plot": f"f-{ranker}",
        "side_by_side": tables.rankers_table(report),
        "curves": tables.curves_table(report, ranker),
        "parts": tables.parts_table(report, ranker),
        "ablation": tables.ablation_table(report, ranker),
        "data_set": tables.data_set_table(report),
        "files": list(downloads(shown)),
        "previous": _FINISHED.filter(pk__lt=run_id).only("name").order_by("pk").last(),
    }
    return render(request, "evaluation/run.html", context)


@staff_only
@require_safe
def compare(request: HttpRequest) -> HttpResponse:
    numbers = [number(request.GET.get(name)) for name in ("earlier", "later")]
    if not all(numbers):
        messages.error(request, "Choose two runs to compare.")
        return redirect("evaluation")
    earlier, later = (get_object_or_404(_FINISHED, pk=each) for each in numbers)
    changes = comparison(earlier.outcome["trials"], later.outcome["trials"])
    by_ranker = tables.comparison_tables(changes, earlier.pk, later.pk)
    context = {
        "pair": (earlier, later),
        "note": tables.comparison_note(changes),
        "sections": [(ranker, table, changes["rankers"][ranker]["moved"]) for ranker, table in by_ranker.items()],
    }
    return render(request, "evaluation/compare.html", context)


@staff_only
@require_safe
def plot(request: HttpRequest, run_id: int, name: str) -> HttpResponse:
    if draw := plots(get_object_or_404(_FINISHED, pk=run_id).summary).get(name):
        return HttpResponse(draw(), content_type="image/png", headers={"Cache-Control": "private, max-age=600"})
    raise Http404("No such plot.")


@staff_only
@require_safe
def download(request: HttpRequest, run_id: int, name: str) -> HttpResponse:
    if write := downloads(get_object_or_404(_FINISHED, pk=run_id)).get(name):
        kind = "csv" if name.endswith(".csv") else "plain"
        headers = {"Content-Disposition": content_disposition_header(True, f"termula-{run_id}-{name}")}
        return HttpResponse(write(), content_type=f"text/{kind}; charset=utf-8", headers=headers)
    raise Http404("No such file.")


@staff_only
@require_POST
def delete(request: HttpRequest, run_id: int) -> HttpResponse:
    get_object_or_404(Run.objects.only("pk"), pk=run_id).delete()
    messages.success(request, f"Run {run_id} is deleted.")
    return redirect("evaluation")


def _started(request: HttpRequest, plan: Plan, name: str) -> HttpResponse:
    planned = plan_run(plan, name=name, author=request.user.get_username())
    evaluation_job(planned.pk)
    return redirect("run", planned.pk)
