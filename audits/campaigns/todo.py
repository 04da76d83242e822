from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, prefetch_related_objects
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.campaigns.models import Audit, Finding, Item, Session
from audits.campaigns.models.findings import Stage
from audits.common.todos import MOST, NOTICE, Todo


def todo(user: User) -> Iterator[Todo]:
    yield from _findings(user)
    if user.can_audit:
        yield from _audits(user)
    if user.qualified_until and user.qualified_until <= timezone.localdate() + NOTICE:
        yield Todo(_("Renew the qualification"), user.qualification, reverse("accounts:profile"), user.qualified_until)


def _findings(user: User) -> Iterator[Todo]:
    waiting: Any = Finding.objects.unfinished()
    # Managers see all that is to be verified, since the auditor who raised it may have done some of the work.
    if not user.can_manage:
        in_team = Q(audit__leader=user) | Q(audit__in=Audit.objects.filter(team=user))
        waiting = waiting.filter(Q(department__in=user.department_ids) | Q(raised_by=user) | in_team)
    waiting = waiting.only("year", "serial", "fact", "due", "kind", "department", "raised_by")
    found = list(waiting.with_stage().annotate(leader=F("audit__leader")).order_by("due")[: 8 * MOST])
    to_verify = [each for each in found if each.stage == Stage.VERIFYING and user.can_audit]
    prefetch_related_objects(to_verify, "answered_by", "actions__worked_by", "actions__evidence")
    answers_for = user.department_ids | (_unstaffed() if found and user.can_manage else set())
    for finding in found:
        if step := _step(finding, user, answers_for):
            yield Todo(step, str(finding), finding.get_absolute_url(), finding.due)


def _unstaffed() -> set[int]:
    """Departments where there is nobody to ask."""
    staff = dict(User.objects.staff().order_by().values_list("pk", "department"))
    heads = Department.objects.values_list("pk", "head")
    return {pk for pk, head in heads if head not in staff} - set(staff.values())


def _step(finding: Any, user: User, answers_for: set[int]) -> str | None:
    rules = user.can_audit and user.pk in (finding.raised_by_id, finding.leader)
    if finding.stage == Stage.DISPUTED:
        return _("Answer the objection") if rules else None
    if finding.stage == Stage.VERIFYING:
        is_asked = rules or user.can_manage or (user.can_audit and finding.department_id not in user.department_ids)
        step = _("Check and close") if finding.is_observation else _("Verify")
        return step if is_asked and finding.may_close(user) else None
    steps = {Stage.RAISED: _("Confirm the fact"), Stage.ANSWERING: _("Fill in the response")}
    answers = finding.department_id in answers_for if finding.department_id else finding.raised_by_id == user.pk
    return steps.get(finding.stage) if answers and finding.may_answer(user) else None


def _audits(user: User) -> Iterator[Todo]:
    unaudited = Exists(Item.objects.filter(audit=OuterRef("pk"), verdict=""))
    begun = Audit.objects.only("kind", "title", "ends_on", "leader", "version").filter(
        state=Audit.State.OPEN, starts_on__lte=timezone.localdate() + NOTICE
    )
    scheduled = Exists(Session.objects.filter(audit=OuterRef("pk"), auditor=user))
    own = begun.filter(Q(leader=user) | Q(team=user)).annotate(has_open_rows=unaudited, is_scheduled=scheduled)
    for audit in own.distinct()[:MOST]:
        due = audit.ends_on if audit.version > 1 else None  # until its plan is edited, nobody has chosen the dates
        visits = list(audit.sessions.visits_of(user).select_related("department")) if audit.is_scheduled else []
        if visits and (visit := _next_visit(audit, user, visits)):
            yield visit
        elif audit.has_open_rows and (not visits or audit.leader_id == user.pk):
            yield Todo(_("Go to the checklist"), audit.title, reverse("campaigns:checklist", args=[audit.pk]), due)
        elif audit.leader_id == user.pk:
            yield Todo(str(audit.words["close"]), audit.title, audit.get_absolute_url(), due)
    if user.can_manage:
        for closed in Audit.objects.filter(state=Audit.State.CLOSED).only("title")[:MOST]:
            yield Todo(_("Approve"), closed.title, closed.get_absolute_url())


def _next_visit(audit: Audit, user: User, visits: list[Session]) -> Todo | None:
    """While any of the auditor's own rows has no verdict."""
    rows = list(audit.items.assigned_to(user, audit).values_list("department", "verdict"))
    if not (waiting := [department for department, verdict in rows if not verdict]):
        return None
    visit = next((each for each in visits if each.department_id in waiting), visits[0])
    place = f"{visit.department or visit.activity} {visit.starts:%H:%M}"
    url = reverse("campaigns:checklist", args=[audit.pk], query={"mine": "on"})
    return Todo(
        _("Go to the checklist"), f"{audit} · {place} · {len(rows) - len(waiting)} / {len(rows)}", url, visit.day
    )
