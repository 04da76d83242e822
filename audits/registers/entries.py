"""What is done to an entry of any register."""

from datetime import date

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common import history, storage
from audits.common.errors import Refusal, require
from audits.common.models import Change
from audits.registers.models import Objective, RegisterEntry

YEARS = range(1950, 2200)


def check_days(entry: RegisterEntry, first: str, last: str) -> None:
    """Refuse a mistyped year, and an end before the start."""
    for field in entry._meta.concrete_fields:
        if isinstance(day := getattr(entry, field.attname), date):
            check_year(day, field.name)
    start, end = getattr(entry, first), getattr(entry, last)
    if start and end and end < start:
        raise Refusal(_("The end must come after the start."), last)


def check_year(day: date, field: str) -> None:
    if day.year not in YEARS:
        raise Refusal(_("Check the year of %(day)s.") % {"day": day}, field)


@transaction.atomic
def mark_reviewed(entry: RegisterEntry, by: User, *, review_on: date, note: str = "") -> RegisterEntry:
    """Record that someone checked it and found it still right, and when to look again."""
    require(entry.may_review(by))
    if review_on <= timezone.localdate():
        raise Refusal(_("Choose a day after today."), "review_on")
    check_year(review_on, "review_on")
    reason = f"{_('Reviewed: still valid.')} {note}".strip()
    if not history.update(entry, by, review_on=review_on, reason=reason):
        history.note(entry, by, Change.Kind.CHANGED, reason=reason)
    return entry


@transaction.atomic
def delete(entry: RegisterEntry, by: User) -> None:
    """For an entry made by mistake. One that has ended keeps its place, so that past figures stay right."""
    require(by.can_audit)
    if isinstance(entry, Objective) and (entry.readings.exists() or entry.actions.exists()):
        raise Refusal(_("It has values or actions, so it cannot be deleted. Give it a due date instead."))
    for evidence in entry.evidence.all():
        evidence.delete()
        storage.release(str(evidence.file))
    history.delete(entry, by)
