"""Refusing an act on an audit whose rows or plan have changed since its page was opened.

An audit's version does not count changes of its rows. So such a page carries the id of the history's latest entry.
"""

from django.db.models import Max, QuerySet

from audits.campaigns.models import Audit, Item
from audits.common.errors import StaleWrite
from audits.common.models import Change


def latest_change() -> int:
    """Read it before what the page shows, so that no change is missed."""
    return Change.objects.aggregate(last=Max("id", default=0))["last"]


def changes_of_rows(rows: QuerySet[Item]) -> QuerySet[Change]:
    return Change.objects.filter(model=Item._meta.label_lower, record_id__in=rows.values("pk"))


def check_audit(audit: Audit, last_change: int | None, rows: QuerySet[Item]) -> None:
    """Refuse if these rows, or the audit's plan or schedule, have changed. None skips the check."""
    own = Change.objects.filter(model=Audit._meta.label_lower, record_id=audit.pk)
    check(audit, last_change, own | changes_of_rows(rows))


def check(audit: Audit, last_change: int | None, changes: QuerySet[Change]) -> None:
    """Refuse if any of these changes came later. The refusal shows them, so check the permission first."""
    if last_change is None:
        return
    unseen = list(changes.filter(pk__gt=last_change).select_related("by")[: StaleWrite.MOST_CHANGES])
    if unseen:
        name_their_rows([change for change in unseen if change.model == Item._meta.label_lower])
        raise StaleWrite(audit.version, [], unseen)


def name_their_rows(changes: list[Change]) -> None:
    """Make entries of rows' histories say which row they are about, for showing them under the audit. Saves nothing."""
    rows = Item.objects.select_related("department").in_bulk({change.record_id for change in changes})
    for change in changes:
        row = rows[change.record_id]
        change.part_model = change.part_model or change.model
        change.part = " · ".join(str(name) for name in (change.part, row.department, row) if name)
