"""Entries to review, and values to record."""

from collections.abc import Iterator

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions.recipients import Recipients
from audits.common.todos import Todo
from audits.registers.models import Aspect, Objective, Obligation, Reading, RegisterEntry
from audits.registers.periods import DAY, MONTHS, DateRange, period_ends, period_name

MOST_LISTED_SINGLY = 5  # a register is often reviewed all at once, and is then one thing to do


def todo(user: User) -> Iterator[Todo]:
    if not user.can_write:
        return
    recipients = Recipients()
    # A head may not record a review, so an entry without an owner goes straight to the managers.
    to_review = recipients.reaching(user, department=None)
    for model in (Aspect, Obligation, Objective):
        yield from _entries_to_review(model, to_review)
    yield from _missing_values(recipients.reaching(user))


def _entries_to_review(model: type[RegisterEntry], own: Q) -> Iterator[Todo]:
    due = model.objects.due_for_review().filter(own).order_by("review_on")
    first = list(due[: MOST_LISTED_SINGLY + 1])
    if len(first) > MOST_LISTED_SINGLY:
        url = reverse(f"registers:{model._meta.model_name}s", query={"to_review": "on"})
        subject = f"{model._meta.verbose_name_plural} ({due.count()})"
        yield Todo(_("Review the register"), subject, url, first[0].review_on)
    else:
        for entry in first:
            yield Todo(_("Review the entry"), str(entry), entry.get_absolute_url(), entry.review_on)


def _missing_values(own: Q) -> Iterator[Todo]:
    """Where the last period that has ended has no value."""
    year = DateRange.year_until(timezone.localdate() - DAY)
    running = Objective.objects.during(year).filter(own, frequency__in=MONTHS)
    last_ended = {frequency: period_ends(year, frequency)[-1] for frequency in MONTHS}
    objectives = list(running.only("name", "indicator", "frequency", "starts_on", "due"))
    readings = Reading.objects.filter(objective__in=objectives, day__in=last_ended.values())
    recorded = set(readings.values_list("objective", "day"))
    for objective in objectives:
        day = last_ended[objective.frequency]
        if day in objective.lifetime and (objective.pk, day) not in recorded:
            url = reverse("registers:values", args=[objective.pk], query={"year": day.year})
            yield Todo(_("Record values"), f"{objective} · {period_name(day, objective.frequency)}", url)
