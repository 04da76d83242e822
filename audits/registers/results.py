"""How an objective stands in a span of days. Without data, nothing is achieved."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import fsum

from django.db import models
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audits.registers.models import Objective, Reading
from audits.registers.models.objectives import PLACES, Direction, Target, digits
from audits.registers.periods import DAY, Frequency, Span, period_end, period_ends, shifted

Basis = Objective.Basis
# The fields of an objective that judging reads.
NEEDED = ("kind", "direction", "target", "lowest", "earlier_targets", "frequency", "basis", "starts_on", "due")
Values = dict[date, float]  # by the last day of their period, oldest first


class Outcome(models.TextChoices):
    ACHIEVED = "achieved", _("Achieved")
    MISSED = "missed", _("Not achieved")
    SO_FAR = "so_far", _("Met so far, data incomplete")
    NO_DATA = "no_data", _("No data")
    NO_TARGET = "no_target", _("No target set")


TONES = {Outcome.ACHIEVED: ("good", "✓"), Outcome.MISSED: ("bad", "✕"), Outcome.SO_FAR: ("warn", "◐")}
AGAINST_LIMIT = {Outcome.ACHIEVED: _("Within the limit"), Outcome.MISSED: _("Over the limit")}


@dataclass(frozen=True)
class Result:
    objective: Objective
    span: Span
    outcome: Outcome
    target: Target | None
    values: Values
    actual: str = ""  # what was held against the target

    @property
    def label(self) -> str:
        own = AGAINST_LIMIT if self.objective.kind == Objective.Kind.MONITORING else {}
        return str(own.get(self.outcome, self.outcome.label))

    @property
    def shortfall(self) -> str:
        """Where every value must meet the target, one bad month fails it as twelve would."""
        if self.outcome != Outcome.MISSED or self.objective.basis != Basis.EACH:
            return ""
        missed = sum(misses(self.objective, *each) for each in self.values.items())
        return _("Off target: %(missed)s of %(count)s") % {"missed": missed, "count": len(self.values)}

    @property
    def aim(self) -> str:
        """The target with how it is judged, since a year's total beside half a year's values would puzzle."""
        basis = "" if self.objective.basis == Basis.EACH else f"({Basis(self.objective.basis).label})"
        return " ".join(filter(None, (str(self.target), self.objective.unit, basis))) if self.target else ""

    @property
    def tone(self) -> str:
        return TONES.get(self.outcome, ("", ""))[0]

    @property
    def symbol(self) -> str:
        return TONES.get(self.outcome, ("", "–"))[1]


def readings_of(objectives: Sequence[Objective], span: Span | None = None) -> QuerySet[Reading]:
    """All that `judge` needs for this span."""
    readings = Reading.objects.filter(objective__in=[each.pk for each in objectives]).order_by("objective_id", "day")
    if span:
        return readings.filter(day__range=(shifted(span.first, -12), period_end(span.last, Frequency.YEAR)))
    return readings


def by_objective(readings: Iterable[tuple[int, date, float]]) -> dict[int, Values]:
    found: dict[int, Values] = defaultdict(dict)
    for objective, day, value in readings:
        found[objective][day] = value
    return found


def values_of(objectives: Sequence[Objective], span: Span | None = None) -> dict[int, Values]:
    return by_objective(readings_of(objectives, span).values_list("objective", "day", "value"))


def misses(objective: Objective, day: date, value: float) -> bool:
    """Is this one value on the wrong side? Only where each value is held to the target."""
    target = objective.target_on(day)
    return objective.basis == Basis.EACH and target is not None and not target.is_met_by(value)


def judge(objective: Objective, every_value: Values, span: Span) -> Result:
    """A value counts in the span in which its period ends."""
    life = objective.life
    last = min(span.last, life.last)
    counted = Span.year_until(last) if objective.basis == Basis.SUM else span
    values = {day: value for day, value in every_value.items() if counted.first <= day <= counted.last}
    target = objective.target_on(max(values, default=last))
    if not any(day in span for day in values):
        return Result(objective, span, Outcome.NO_DATA, target, {})
    numbers = list(values.values())
    if objective.basis == Basis.EACH:
        actual = " ~ ".join(dict.fromkeys(map(digits, (min(numbers), max(numbers)))))
        met = not any(misses(objective, *each) for each in values.items())
    else:
        measure = _measure(objective.basis, numbers)
        met = target is not None and target.is_met_by(measure)
        brief = round(measure, 2)  # unless rounding would hide a small number, or cross the target
        actual = digits(brief if abs(brief) >= 1 and target and target.is_met_by(brief) == met else measure)
    if not target:
        outcome = Outcome.NO_TARGET
    elif not met:
        outcome = Outcome.MISSED
    else:
        outcome = Outcome.ACHIEVED if _is_settled(objective, values, counted, target) else Outcome.SO_FAR
    return Result(objective, span, outcome, target, values, actual)


def _measure(basis: str, numbers: list[float]) -> float:
    if basis == Basis.LAST:
        return numbers[-1]
    return round(fsum(numbers) / (len(numbers) if basis == Basis.MEAN else 1), PLACES)


def _is_settled(objective: Objective, values: Values, span: Span, target: Target) -> bool:
    """Could no value that is still missing turn the result?"""
    life = objective.life
    expected = period_ends(Span(max(span.first, life.first), min(span.last, life.last)), objective.frequency)
    if objective.basis == Basis.LAST:
        expected = expected[-1:]
    if objective.basis == Basis.SUM:
        if target.direction in (Direction.AT_LEAST, Direction.ABOVE):
            return True
        if life.first >= shifted(span.first, 1) and life.last > span.last:  # its first year is not over
            return False
    return all(day in values for day in expected)


def judge_so_far(objective: Objective, values: Values, span: Span) -> Result:
    """With the period that the span's last day cuts short, if that has a value already."""
    end = period_end(span.last, objective.frequency)
    return judge(objective, values, Span(span.first, end) if end in values else span)


def judge_lately(objective: Objective, values: Values, today: date | None = None) -> Result:
    """Over the twelve months up to its latest period."""
    ended = Span.year_until(min((today or timezone.localdate()) - DAY, objective.life.last))
    last = max([*(period_ends(ended, objective.frequency)[-1:] or [ended.last]), *values])
    return judge(objective, values, Span.year_until(last))


def results(objectives: Sequence[Objective], year: int | None = None) -> list[Result]:
    """For a calendar year, or else for each one's latest twelve months."""
    span = Span.year(year) if year else None
    values, today = values_of(objectives, span), timezone.localdate()
    if span:
        return [judge(each, values[each.pk], span) for each in objectives]
    return [judge_lately(each, values[each.pk], today) for each in objectives]
