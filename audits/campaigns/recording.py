"""Work on a checklist's rows."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.actions import workflow
from audits.campaigns import checklist_building as rows
from audits.campaigns.models import Audit, Finding, Item
from audits.common import history
from audits.common.errors import Conflict, Refusal, StaleWrite, require
from audits.common.models import Change
from audits.standards.models import Clause

LONGEST_NOTES = 30_000  # characters: what a spreadsheet's cell can take back


def held(item: Item) -> Item:
    """The row as stored. Its audit is held too, so that nothing slips in while the audit is being closed."""
    audit = Audit.objects.select_for_update().get(pk=item.audit_id)
    stored = history.locked(item)
    stored.audit = audit
    return stored


@transaction.atomic
def record(
    item: Item, by: User, *, seen: dict[str, str] | None = None, version: int | None = None, **values: str
) -> Item:
    """Write `notes`, `verdict` or both, and return the row as stored.

    Nothing is overwritten unseen: pass the `version` that was read, or in `seen` what each field held then, which
    lets two people work on different fields. Writing what is already there succeeds and changes nothing.
    """
    stored = held(item)
    require(stored.audit.may_record(by))
    if values := _news(stored, values):
        stored.check_may_edit(by)
        history.write(stored, by, version=version, **_checked(stored, by, values, seen or {}))
    return stored


@transaction.atomic
def record_many(audit: Audit, by: User, answers: Mapping[int, dict[str, str]]) -> None:
    """`record` for many rows, by their ids. The caller has held the audit since it read them."""
    audit = history.locked(audit)
    require(audit.may_record(by))
    changes, allowed = {}, set()
    items = audit.items.select_for_update(of=["self"]).select_related("recorded_by")
    for stored in items.prefetch_related("clauses").in_bulk(answers).values():
        if values := _news(stored, answers[stored.pk]):
            if stored.department_id not in allowed:
                stored.check_may_edit(by)
                allowed.add(stored.department_id)
            changes[stored] = _checked(stored, by, values, {})
    history.update_many(changes, by)


def _tidy(text: str) -> str:
    """As a browser's text box gives it back."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def _news(stored: Item, values: dict[str, str]) -> dict[str, str]:
    values = {name: _tidy(text) for name, text in values.items()}
    return {name: text for name, text in values.items() if text != getattr(stored, name)}


def _checked(stored: Item, by: User, values: dict[str, str], seen: dict[str, str]) -> dict[str, Any]:
    """All that is to be written."""
    if stale := {name: [getattr(stored, name), values[name]] for name in values if _has_moved(stored, name, seen)}:
        raise StaleWrite(stored.version, [Conflict(*each) for each in history.describe(Item, stale)])
    if len(values.get("notes", "")) > LONGEST_NOTES:
        raise Refusal(_("Notes may have %(limit)s characters at most.") % {"limit": LONGEST_NOTES}, "notes")
    finding = _finding_on(stored)
    if "notes" in values:
        check_keeps_fact(finding, stored.notes, values["notes"])
    written: dict[str, Any] = {"recorded_by": by, "recorded_at": timezone.now()}
    if "verdict" in values:
        _check_verdict(stored, values["verdict"], finding)
        written["requirement"] = stored.wording
    return written | values


def check_keeps_fact(finding: Finding | None, before: str, after: str) -> None:
    """Notes that became a finding's fact can be added to; the fact itself is changed on the finding."""
    if finding and before.startswith(finding.fact) and not after.startswith(finding.fact):
        message = _("These notes are the fact of finding %(number)s. Add to their end, or edit the finding.")
        raise Refusal(message % {"number": finding.number}, "notes")


def _has_moved(stored: Item, name: str, seen: dict[str, str]) -> bool:
    return name in seen and _tidy(seen[name]) != getattr(stored, name)


def _finding_on(item: Item) -> Finding | None:
    return next(iter(item.findings.standing().order_by()), None) if item.verdict in Finding.Kind.values else None


def _check_verdict(item: Item, verdict: str, finding: Finding | None) -> None:
    if verdict and verdict not in item.audit.verdicts:
        raise Refusal(_("“%(verdict)s” is not a verdict of this kind of audit.") % {"verdict": verdict}, "verdict")
    if finding:
        raise Refusal(_("Finding %(number)s stands on this row. Withdraw it first.") % {"number": finding.number})


@transaction.atomic
def add_question(
    audit: Audit,
    by: User,
    *,
    question: str,
    clauses: Collection[Clause] = (),
    department: Department | None = None,
    evidence_type: str = "",
) -> Item:
    """A new row, beside the department's others on the same clause."""
    require(audit.may_record(by))
    history.locked(audit).check_open()
    neighbour = audit.items.filter(department=department, clauses__in=clauses).last()
    [item] = rows.add_rows(
        audit, [rows.Row(list(clauses), question, evidence_type, department.pk if department else None)]
    )
    if neighbour:
        audit.items.filter(position__gt=neighbour.position).update(position=F("position") + 1)
        audit.items.filter(pk=item.pk).update(position=neighbour.position + 1)
    history.note(item, by, Change.Kind.CREATED)
    return item


@transaction.atomic
def edit_question(
    item: Item, by: User, *, clauses: Collection[Clause], department: Department | None, **values: Any
) -> Item:
    stored = held(item)
    stored.check_may_edit(by)
    if set(clauses) != set(stored.clauses.all()) or department != stored.department:
        if stored.verdict:
            raise Refusal(_("Clear the verdict before moving a row to another clause or department."))
        values |= {"requirement": ""} | rows.labels(list(clauses), list(stored.audit.standards.all()))
    return history.save(item, by, clauses=clauses, department=department, **values)


@transaction.atomic
def delete_question(item: Item, by: User) -> None:
    stored = held(item)
    stored.check_may_edit(by)
    if Item.objects.filter(pk=stored.pk).worked_on().exists():
        raise Refusal(_("This row has a verdict, notes, evidence or actions, so it cannot be deleted."))
    history.delete(stored, by, on=stored.audit)


def may_assign(item: Item, user: User) -> bool:
    """Gaps are worked on long after their assessment has closed."""
    return not item.audit.raises_findings and item.audit.may_record(user)


def assign_action(item: Item, by: User, **values: Any) -> Item:
    require(may_assign(item, by))
    workflow.assign(item, by, **values)
    return item
