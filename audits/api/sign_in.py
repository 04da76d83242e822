"""API tokens are a way to sign in, which `accounts` ends together with the others."""

from django.db.models import QuerySet

from audits.accounts.models import User
from audits.api.models import Token


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(user=user)
