"""The steps of an action: assigned, done with proof, then verified by someone else or sent back."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions.models import Action, ActionOrigin
from audits.actions.todo import to_report
from audits.common import history
from audits.common.errors import Refusal, require
from audits.common.models import Change
from audits.jobs.mail.letters import tell

State = Action.State


@transaction.atomic
def assign(origin: ActionOrigin, by: User, *, owner: User, **values: Any) -> Action:
    """Add an action to `origin.actions`. The caller has checked that `by` may add to that record."""
    action = Action(origin=str(origin)[:300], origin_url=origin.get_absolute_url(), created_by=by)
    history.create(action, by, owner=owner, department=origin.department_for_actions() or owner.department, **values)
    origin.actions.add(action)
    history.note(action, by, Change.Kind.CREATED, on=origin)
    _tell_owner(action, by)
    return action


@transaction.atomic
def edit(action: Action, by: User, **values: Any) -> Action:
    require(action.may_edit(by))
    before = history.locked(action)
    before.check_open()
    history.update(action, by, **values)
    if action.owner_id != before.owner_id:
        origin = action.find_origin()
        if origin is None or origin.department_for_actions() is None:  # the action follows its owner
            history.update(action, by, department=action.owner.department)
        _tell_owner(action, by)
    return action


@transaction.atomic
def delete(action: Action, by: User, *, version: int | None = None) -> None:
    require(action.may_edit(by))
    stored = history.check_version(action, version)
    if stored.result or stored.evidence.exists():
        raise Refusal(_("Work has been recorded on this action, so it cannot be deleted."))
    origin = action.find_origin()
    if origin and not origin.allows_deleting_actions():
        raise Refusal(_("This action is part of an approved record, so it cannot be deleted."))
    history.delete(action, by, on=origin)


@transaction.atomic
def report_done(action: Action, by: User, *, result: str, version: int | None = None) -> Action:
    history.locked(action).check_may_edit(by)
    if not result.strip():
        raise Refusal(_("Say what was done."), "result")
    if action.verified_with_origin and not action.evidence.exists():
        raise Refusal(_("Add evidence first: a photo, a record or a revised document."))
    action.worked_by.add(by)
    return history.save(
        action, by, version=version, state=State.DONE, result=result, done_by=by, done_on=timezone.localdate()
    )


@transaction.atomic
def verify(action: Action, by: User, *, effective: bool, verification: str, version: int | None = None) -> Action:
    stored = history.locked(action)
    require(stored.may_verify(by))
    history.check_version(action, version)
    if stored.state != State.DONE:
        raise Refusal(_("Only an action that has been reported done can be verified."))
    return record_verification(action, by, effective=effective, verification=verification)


def record_verification(action: Action, by: User, *, effective: bool, verification: str) -> Action:
    if not verification.strip():
        raise Refusal(_("Say what you checked and what you found."), "verification")
    if effective:
        outcome = {"state": State.VERIFIED, "verified_by": by, "verified_on": timezone.localdate()}
    else:
        outcome = {"state": State.OPEN, "done_on": None}
        _tell_owner(action, by)
    return history.save(action, by, verification=verification, **outcome)


def _tell_owner(action: Action, by: User) -> None:
    if action.owner != by:
        tell(action.owner, lambda: [to_report(action)])
