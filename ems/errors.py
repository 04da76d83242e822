"""The answer to a request that Django turns away before any view."""

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views import defaults


def refuse(request: HttpRequest, cause: str, status: int) -> HttpResponse:
    """As a page for a person, and as JSON for a script."""
    if "text/html" in request.headers.get("Accept", ""):
        return render(request, "common/refused.html", {"cause": cause}, status=status)
    return JsonResponse({"error": cause}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        with translation.override(translation.get_language_from_request(request)):
            message = _(
                "This site does not answer to the name “%(name)s”. Open it by the server’s IP address. "
                "An administrator can then enter the name under Settings, Server."
            )
            return refuse(request, message % {"name": request.headers.get("Host", "")[:100]}, 400)
    if isinstance(exception, TooManyFilesSent):
        message = _("At most %(limit)s files can be sent at once. Nothing was stored: send them in smaller groups.")
        return refuse(request, message % {"limit": settings.DATA_UPLOAD_MAX_NUMBER_FILES}, 400)
    if isinstance(exception, TooManyFieldsSent | RequestDataTooBig):
        return refuse(request, _("The form holds too much. Nothing was saved: go back and send less at a time."), 400)
    return defaults.bad_request(request, exception)
