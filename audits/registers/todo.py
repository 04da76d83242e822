from collections.abc import Iterator
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.common.todo import MOST, NOTICE, Todo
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
    entries = list(due[: ONE_BY_ONE + 1])
    if len(entries) <= ONE_BY_ONE:
        yield from (Todo(_("Review the entry"), str(each), each.get_absolute_url(), each.review_on) for each in entries)
    else:
        url = reverse(f"registers:{model._meta.model_name}s") + "?to_review=on"
        subject = f"{model._meta.verbose_name_plural} ({due.count()})"
        yield Todo(_("Review the register"), subject, url, entries[0].review_on)


def _missing_values(user: User) -> Iterator[Todo]:
    """The last period that has ended, where it has no value."""
    year = Span.year_until(timezone.localdate() - DAY)
    ended = {frequency: period_ends(year, frequency)[-1] for frequency in MONTHS}
    last = Case(*(When(frequency=frequency, then=Value(day)) for frequency, day in ended.items()))
    mine = Objective.objects.filter(Q(owner=user) | Q(owner=None, department__head=user)).alias(ended=last)
    recorded = Exists(Reading.objects.filter(objective=OuterRef("pk"), day=OuterRef("ended")))
    for objective in mine.filter(~recorded, Q(due=None) | Q(due__gte=F("ended")), starts_on__lte=F("ended"))[:MOST]:
        day = ended[objective.frequency]
        url = f"{reverse('registers:values', args=[objective.pk])}?year={day.year}"
        yield Todo(_("Record values"), f"{objective} · {period_name(day, objective.frequency)}", url)
