from collections.abc import Callable

from django.contrib.auth import logout
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation

from audits.common.middleware import HtmxRequest


class SignedInMiddleware(LoginRequiredMiddleware):
    """Every view needs a signed-in user whose access has not ended, unless it is marked `login_not_required`."""

    def process_request(self, request: HttpRequest) -> None:
        user = request.user
        if not user.is_authenticated:
            return
        if request.headers.get("Ems-User", str(user.pk)) != str(user.pk):
            request.user = AnonymousUser()  # a browser's unsent work belongs to whoever typed it
        elif not user.has_access:
            logout(request)
        elif user.language:
            translation.activate(user.language)

    def handle_no_permission(self, request: HtmxRequest, view_func: Callable) -> HttpResponse:  # type: ignore[override]
        if request.htmx or request.headers.get("Accept") == "application/json":
            # A script would follow a redirect and take the sign-in page for an answer.
            return HttpResponse(status=401, headers={"HX-Redirect": reverse("account_login")})
        return super().handle_no_permission(request, view_func)
