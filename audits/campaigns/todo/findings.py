"""The findings that wait for a person."""

from collections.abc import Iterator

from django.db.models import F, Q, prefetch_related_objects
from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.campaigns.models import Audit, Finding
from audits.campaigns.models.findings import Stage
from audits.common.todos import MOST, Todo

LOOKED_AT = 8 * MOST  # many unfinished findings wait for someone else


def finding_todos(user: User) -> Iterator[Todo]:
    unfinished = Finding.objects.unfinished()
    # Managers see all that is to be verified, since the auditor who raised it may have done some of the work.
    if not user.can_manage:
        in_team = Q(audit__leader=user) | Q(audit__in=Audit.objects.filter(team=user))
        unfinished = unfinished.filter(Q(department__in=user.department_ids) | Q(raised_by=user) | in_team)
    unfinished = unfinished.only("year", "serial", "fact", "due", "kind", "department", "raised_by")
    findings = list(unfinished.with_stage().annotate(leader_id=F("audit__leader")).order_by("due")[:LOOKED_AT])
    if user.can_audit:
        to_verify = [finding for finding in findings if finding.stage == Stage.VERIFYING]
        prefetch_related_objects(to_verify, "answered_by", "actions__worked_by", "actions__evidence")

    departments = set(user.department_ids)
    if findings and user.can_manage:
        departments |= _departments_without_users()
    for finding in findings:
        if finding.stage in (Stage.DISPUTED, Stage.VERIFYING):
            is_its_auditor = user.can_audit and user.pk in (finding.raised_by_id, finding.leader_id)
            step = _auditor_step(finding, user, is_its_auditor)
        else:
            step = _department_step(finding, user, departments)
        if step:
            yield Todo(step, str(finding), finding.get_absolute_url(), finding.due)


def _departments_without_users() -> set[int]:
    """Those with neither a member nor a head who can sign in. A manager answers for them."""
    department_by_user = dict(User.objects.staff().order_by().values_list("pk", "department"))
    without_head = {pk for pk, head in Department.objects.values_list("pk", "head") if head not in department_by_user}
    return without_head - set(department_by_user.values())


def _auditor_step(finding: Finding, user: User, is_its_auditor: bool) -> str | None:
    if finding.stage == Stage.DISPUTED:
        return _("Answer the objection") if is_its_auditor else None
    is_independent_auditor = user.can_audit and finding.department_id not in user.department_ids
    is_asked = is_its_auditor or user.can_manage or is_independent_auditor
    if not (is_asked and finding.may_close(user)):
        return None
    return _("Check and close") if finding.is_observation else _("Verify")


def _department_step(finding: Finding, user: User, departments: set[int]) -> str | None:
    """`departments` are those that the person answers for. A finding with none goes to whoever raised it."""
    is_asked = finding.department_id in departments if finding.department_id else finding.raised_by_id == user.pk
    if not (is_asked and finding.may_answer(user)):
        return None
    if finding.stage == Stage.RAISED:
        return _("Confirm the fact")
    if finding.stage == Stage.ANSWERING:
        return _("Fill in the response")
    return None
