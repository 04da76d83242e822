"""A submission takes effect once, however often it arrives: a second tap, a reload, a retry on a poor connection.

Django masks the CSRF token anew for every page that it renders. So the same token with the same values is the same
submission of the same page. A program sends an `Idempotency-Key` header instead.
"""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from audits.common.middleware import RefusedRedirect

REMEMBERED_FOR = 24 * 3600  # seconds
UNDER_WAY = "under way"
UNDER_WAY_FOR = 120  # seconds: after that, whatever was handling it has died
PATIENCE = 20  # seconds that a repeat waits for the first to end


@dataclass(frozen=True)
class Outcome:
    """Where a form led, or what a program was answered."""

    location: str = ""
    status: int = 200
    json: bytes = b""


class OnceMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not _can_be_told_from_a_repeat(request):
            return self.get_response(request)
        key = _submission_key(request)
        deadline = time.monotonic() + PATIENCE
        while not cache.add(key, UNDER_WAY, UNDER_WAY_FOR):
            earlier = cache.get(key)
            if isinstance(earlier, Outcome):
                return _repeat(request, earlier)
            if earlier is None:  # the database cannot be written to, which the view will report
                break
            if time.monotonic() > deadline:
                return _still_under_way(request)
            time.sleep(0.2)
        response = self.get_response(request)
        if outcome := _outcome_of(request, response):
            _remember(request, key, outcome)
        elif cache.has_key(key):
            cache.delete(key)  # nothing was done, so it may be tried again
        return response


def _can_be_told_from_a_repeat(request: HttpRequest) -> bool:
    if request.method != "POST":
        return False
    return _is_from_program(request) or (request.user.is_authenticated and "csrfmiddlewaretoken" in request.POST)


def _key(*parts: object) -> str:
    return "submission-" + salted_hmac(__name__, repr(parts), algorithm="sha256").hexdigest()


def _form_key(request: HttpRequest) -> str:
    """One form of one rendered page, or one call of a program."""
    sender = [request.user.pk, request.headers.get("Authorization"), request.headers.get("Idempotency-Key")]
    return _key(sender, request.get_full_path(), request.POST.get("csrfmiddlewaretoken"))


def _submission_key(request: HttpRequest) -> str:
    files = hashlib.sha256()
    for _name, uploads in request.FILES.lists():
        for upload in uploads:
            for chunk in upload.chunks():
                files.update(chunk)
            upload.seek(0)
    return _key(_form_key(request), list(request.POST.lists()), files.hexdigest())


def _remember(request: HttpRequest, key: str, outcome: Outcome) -> None:
    """Only a form's latest submission: after Back and another save, the first values may be meant again."""
    form_key = _form_key(request)
    if earlier_key := cache.get(form_key):
        cache.delete(earlier_key)
    cache.set_many({key: outcome, form_key: key}, REMEMBERED_FOR)


def _is_from_program(request: HttpRequest) -> bool:
    return "Idempotency-Key" in request.headers and "Authorization" in request.headers


def _outcome_of(request: HttpRequest, response: HttpResponseBase) -> Outcome | None:
    """None if the submission was refused. A view that acts and then shows a page says so with `Content-Location`."""
    if _is_from_program(request):
        if isinstance(response, HttpResponse) and response.status_code < 300:
            return Outcome(status=response.status_code, json=response.content)
        return None
    location = response.get("Location") or response.get("Content-Location")
    if location and not isinstance(response, RefusedRedirect):
        return Outcome(location)
    return None


def _repeat(request: HttpRequest, earlier: Outcome) -> HttpResponse:
    if not earlier.location:
        return HttpResponse(earlier.json, status=earlier.status, content_type="application/json")
    messages.info(request, _("This had already been sent, and was done only once."))
    return HttpResponseRedirect(earlier.location)


def _still_under_way(request: HttpRequest) -> HttpResponse:
    cause = _("This has already been sent, and is still being worked on. Look again in a moment.")
    if _is_from_program(request):
        return JsonResponse({"detail": [{"loc": [], "msg": cause}]}, status=409)
    return render(request, "common/refused.html", {"cause": cause}, status=409)
