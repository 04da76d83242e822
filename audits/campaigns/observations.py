"""Raising all of an audit's observations from their rows' notes."""

from collections.abc import Sequence

from django.db import transaction

from audits.accounts.models import User
from audits.campaigns.findings import raise_from_row
from audits.campaigns.models import Audit, Finding
from audits.campaigns.models.items import ItemQuerySet
from audits.campaigns.planning import begin_change
from audits.campaigns.unseen_changes import changes_of_rows

BATCH = 25  # findings raised in one transaction; each copies its row's evidence and citations, and may send a letter


def ready_to_raise(audit: Audit, by: User) -> ItemQuerySet:
    """The rows that need no further input from this person: they have notes, and an observation has no grade."""
    if not audit.raises_findings:
        return audit.items.none()
    raised = Finding.objects.standing().filter(item__audit=audit).values("item")
    noted = audit.items.filter(verdict=Finding.Kind.OBSERVATION, notes__regex=r"\S").exclude(pk__in=raised)
    return noted.exclude(department__in=audit.barred_departments(by))


@transaction.atomic
def raise_batch(audit: Audit, by: User, item_ids: Sequence[int], last_change: int) -> None:
    """Raise the observations of those of these rows that are still ready, and unchanged since `last_change`."""
    begin_change(audit, by)
    rows = ready_to_raise(audit, by).filter(pk__in=item_ids)
    changed = changes_of_rows(rows).filter(pk__gt=last_change).values("record_id")
    for item in rows.exclude(pk__in=changed):
        raise_from_row(item, by)
