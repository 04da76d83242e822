"""The steps of a finding: raised, confirmed or disputed, answered, acted on, verified and closed or sent back."""

from collections.abc import Collection
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from audits.accounts.models import Organisation, User
from audits.actions import workflow
from audits.actions.models import Action
from audits.campaigns import recording
from audits.campaigns.checklist_building import reference_of
from audits.campaigns.models import Finding, Item
from audits.campaigns.models.findings import Stage
from audits.campaigns.models.items import has_text, wording_of
from audits.common import history
from audits.common.errors import Refusal, require
from audits.common.language import list_of
from audits.common.todos import Todo
from audits.documents import citing
from audits.evidence.attaching import carry_over
from audits.jobs.mail.letters import tell
from audits.standards.models import Clause

State = Finding.State
FIRST_YEAR = 1996  # of ISO 14001
USUAL_TIME = timedelta(days=30)


def proposed(row: Item) -> Finding:
    """The unsaved finding that a row would raise."""
    if not row.audit.raises_findings or row.verdict not in Finding.Kind.values:
        raise Refusal(_("A finding is raised from a row that is nonconforming or an observation."))
    finding = Finding(audit=row.audit, item=row, source=row.audit.kind, kind=row.verdict, department=row.department)
    finding.fact = row.notes
    finding.reference = row.reference
    wording = row.wording
    finding.requirement = _quoted(wording, row.clauses.all()) if wording else row.question
    finding.grade = _grade(row.verdict, "")
    finding.due = timezone.localdate() + USUAL_TIME
    # An audit held in December and typed up in January keeps its own date.
    entered = history.changes_of(row.audit).last()
    if entered and row.audit.ends_on < timezone.localdate(entered.at):
        finding.raised_on = row.audit.ends_on
    return finding


@transaction.atomic
def raise_from_row(item: Item, by: User, **values: Any) -> Finding:
    """Raising it twice gives the same finding."""
    row = recording.locked_row(item)
    row.check_may_edit(by)
    if earlier := row.findings.standing().first():
        return earlier
    finding = proposed(row)
    if not row.notes.strip():
        if not values.get("fact"):
            raise Refusal(_("Write down what was seen first: it becomes the finding’s fact."))
        recording.record(row, by, notes=values["fact"])
    _number_and_create(finding, by, clauses=list(row.clauses.all()), **values)
    carry_over(row.evidence.all(), finding, by)
    citing.carry_over(row, finding, by)
    return finding


@transaction.atomic
def raise_finding(by: User, *, clauses: Collection[Clause] = (), requirement: str = "", **values: Any) -> Finding:
    """One that comes from no checklist: an external audit, a complaint, an incident."""
    require(by.can_audit)
    finding = Finding(due=timezone.localdate() + USUAL_TIME, **_reference_and_requirement(clauses, requirement))
    return _number_and_create(finding, by, clauses=clauses, **values)


def _reference_and_requirement(clauses: Collection[Clause], requirement: str) -> dict[str, str]:
    requirement = requirement or _quoted(wording_of(clauses), clauses)
    return {"reference": reference_of(clauses, []), "requirement": requirement}


def _quoted(wording: str, clauses: Collection[Clause]) -> str:
    """Nothing if the clauses have only titles."""
    return wording if has_text(wording, clauses) else ""


def _number_and_create(finding: Finding, by: User, **values: Any) -> Finding:
    history.locked(Organisation.current())  # numbers are given out one at a time
    finding.year = values.get("raised_on", finding.raised_on).year
    finding.serial = Finding.objects.filter(year=finding.year).aggregate(last=Max("serial", default=0))["last"] + 1
    values["grade"] = _grade(values.get("kind", finding.kind), values.get("grade", ""))
    history.create(finding, by, raised_by=by, **values)
    _check_days(finding)
    _ask_for_confirmation(finding, by)
    return finding


