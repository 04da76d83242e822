"""Setting objectives, and recording their values and actions."""

from collections.abc import Mapping
from dataclasses import astuple
from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions import workflow
from audits.actions.models import Action
from audits.common import history
from audits.common.errors import Refusal, require
from audits.registers.entries import check_days
from audits.registers.models import Objective, Reading
from audits.registers.models.objectives import LARGEST, PLACES, Direction
from audits.registers.periods import DAY, period_end, period_name


@transaction.atomic
def save_objective(objective: Objective, by: User, *, target_from: date | None = None, **values: Any) -> Objective:
    """Periods that ended before `target_from` (today, unless given) keep the target that they had."""
    require(by.can_audit)
    stored = history.locked(objective) if objective.pk else None
    if values.get("direction", objective.direction) != Direction.BETWEEN:
        values["lowest"] = None
    history.save(objective, by, **values)
    check_days(objective, "starts_on", "due")
    _check_target(objective)
    if stored:
        _check_readings_fit(objective, stored)
        if stored.aim and stored.aim != objective.aim:
            day = target_from or (objective.starts_on if stored.is_fresh else timezone.localdate())
            _keep_earlier_target(objective, stored, day)
    return objective


def _check_target(objective: Objective) -> None:
    for name in ("target", "lowest"):
        _check_size(getattr(objective, name) or 0, name)
    is_range = objective.direction == Direction.BETWEEN and objective.target is not None
    if is_range and (objective.lowest is None or objective.lowest > (objective.target or 0)):
        raise Refusal(_("A range needs a lower limit that is not above its upper one."), "lowest")


def _check_size(value: float, field: str) -> None:
    if not abs(value) < LARGEST:
        raise Refusal(_("This number is too large. Use a larger unit."), field)
    if value and not round(value, PLACES):
        raise Refusal(_("This number is too small. Use a smaller unit."), field)


def _check_readings_fit(objective: Objective, stored: Objective) -> None:
    for day in objective.readings.values_list("day", flat=True):
        if objective.frequency != stored.frequency:
            raise Refusal(_("Values have been recorded, so the frequency cannot change."), "frequency")
        _check_within(objective, day, "starts_on" if day < objective.starts_on else "due")


def _check_within(objective: Objective, day: date, field: str) -> None:
    if day not in objective.life:
        message = _("The value for %(period)s lies outside the start and due dates.")
        raise Refusal(message % {"period": period_name(day, objective.frequency)}, field)


def _keep_earlier_target(objective: Objective, stored: Objective, day: date) -> None:
    kept = [each for each in stored.earlier_targets if each[0] < day.isoformat()]
    if day > objective.starts_on and (last := stored.target_on(day - DAY)):
        kept.append([day.isoformat(), *astuple(last)])
    objective.earlier_targets = kept
    objective.save(update_fields=["earlier_targets"])


@transaction.atomic
def record_values(
    objective: Objective,
    by: User,
    *,
    values: Mapping[date, float | None],
    notes: Mapping[date, str] | None = None,
    version: int | None = None,
) -> Objective:
    """Any day stands for its period. None takes a value away."""
    stored = history.locked(objective)
    require(stored.may_contribute(by))
    history.claim(objective, version)
    readings = {reading.day: reading for reading in stored.readings.all()}
    latest = period_end(timezone.localdate(), stored.frequency)
    for day, value in values.items():
        end = period_end(day, stored.frequency)
        if value is None:
            if end in readings:
                history.delete(readings.pop(end), by, on=stored)
            continue
        if end > latest:
            raise Refusal(_("%(period)s has not begun yet.") % {"period": period_name(end, stored.frequency)}, "day")
        _check_within(stored, end, "day")
        _check_size(value, "value")
        reading = readings.setdefault(end, Reading(objective=stored, day=end))
        history.save(reading, by, on=stored, value=round(value, PLACES), note=(notes or {}).get(day, reading.note))
    return objective


def add_action(objective: Objective, by: User, **values: Any) -> Action:
    require(objective.may_contribute(by))
    return workflow.assign(objective, by, **values)
