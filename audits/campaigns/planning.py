"""Setting up an audit: its plan, its checklists and its schedule."""

from collections.abc import Collection
from typing import Any

from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.accounts.models import Department, User
from audits.campaigns.checklist_building import add_rows, audit_topics, copied_rows, matrix_rows, question_rows
from audits.campaigns.models import Audit, Exemption, Session
from audits.common import history
from audits.common.errors import Refusal, require
from audits.common.models import Change
from audits.common.todos import Todo
from audits.jobs.mail.letters import tell
from audits.reports.issuing import check_deletable, signed_copies
from audits.standards.models import Standard


class Start(models.TextChoices):
    """Where a new audit's checklist comes from."""

    WHOLE = "whole", gettext_lazy("One checklist for the whole firm")
    MATRIX = "matrix", gettext_lazy("A checklist for each department, from the responsibility matrix")
    COPY = "copy", gettext_lazy("Copy the checklists of an earlier audit")
    EMPTY = "empty", gettext_lazy("Empty, to import our own checklist")


@transaction.atomic
def create_audit(
    by: User,
    *,
    standards: Collection[Standard],
    start: str = Start.WHOLE,
    earlier: Audit | None = None,
    departments: Collection[Department] = (),
    **values: Any,
) -> Audit:
    """`by` leads it unless `leader` says otherwise. `departments` narrows a start from the matrix."""
    require(by.can_audit)
    criteria = list(standards)
    if earlier:
        start = Start.COPY
    if start == Start.COPY:
        if not earlier:
            raise Refusal(_("Choose the audit to copy."), "earlier")
        criteria = list(dict.fromkeys([*earlier.standards.all(), *criteria]))
        copied = {"objectives": earlier.objectives, "scope": earlier.scope, "other_criteria": earlier.other_criteria}
        values = copied | values
    if not criteria:
        raise Refusal(_("Choose at least one standard."), "standards")
    audit = history.create(Audit(leader=by), by, standards=criteria, **values)
    check_days(audit)
    if start == Start.WHOLE:
        add_rows(audit, question_rows(audit_topics(criteria)))
    elif start == Start.MATRIX:
        build_from_matrix(audit, by, departments)
    elif earlier:
        add_rows(audit, copied_rows(earlier))
    return audit


def begin_change(audit: Audit, by: User) -> None:
    """Lock the audit. Refuse unless this person may lead it and it is open."""
    require(audit.may_lead(by))
    history.locked(audit).check_open()


@transaction.atomic
def edit_audit(audit: Audit, by: User, **values: Any) -> Audit:
    begin_change(history.locked(audit), by)
    current = set(audit.standards.all())
    for standard in current - set(values.get("standards", current)):
        if audit.items.filter(clauses__standard=standard).exists():
            raise Refusal(
                _("Rows of this audit cite %(standard)s, so it must stay.") % {"standard": standard}, "standards"
            )
    history.update(audit, by, **values)
    check_days(audit)
    return audit


@transaction.atomic
def delete_audit(audit: Audit, by: User) -> None:
    begin_change(audit, by)
    if audit.items.worked_on().exists():
        raise Refusal(_("Work has been recorded in this audit, so it cannot be deleted."))
    check_deletable(audit)
    history.delete(audit, by)


@transaction.atomic
def build_from_matrix(audit: Audit, by: User, departments: Collection[Department] = ()) -> Audit:
    begin_change(audit, by)
    if not (new := matrix_rows(audit, [department.pk for department in departments])):
        raise Refusal(_("The responsibility matrix has nothing to add for these standards. Fill it in first."))
    add_rows(audit, new)
    reason = _("Added %(count)s rows from the responsibility matrix.") % {"count": len(new)}
    history.note(audit, by, Change.Kind.CHANGED, reason=reason)
    return audit


@transaction.atomic
def remove_department(audit: Audit, by: User, department: Department) -> Audit:
    """Take a department out, with its checklist and visits.

    Only from an internal audit, because only that report names the departments that were not covered.
    """
    require(audit.kind == Audit.Kind.INTERNAL)
    begin_change(audit, by)
    filed = signed_copies(audit).filter(department=department)
    if audit.items.filter(department=department).worked_on().exists() or filed.exists():
        raise Refusal(_("Work has been recorded for %(department)s, so it must stay.") % {"department": department})
    for parts in (audit.items, audit.sessions, audit.exemptions):
        parts.filter(department=department).delete()
    reason = _("Took %(department)s out of the audit.") % {"department": department}
    history.note(audit, by, Change.Kind.CHANGED, reason=reason)
    return audit


@transaction.atomic
def save_session(session: Session, by: User, *, reason: str = "", **values: Any) -> Audit:
    audit = session.audit
    begin_change(audit, by)
    earlier_auditor = history.locked(session).auditor if session.pk else None
    history.save(session, by, on=audit, **values)
    if session.ends <= session.starts:
        raise Refusal(_("The end must come after the start."), "ends")
    if not (session.department or session.activity):
        raise Refusal(_("Choose a department, or name the activity."), "department")
    if session.auditor and session.department and session.department_id in audit.barred_departments(session.auditor):
        excuse(audit, by, auditor=session.auditor, department=session.department, reason=reason)
    if session.auditor and session.auditor not in (by, earlier_auditor):
        url = reverse("campaigns:checklist", args=[audit.pk], query={"mine": "on"})
        tell(session.auditor, lambda: [Todo(_("Go to the checklist"), f"{audit} · {session}", url, session.day)])
    return _fit_plan_to(session, by)


def _fit_plan_to(session: Session, by: User) -> Audit:
    """Add the session's auditor to the audit's team, and widen the audit's dates to include its day."""
    audit = session.audit
    team = set(audit.team.all())
    if session.auditor and session.auditor != audit.leader:
        team.add(session.auditor)
    days = [session.day]
    if _has_chosen_dates(audit):
        days += [audit.starts_on, audit.ends_on]
    return history.save(audit, by, team=team, starts_on=min(days), ends_on=max(days))


def _has_chosen_dates(audit: Audit) -> bool:
    """A new audit's dates are only the day on which it was made, until it is planned or has a verdict."""
    is_untouched = audit.version == 1 and audit.starts_on == audit.ends_on and audit.sessions.count() == 1
    return not is_untouched or audit.items.exclude(verdict="").exists()


@transaction.atomic
def delete_session(session: Session, by: User) -> None:
    begin_change(session.audit, by)
    history.delete(session, by, on=session.audit)


@transaction.atomic
def excuse(audit: Audit, by: User, *, auditor: User, department: Department, reason: str) -> None:
    """Record why an auditor audits their own department."""
    require(audit.may_lead(by) or (by == auditor and audit.may_record(by)))
    history.locked(audit).check_open()
    if not reason.strip():
        message = _("%(auditor)s belongs to %(department)s. Choose another auditor, or record the reason.")
        raise Refusal(message % {"auditor": auditor, "department": department}, "reason")
    if department.pk in audit.barred_departments(auditor):
        history.create(
            Exemption(audit=audit, auditor=auditor, department=department, reason=reason), by, on=audit, reason=reason
        )


def check_days(audit: Audit) -> None:
    if audit.ends_on < audit.starts_on:
        raise Refusal(_("The end must come after the start."), "ends_on")