def _check_days(finding: Finding) -> None:
    year = finding.raised_on.year
    if year < FIRST_YEAR or year != finding.year or finding.raised_on > timezone.localdate():
        raise Refusal(
            _("The date must not be in the future, and must stay in the year of the finding’s number."), "raised_on"
        )
    if finding.due < finding.raised_on:
        raise Refusal(_("The end must come after the start."), "due")


def _ask_for_confirmation(finding: Finding, by: User) -> None:
    if finding.department:
        _tell(finding.department.head, gettext_lazy("Confirm the fact"), finding, by)


def _tell(user: User | None, step: StrOrPromise, finding: Finding, by: User) -> None:
    if user and user != by:
        tell(user, lambda: [Todo(str(step), str(finding), finding.get_absolute_url(), finding.due)])


def _grade(kind: str, grade: str) -> str:
    if kind == Finding.Kind.OBSERVATION:
        return ""
    return grade or Finding.Grade.MINOR


def _locked_at(finding: Finding, version: int | None, *stages: Stage) -> Finding:
    """Lock the finding and return it as stored. Refuse unless it is unchanged and at one of these stages."""
    stored = history.check_version(finding, version)
    if stored.stage not in stages:
        raise Refusal(_("This step is not open: the finding’s status is “%(stage)s”.") % {"stage": stored.stage_label})
    return stored


def _required(text: str, field: str) -> str:
    if not text.strip():
        raise Refusal(_("Give the reason."), field)
    return text


def may_edit(finding: Finding, user: User) -> bool:
    return finding.may_rule(user) and finding.is_editable


@transaction.atomic
def edit(finding: Finding, by: User, **values: Any) -> Finding:
    """Until the department has confirmed it. A row's finding has the row's kind, clauses and any department."""
    row = recording.locked_row(finding.item) if finding.item else None
    stored = _locked_at(finding, None, Stage.RAISED, Stage.DISPUTED)
    require(may_edit(stored, by))
    if row and values.keys() & _fields_given_by(row):
        raise Refusal(_("The kind, department and clauses of this finding come from its checklist row."))
    if "clauses" in values:
        typed = values.get("requirement", stored.requirement)
        quotes_old_clauses = typed == wording_of(stored.clauses.all())
        values |= _reference_and_requirement(values["clauses"], "" if quotes_old_clauses else typed)
    values["grade"] = _grade(values.get("kind", stored.kind), values.get("grade", stored.grade))
    history.update(finding, by, **values)
    _check_days(finding)
    if row and row.notes.startswith(stored.fact):
        history.update(row, by, notes=finding.fact + row.notes.removeprefix(stored.fact))
    if finding.department_id != stored.department_id:
        _ask_for_confirmation(finding, by)
    return finding


def _fields_given_by(row: Item) -> set[str]:
    """A row of the whole firm's checklist leaves the department open."""
    fields = {"kind", "clauses", "source", "raised_on"}
    if row.department_id:
        fields.add("department")
    return fields


@transaction.atomic
def extend(finding: Finding, by: User, *, due: date, reason: str, version: int | None = None) -> Finding:
    require(finding.may_rule(by))
    _locked_at(finding, version, Stage.RAISED, Stage.DISPUTED, Stage.ANSWERING, Stage.ACTING, Stage.VERIFYING)
    history.update(finding, by, due=due, reason=_required(reason, "reason"))
    _check_days(finding)
    return finding


@transaction.atomic
def confirm(finding: Finding, by: User, *, version: int | None = None) -> Finding:
    require(finding.may_answer(by))
    _locked_at(finding, version, Stage.RAISED, Stage.DISPUTED)
    return history.save(finding, by, state=State.CONFIRMED, confirmed_by=by, confirmed_on=timezone.localdate())


@transaction.atomic
def dispute(finding: Finding, by: User, *, reason: str, version: int | None = None) -> Finding:
    require(finding.may_answer(by))
    _locked_at(finding, version, Stage.RAISED)
    _tell(finding.raised_by, gettext_lazy("Answer the objection"), finding, by)
    return history.save(finding, by, state=State.DISPUTED, dispute=_required(reason, "reason"), ruling="")


