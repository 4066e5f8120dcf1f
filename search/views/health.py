"""The health route, for load balancers and monitors."""

from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from search.site.health import site_checks


@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """Visitors learn which part is at fault; only staff learn why."""
    checks = list(site_checks())
    states = {check.part: check.state for check in checks}
    status = next((state for state in ("failing", "warning") if state in states.values()), "ok")
    report = {"status": status, "checks": states}
    if states["database"] == "ok" and request.user.is_staff:
        report["details"] = {check.part: check.detail for check in checks}
    return JsonResponse(report, status=503 if status == "failing" else 200)


urlpatterns = [path("health", health, name="health")]
