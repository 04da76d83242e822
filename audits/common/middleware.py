import logging

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from audits.common.errors import Refusal


class HtmxRequest(HttpRequest):
    """A request that has passed django-htmx's middleware."""

    htmx: HtmxDetails


class RefusalMiddleware(MiddlewareMixin):
    """Tell the person why, wherever a view lets a refusal through."""

    def process_request(self, request: HttpRequest) -> None:
        if "\0" in request.path:  # PostgreSQL cannot even compare with it
            raise BadRequest

    def process_exception(self, request: HtmxRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, FileNotFoundError):
            logging.error("A file is missing: %s", exception)
            exception = Refusal(_("A stored file is missing. The administrator can find out which with “ems verify”."))
        if not isinstance(exception, Refusal):
            return None
        if request.htmx or request.headers.get("Accept") == "application/json":
            return JsonResponse({"error": str(exception)}, status=422)
        origin = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(origin, request.get_host()):
            messages.error(request, str(exception))
            return redirect(origin)
        return render(request, "common/refused.html", {"cause": exception}, status=422)
