import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from audits.accounts import people
from audits.accounts.models import User
from audits.common import commands
from audits.common.errors import Refusal


class Command(commands.Command):
    help = "Give a user a new password, asked for or read from standard input. It signs them out everywhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--reset-sign-in", action="store_true", help="also remove two-step and company sign-in, and API tokens"
        )

    def handle(self, *args: Any, username: str, reset_sign_in: bool, **options: Any) -> None:
        if not (user := User.objects.filter(username__iexact=username).first()):
            raise Refusal(_("There is no user named “%(username)s”.") % {"username": username})
        password = getpass(_("New password") + ": ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
        try:
            validate_password(password, user)
        except ValidationError as error:
            raise Refusal(" ".join(error.messages)) from error
        people.set_password(user, None, password)
        if reset_sign_in:
            people.remove_sign_in_methods(user, None)
        self.stdout.write(_("The password has been changed."))