@transaction.atomic
def uphold(finding: Finding, by: User, *, reason: str, version: int | None = None) -> Finding:
    """The auditor answers an objection, and the department is asked again."""
    require(finding.may_rule(by))
    _locked_at(finding, version, Stage.DISPUTED)
    _ask_for_confirmation(finding, by)
    return history.save(finding, by, state=State.RAISED, ruling=_required(reason, "reason"))


@transaction.atomic
def withdraw(finding: Finding, by: User, *, reason: str, version: int | None = None) -> Finding:
    """Its row, if it has one, loses its verdict and is audited again."""
    require(finding.may_rule(by))
    row = recording.locked_row(finding.item) if finding.item else None
    stored = _locked_at(finding, version, Stage.RAISED, Stage.DISPUTED, Stage.ANSWERING)
    if stored.actions.exists():
        raise Refusal(_("Actions have been assigned for this finding, so it cannot be withdrawn."))
    history.update(finding, by, state=State.WITHDRAWN, ruling=_required(reason, "reason"))
    if row:
        row.audit.check_open()
        history.update(row, by, verdict="", recorded_at=timezone.now(), reason=reason)
    return finding


@transaction.atomic
def answer(finding: Finding, by: User, **values: Any) -> Finding:
    """Save the correction, cause and similar cases, as far as they are known."""
    require(finding.may_answer(by))
    _locked_at(finding, None, Stage.ANSWERING, Stage.ACTING, Stage.VERIFYING)
    if history.update(finding, by, **values):
        finding.answered_by.add(by)
    return finding


@transaction.atomic
def add_action(finding: Finding, by: User, *, version: int | None = None, **values: Any) -> Finding:
    require(finding.may_answer(by))
    _locked_at(finding, version, Stage.ANSWERING, Stage.ACTING, Stage.VERIFYING)
    workflow.assign(finding, by, verified_with_origin=not finding.is_observation, **values)
    return finding


@transaction.atomic
def verify(
    finding: Finding, by: User, *, effective: bool, verification: str, method: str, version: int | None = None
) -> Finding:
    """Close a nonconformity, or send its actions back. Whoever did the work cannot verify it."""
    require(finding.may_close(by) and not finding.is_observation)
    _locked_at(finding, version, Stage.VERIFYING)
    for action in finding.actions.filter(state=Action.State.DONE):
        workflow.record_verification(action, by, effective=effective, verification=verification)
    closing = _closed(by) if effective else {}
    return history.save(finding, by, verification=verification, method=method, **closing)


@transaction.atomic
def close_observation(finding: Finding, by: User, *, verification: str, version: int | None = None) -> Finding:
    require(finding.may_close(by) and finding.is_observation)
    _locked_at(finding, version, Stage.VERIFYING)
    return history.save(finding, by, verification=_required(verification, "verification"), **_closed(by))


def _closed(by: User) -> dict[str, object]:
    return {"state": State.CLOSED, "closed_by": by, "closed_on": timezone.localdate()}


def still_missing(finding: Finding) -> str:
    """What keeps a confirmed finding from its next stage."""
    if finding.stage == Stage.ACTING:
        return list_of(action.description[:30] for action in finding.actions.filter(state=Action.State.OPEN))
    if finding.is_observation:
        return "" if finding.correction else _("The department’s response")
    parts = {
        _("Correction"): finding.correction,
        _("Cause"): finding.cause,
        _("Similar cases"): finding.similar_cases,
        _("Corrective action"): finding.actions.exists(),
    }
    return list_of(label for label, given in parts.items() if not given)


def earlier_like(finding: Finding, user: User) -> QuerySet[Finding]:
    """Findings on the same clause and department, from before this one and outside its audit."""
    standing = Finding.objects.visible_to(user).standing()
    earlier = standing.filter(department=finding.department_id, raised_on__lte=finding.raised_on)
    earlier = earlier.exclude(raised_on=finding.raised_on, pk__gte=finding.pk)
    if finding.audit_id:
        earlier = earlier.exclude(audit=finding.audit_id)
    return earlier.filter(clauses__in=finding.clauses.all()).distinct()
