from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from audits.accounts import people
from audits.accounts.models import User


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        """A Chinese input method may have given full-width letters."""
        credentials["username"] = User.normalize_username(credentials.get("username", ""))
        return super().authenticate(request, **credentials)

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Wrong passwords are counted under the username and its epoch, so a new password starts a new count."""
        username = credentials["username"]
        epoch = User.objects.filter(username__iexact=username).values_list("sign_in_epoch", flat=True).first()
        super().pre_authenticate(request, username=f"{username} {epoch or 0}")

    def pre_login(self, request: HttpRequest, user: User, **kwargs: Any) -> HttpResponse | None:
        if user.has_access:
            return None
        return self.respond_user_inactive(request, user)

    def set_password(self, user: User, password: str) -> None:
        people.set_password(user, user, password)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("accounts:profile")

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if "/logged_" not in str(message_template):  # the page itself shows that one is signed in or out
            super().add_message(request, level, message_template, *args, **kwargs)
