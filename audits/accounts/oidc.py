"""Signing in with the company's OpenID Connect provider. It lets in existing users, and creates none."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base import Provider
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from requests import RequestException

from audits.accounts.models import User


class CompanyAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """The first sign-in ties the provider's identity to a user, who then accepts no other."""
        sociallogin.state["process"] = "login"
        if sociallogin.is_existing:
            return
        user = _user_named_by(sociallogin.account.get_provider_account().get_user_data())
        if not user or SocialAccount.objects.filter(user=user).exists():
            _turn_away(request, _("No user of this site matches your company account. Ask the administrator."))
        sociallogin.account.user = sociallogin.user = user
        sociallogin.account.save()

    def on_authentication_error(self, request: HttpRequest, provider: Provider, **details: Any) -> None:
        _fail(request, details["exception"] or details["error"])


def through_provider(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """django-allauth fetches the provider's configuration outside its own handling of errors."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except RequestException as error:
            _fail(request, error)

    return guarded


def _fail(request: HttpRequest, cause: object) -> NoReturn:
    logging.error("OpenID Connect: %s", cause)
    _turn_away(request, _("Signing in with the company account did not work. Try again, or use your password."))


def _user_named_by(claims: dict[str, Any]) -> User | None:
    if settings.OIDC_USERNAME_CLAIM:
        field, value = "username", claims.get(settings.OIDC_USERNAME_CLAIM)
    elif claims.get("email_verified") in (True, "true"):
        field, value = "email", claims.get("email")
    else:
        return None
    if not value:
        return None
    users = list(User.objects.filter(is_active=True, **{f"{field}__iexact": value}))
    return users[0] if len(users) == 1 else None


def _turn_away(request: HttpRequest, cause: str) -> NoReturn:
    messages.error(request, cause)
    raise ImmediateHttpResponse(redirect("account_login"))
