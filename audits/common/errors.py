import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db import IntegrityError
from django.utils.translation import gettext as _

if TYPE_CHECKING:  # the `ems` command imports this module before Django has loaded any model
    from audits.common.models import Change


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
    """Someone else saved the record after it was read. `changes` are their notes in its history, newest first."""

    MOST_CHANGES = 20

    def __init__(self, version: int, conflicts: list[Conflict], changes: Sequence["Change"] = ()) -> None:
        super().__init__(_("Someone else changed this record after you opened the page, so nothing was saved."))
        self.version = version
        self.conflicts = conflicts
        self.changes = changes


class Deleted(Refusal):
    def __init__(self) -> None:
        super().__init__(_("Something that this needs has just been deleted, so nothing was saved."))


def as_refusal(error: Exception) -> Refusal | None:
    """The refusal to show for an error, or None if the error is a fault of ours.

    A record can be deleted between reading it and using it. The database then refuses the write, and the transaction
    is undone.
    """
    if isinstance(error, Refusal):
        return error
    is_broken_link = isinstance(error, IntegrityError) and "foreign key" in str(error).lower()
    if is_broken_link or isinstance(error, ObjectDoesNotExist):
        logging.error("Taken for a record that was deleted meanwhile: %r", error)
        return Deleted()
    return None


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
