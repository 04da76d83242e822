"""Saying that the disk is full, where a request would end in a server error, "too many attempts" or a traceback."""

import logging
import sys
import time
from collections.abc import Callable
from typing import Any

from django.core.signals import got_request_exception
from django.db import DatabaseError, connection
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from audits.common import storage

REMEMBERED_FOR = 60  # seconds

# Of this process. It is all that we know of a disk that we cannot measure, such as a database server's.
_last_failure: float | None = None


def is_full() -> bool:
    has_just_failed = _last_failure is not None and time.monotonic() - _last_failure < REMEMBERED_FOR
    return has_just_failed or storage.free_space() < storage.LEAST_FREE


def _notice(error: BaseException | None) -> None:
    global _last_failure
    is_measurable = storage.free_space() < storage.LEAST_FREE  # then freeing space shows at once
    if storage.is_disk_full(error) and not is_measurable:
        _last_failure = time.monotonic()


@receiver(got_request_exception)
def _request_failed(**details: Any) -> None:
    _notice(sys.exception())


def _watch_statement(execute: Callable, *arguments: Any) -> object:
    """The cache hides its database errors, and django-allauth takes a count that it cannot write for too high."""
    try:
        return execute(*arguments)
    except DatabaseError as error:
        _notice(error)
        raise


class FullDiskMiddleware:
    """It comes first, because saving the session or receiving an upload fails outside the view."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with connection.execute_wrapper(_watch_statement):
            response = self.get_response(request)
        if response.status_code not in (429, 500) or not is_full():
            return response
        if "text/html" not in request.headers.get("Accept", "") or request.headers.get("HX-Request"):
            return JsonResponse({"error": str(storage.DISK_FULL)}, status=507)
        # Without the request: the menu would need the database.
        return HttpResponse(render_to_string("common/refused.html", {"cause": storage.DISK_FULL}), status=507)


class OneLineFilter(logging.Filter):
    """In the log, a full disk is one line. Its traceback would say nothing more."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if storage.is_disk_full(error):
            record.msg, record.args = "The disk is full (%s): %s", (error, record.getMessage())
            record.exc_info = record.exc_text = None
        return True
