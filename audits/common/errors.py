from collections.abc import Callable
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _


class Refusal(Exception):
    """Something a person asked for cannot be done. The message names the cause; `field` is the input at fault."""

    def __init__(self, message: object, field: str | None = None) -> None:
        super().__init__(str(message))
        self.field = field


@dataclass(frozen=True)
class Conflict:
    label: str
    theirs: str
    yours: str


class StaleWrite(Refusal):
    """Someone else saved the record after it was read."""

    def __init__(self, version: int, conflicts: list[Conflict]) -> None:
        super().__init__(_("Someone else changed this record while you were editing it. Nothing was overwritten."))
        self.version = version
        self.conflicts = conflicts


def require(allowed: object) -> None:
    if not allowed:
        raise PermissionDenied


def passes(check: Callable[..., None], *arguments: object) -> bool:
    """For showing a button only where its check would let it through."""
    try:
        check(*arguments)
    except (PermissionDenied, Refusal):
        return False
    return True
