"""A forgotten password: a link by mail that works once, for an hour."""

import hashlib
import logging
import secrets
import threading

from django.core.cache import cache
from django.core.mail import EmailMessage
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.pages import site_url

VALID_FOR = 3600  # seconds


def mail_links(name: str) -> None:
    """To the accounts with this username or address. Neither the answer nor its timing tells whether there are any."""
    users = User.objects.current().filter(Q(username__iexact=name) | Q(email__iexact=name)).exclude(email="")
    tokens = [(user, secrets.token_urlsafe(32)) for user in users]
    if tokens:
        cache.set_many({_key(token): (user.pk, _state(user)) for user, token in tokens}, VALID_FOR)
    else:
        cache.set(_key(""), None, VALID_FOR)  # writing takes most of the time, so it is done here too
    letters = [_letter(user, token) for user, token in tokens]
    threading.Thread(target=_send, args=[letters]).start()


def user_for(token: str) -> User | None:
    pk, state = cache.get(_key(token)) or (0, None)
    user = User.objects.current().filter(pk=pk).first()
    return user if user and _state(user) == state else None


def _key(token: str) -> str:
    return f"reset:{hashlib.sha256(token.encode()).hexdigest()}"


def _state(user: User) -> tuple[str, str]:
    """What must be unchanged for a link to work: the password, the sign-in epoch and the address."""
    return user.get_session_auth_hash(), user.email


def _letter(user: User, token: str) -> EmailMessage:
    link = site_url() + reverse("accounts:new_password", args=[token])  # never the request's Host, which anyone sets
    text = _("To choose a new password for %(username)s, open this link within an hour. If you did not ask, ignore it.")
    subject = _("Choose a new password")
    return EmailMessage(f"[ems] {subject}", f"{text % {'username': user.username}}\n\n{link}\n", to=[user.email])


def _send(letters: list[EmailMessage]) -> None:
    for letter in letters:
        try:
            letter.send()
        except OSError as error:
            logging.error("A password link could not be mailed: %s", error)
