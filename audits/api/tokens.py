import secrets

from audits.accounts.models import User
from audits.api.models import Token
from audits.common import history


def issue_token(user: User, name: str) -> str:
    """The secret, which is shown once and not kept."""
    secret = "ems_" + secrets.token_urlsafe(32)
    history.create(Token(user=user, name=name, digest=Token.digest_of(secret)), user, on=user)
    return secret


def revoke_token(token: Token) -> None:
    history.delete(token, token.user, on=token.user)
