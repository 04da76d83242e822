"""The responsibility matrix and the annual programme."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.campaigns.matrix import set_responsibilities as set_responsibilities
from audits.campaigns.models import Audit, Item, PlannedMonth, Programme
from audits.common import history
from audits.common.errors import Refusal, require

YEARS = range(1996, 2201)


@transaction.atomic
def save_programme(programme: Programme, by: User, *, months: Collection[tuple[int, int]], **values: Any) -> Programme:
    """`months` holds (department, month) for every planned audit. A programme that changes needs approving again."""
    require(by.can_manage)
    read = history.locked(programme).version if programme.pk else None
    planned = {(each.department_id, each.month): each for each in programme.months.all()} if programme.pk else {}
    if programme.pk and planned.keys() != set(months):
        history.claim(programme, values.pop("version", None))
    history.save(programme, by, **values)
    if programme.version != read:
        signed = {"prepared_by": by, "prepared_on": timezone.localdate(), "approved_by": None, "approved_on": None}
        Programme.objects.filter(pk=programme.pk).update(**signed)
        programme.refresh_from_db()
    for department, month in set(months) - planned.keys():
        history.create(PlannedMonth(programme=programme, department_id=department, month=month), by, on=programme)
    for cell in planned.keys() - set(months):
        history.delete(planned[cell], by, on=programme)
    return programme


@transaction.atomic
def approve_programme(programme: Programme, by: User, *, version: int | None = None) -> Programme:
    """`version` is the one that the approver read."""
    require(by.can_manage)
    if version not in (None, history.locked(programme).version):
        raise Refusal(_("The programme has changed since you opened it. Read it again before approving."))
    history.update(programme, by, approved_by=by, approved_on=timezone.localdate(), reason=_("Approved"))
    return programme


def plan_of(year: int) -> dict[str, Any]:
    """What an audit takes from the year's programme."""
    stated = Programme.objects.filter(year=year).order_by().values_list("purpose", "scope", "other_criteria", "team")
    if not (rows := list(stated)):  # one for each member of the team
        return {}
    texts = zip(("objectives", "scope", "other_criteria"), rows[0], strict=False)
    team = User.objects.auditors().filter(pk__in=[row[-1] for row in rows]).values_list("pk", flat=True)
    return {name: text for name, text in texts if text} | {"team": team}


@dataclass(frozen=True)
class Progress:
    department: Department
    planned: set[int]  # months
    audited: dict[int, Audit]

    @property
    def done(self) -> int:
        """An audit held a month early or late still counts."""
        return min(len(self.planned), len(self.audited))

    @property
    def months(self) -> list[tuple[int, bool, Audit | None]]:
        return [(month, month in self.planned, self.audited.get(month)) for month in range(1, 13)]


def progress(year: int) -> list[Progress]:
    """For each department, the months planned and the closed audits in which it, or the whole firm, got a verdict."""
    planned = defaultdict(set)
    for department, month in PlannedMonth.objects.filter(programme__year=year).values_list("department", "month"):
        planned[department].add(month)
    held = Audit.objects.filter(kind=Audit.Kind.INTERNAL, starts_on__year=year).exclude(state=Audit.State.OPEN)
    audits = held.only("title", "starts_on").in_bulk()
    audited: dict[int | None, dict[int, Audit]] = defaultdict(dict)
    judged = Item.objects.filter(audit__in=audits).exclude(verdict="").order_by()
    for department, audit in judged.values_list("department", "audit").distinct():
        audited[department][audits[audit].starts_on.month] = audits[audit]
    return [Progress(each, planned[each.pk], audited[None] | audited[each.pk]) for each in Department.objects.all()]


def due_departments(year: int) -> list[Department]:
    """Those whose planned month has come and that have not been audited for it; or else those of the next month."""
    waiting = {each.department: left[0] for each in progress(year) if (left := sorted(each.planned)[each.done :])}
    today = timezone.localdate()
    until = max(today.month if year == today.year else 1, min(waiting.values(), default=1))
    return [department for department, month in waiting.items() if month <= until]
