import logging

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from audits.common import shown
from audits.common.errors import Refusal, StaleWrite, as_refusal


class HtmxRequest(HttpRequest):
    """A request that has passed django-htmx's middleware."""

    htmx: HtmxDetails


class RefusedRedirect(HttpResponseRedirect):
    """Back to the page that was posted from, with nothing done."""


class RefusalMiddleware(MiddlewareMixin):
    """Tell the person why, wherever a view lets a refusal through."""

    def process_request(self, request: HttpRequest) -> None:
        if "\0" in request.path:  # PostgreSQL cannot even compare with it
            raise BadRequest

    def process_exception(self, request: HtmxRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, FileNotFoundError):
            logging.error("A file is missing: %s", exception)
            exception = Refusal(_("A stored file is missing. The administrator can find out which with “ems verify”."))
        refusal = as_refusal(exception)
        if refusal is None:
            return None
        status = 409 if isinstance(refusal, StaleWrite) else 422
        if request.htmx or request.headers.get("Accept") == "application/json":
            return JsonResponse({"error": str(refusal)}, status=status)
        page: dict[str, object] = {"cause": refusal, "shows_typed": shown.INPUT_NAME in request.POST}
        back = page_posted_from(request)
        if isinstance(refusal, StaleWrite):
            page |= {"changes": refusal.changes, "conflicts": refusal.conflicts, "back": back}
        elif back and shown.INPUT_NAME not in request.POST:  # a form with fields would come back empty
            messages.error(request, str(refusal))
            return RefusedRedirect(back)
        return render(request, "common/refused.html", page, status=status)


def page_posted_from(request: HttpRequest) -> str:
    """Its address, if it is one of this site's."""
    origin = request.headers.get("Referer", "")
    if request.method == "POST" and url_has_allowed_host_and_scheme(origin, request.get_host()):
        return origin
    return ""
