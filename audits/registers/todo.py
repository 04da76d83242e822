from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.todos import MOST, NOTICE, Todo
from audits.registers.models import Aspect, Objective, Obligation, Reading
from audits.registers.periods import DAY, MONTHS, Span, period_ends, period_name

ONE_BY_ONE = 5  # a register is often reviewed all at once, and is then one thing to do


def todo(user: User) -> Iterator[Todo]:
    """An entry without an owner is the managers' to review."""
    if not user.can_write:
        return
    for model in (Aspect, Obligation, Objective):
        yield from _reviews(model, user)
    yield from _missing_values(user)


def _reviews(model: Any, user: User) -> Iterator[Todo]:
    mine = Q(owner=user) | Q(owner=None) if user.can_manage else Q(owner=user)
    due = model.objects.current().filter(mine, review_on__lte=timezone.localdate() + NOTICE).order_by("review_on")
    days = list(due.values_list("review_on", flat=True)[: ONE_BY_ONE + 1])
    if len(days) <= ONE_BY_ONE:
        entries = due if days else ()
        yield from (Todo(_("Review the entry"), str(each), each.get_absolute_url(), each.review_on) for each in entries)
    else:
        url = reverse(f"registers:{model._meta.model_name}s") + "?to_review=on"
        subject = f"{model._meta.verbose_name_plural} ({due.count()})"
        yield Todo(_("Review the register"), subject, url, days[0])


def _missing_values(user: User) -> Iterator[Todo]:
    """The last period that has ended, where it has no value."""
    year = Span.year_until(timezone.localdate() - DAY)
    ended = {frequency: period_ends(year, frequency)[-1] for frequency in MONTHS}
    mine = Objective.objects.filter(Q(owner=user) | Q(owner=None, department__head=user)).during(year)
    running = [
        (each, day)
        for each in mine.only("name", "indicator", "frequency", "starts_on", "due")
        if (day := ended.get(each.frequency)) and each.runs_in(Span(day, day))
    ]
    if not running:
        return
    readings = Reading.objects.filter(objective__in=[each.pk for each, _day in running], day__in=ended.values())
    recorded = set(readings.values_list("objective", "day"))
    for objective, day in [(each, day) for each, day in running if (each.pk, day) not in recorded][:MOST]:
        url = f"{reverse('registers:values', args=[objective.pk])}?year={day.year}"
        yield Todo(_("Record values"), f"{objective} · {period_name(day, objective.frequency)}", url)
