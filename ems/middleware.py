"""What holds for every request, whichever room answers it."""

import logging
import re
import shutil
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest
from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from audits.api.base import PersonalToken

MB = 2**20
SMALL_BODY = MB  # all that someone who has not signed in may send
SPARE_DISK = 200 * MB  # what an upload must leave for the database


class CompressionMiddleware(GZipMiddleware):
    """Compress pages, except where their length could give a secret away (BREACH).

    That takes requests made by another site. Beyond this, Django masks the CSRF token and pads each answer at random.
    """

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        is_page = not response.streaming and response.get("Content-Type", "").startswith(
            ("text/html", "application/json")
        )
        from_here = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if is_page and from_here and not request.path.startswith("/account/"):
            return super().process_response(request, response)
        return response


class LimitsMiddleware(MiddlewareMixin):
    """Turn away a body that is too large before any of it is kept, and values that no database can hold."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.META.get("QUERY_STRING"):
            request.GET = _tamed(request.GET)  # type: ignore[assignment]
        length = request.META.get("CONTENT_LENGTH") or "0"
        size = int(length) if length.isdecimal() else 0
        if size <= SMALL_BODY:
            return None
        if size > settings.MAX_UPLOAD_MB * MB:
            cause = _("An upload may have %(limit)s MB at most.") % {"limit": settings.MAX_UPLOAD_MB}
            return _refusal(request, cause, 413)
        if not (request.user.is_authenticated or (request.path.startswith("/api/") and PersonalToken()(request))):
            return _refusal(request, _("Sign in first, then send it again."), 401)
        if shutil.disk_usage(settings.DATA_DIR).free < 2 * size + SPARE_DISK:  # it is received, then stored
            return _refusal(request, _("The server’s disk is almost full. Tell the administrator."), 507)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> None:
        if isinstance(exception, OverflowError | DataError):
            logging.error("Refused a value sent to %r: %s", request.path, exception)
            raise BadRequest from exception


def _tamed(query: QueryDict) -> QueryDict:
    """Without NUL, which PostgreSQL cannot compare with, and without numbers too long for `int`."""
    tamed = QueryDict(mutable=True)
    for name, values in query.lists():
        tamed.setlist(name, [re.sub(r"(\d{100})\d+", r"\1", value.replace("\0", "")) for value in values])
    return tamed


def _refusal(request: HttpRequest, cause: str, status: int) -> HttpResponse:
    if "text/html" in request.headers.get("Accept", ""):
        return render(request, "common/refused.html", {"cause": cause}, status=status)
    return JsonResponse({"error": cause}, status=status)
