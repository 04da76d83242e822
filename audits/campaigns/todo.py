from collections.abc import Iterator
from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, When, prefetch_related_objects
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.campaigns.models import Audit, Finding, Item
from audits.campaigns.models.findings import Stage
from audits.common.todo import MOST, NOTICE, Todo


def todo(user: User) -> Iterator[Todo]:
    yield from _findings(user)
    if user.can_audit:
        yield from _audits(user)
    if user.qualified_until and user.qualified_until <= timezone.localdate() + NOTICE:
        yield Todo(_("Renew the qualification"), user.qualification, reverse("accounts:profile"), user.qualified_until)


def _findings(user: User) -> Iterator[Todo]:
    answers = Q(department__in=user.department_ids) | Q(department=None, raised_by=user)
    if user.can_manage:  # where there is nobody else to ask
        staff = User.objects.staff()
        answers |= Q(department__in=Department.objects.exclude(head__in=staff).exclude(members__in=staff))
    rules = Q(raised_by=user) | Q(audit__leader=user)
    in_team = Q(audit__in=Audit.objects.filter(team=user))
    # Managers see all that is to be verified, since the auditor who raised it may have done some of the work.
    concerned = Q() if user.can_manage else answers | rules | in_team
    flags = {
        name: Case(When(condition, then=True), default=False)
        for name, condition in (("answers", answers), ("rules", rules), ("in_team", in_team))
    }
    waiting: Any = Finding.objects.unfinished().filter(concerned).with_stage().annotate(**flags)
    found = list(waiting.only("year", "serial", "fact", "due", "kind", "department").order_by("due")[: 8 * MOST])
    to_verify = [each for each in found if each.stage == Stage.VERIFYING]
    prefetch_related_objects(to_verify, "answered_by", "actions__worked_by", "actions__evidence")
    for finding in found:
        if step := _step(finding, user):
            yield Todo(step, str(finding), finding.get_absolute_url(), finding.due)


def _step(finding: Any, user: User) -> str | None:
    if finding.stage == Stage.DISPUTED:
        return _("Answer the objection") if finding.rules and user.can_audit else None
    if finding.stage == Stage.VERIFYING and not finding.is_observation:
        return (
            _("Verify") if (finding.rules or finding.in_team or user.can_manage) and finding.may_close(user) else None
        )
    steps = {
        Stage.RAISED: _("Confirm the fact"),
        Stage.ANSWERING: _("Fill in the response"),
        Stage.VERIFYING: _("Close it"),
    }
    return steps.get(finding.stage) if finding.answers and finding.may_answer(user) else None


def _audits(user: User) -> Iterator[Todo]:
    unaudited = Exists(Item.objects.filter(audit=OuterRef("pk"), verdict=""))
    begun = Audit.objects.only("title", "ends_on", "leader", "version").filter(
        state=Audit.State.OPEN, starts_on__lte=timezone.localdate() + NOTICE
    )
    for audit in begun.filter(Q(leader=user) | Q(team=user)).annotate(has_open_rows=unaudited).distinct()[:MOST]:
        due = audit.ends_on if audit.version > 1 else None  # until its plan is edited, nobody has chosen the dates
        if audit.has_open_rows:
            yield Todo(_("Go to the checklist"), audit.title, reverse("campaigns:checklist", args=[audit.pk]), due)
        elif audit.leader_id == user.pk:
            yield Todo(_("Close the audit"), audit.title, audit.get_absolute_url(), due)
    if user.can_manage:
        for closed in Audit.objects.filter(state=Audit.State.CLOSED).only("title")[:MOST]:
            yield Todo(_("Approve"), closed.title, closed.get_absolute_url())
