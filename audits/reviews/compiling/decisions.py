from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.actions.models import Action
from audits.common.models import Change
from audits.registers.periods import DAY, Span
from audits.reviews.compiling.source import Cell, Count, Source, link
from audits.reviews.models import Review

State = Action.State


@dataclass
class Standing:
    """An action or a finding as it stood at the end of a day."""

    day: date
    state: str
    due: date

    @property
    def is_overdue(self) -> bool:
        return self.state == State.OPEN and self.due < self.day

    def __str__(self) -> str:
        return _("Overdue") if self.is_overdue else str(State(self.state).label)


class Past:
    """Actions or findings on any day from `since`. Later, one may have been sent back or given more time."""

    def __init__(self, model: Any, records: Iterable[Any], since: date) -> None:
        self.records = {each.pk: each for each in records}
        self.changes: list[Any] = []
        if self.records and since < timezone.localdate():
            own = Change.objects.filter(model=model._meta.label_lower, record_id__in=self.records, part_model="")
            later = own.filter(kind=Change.Kind.CHANGED, at__gte=_midnight_after(since)).order_by("-id")
            self.changes = list(later.values_list("record_id", "at", "values"))

    def on(self, day: date) -> dict[int, Standing]:
        found = {pk: Standing(day, each.state, each.due) for pk, each in self.records.items()}
        midnight = _midnight_after(day)
        for pk, at, values in self.changes:
            if at >= midnight and "state" in values:
                found[pk].state = values["state"][0]
            if at >= midnight and "due" in values:
                found[pk].due = date.fromisoformat(values["due"][0])
        return found


def _midnight_after(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day + DAY, time.min))


class EarlierActions(Source):
    """The last review's decisions, and older ones that were not yet verified at that review."""

    @property
    def nothing(self) -> str:
        if self.earlier:
            return _("Earlier reviews left no decision to follow up.")
        return _("No earlier review is recorded here.")

    @cached_property
    def earlier(self) -> list[Review]:
        """The last review, and the one before it."""
        return list(self.review.earlier().only("held_on")[:2])

    def carried_from(self, last: Review) -> QuerySet[Action]:
        unfinished = Q(verified_on=None) | Q(verified_on__gt=last.held_on)
        return Action.objects.filter(Q(reviews=last) | Q(unfinished, reviews__in=last.earlier()))

    @cached_property
    def carried(self) -> list[Action]:
        return list(self.carried_from(self.earlier[0]).select_related("owner")) if self.earlier else []

    @cached_property
    def standings(self) -> dict[int, Standing]:
        day = self.review.follow_up_day
        return Past(Action, self.carried, day).on(day)

    def answers(self) -> bool:
        return bool(self.carried)

    def count(self, span: Span) -> Iterator[Count]:
        return self._count(self.standings)

    def count_before(self) -> Iterator[Count]:
        if self.earlier:
            last, *older = self.earlier
            carried = self.carried_from(older[0]).only("state", "due") if older else []
            yield from self._count(Past(Action, carried, last.follow_up_day).on(last.follow_up_day))

    def _count(self, stood: dict[int, Standing]) -> Iterator[Count]:
        yield Count("carried", gettext_lazy("Decisions followed up"), Action, list(stood))
        for state in (State.VERIFIED, State.DONE, State.OPEN):
            yield Count(state.value, state.label, Action, [pk for pk, each in stood.items() if each.state == state])
        late = [pk for pk, each in stood.items() if each.is_overdue]
        yield Count("overdue", gettext_lazy("Of those to do, overdue"), Action, late)

    def notes(self) -> Iterator[str]:
        day = self.review.follow_up_day
        yield _("As they stood on %(day)s, beside the same figures at the review before.") % {"day": day}

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        rows = ((action, self.standings[action.pk]) for action in self.carried)
        return {
            "decisions": [
                {
                    "name": link(action),
                    "owner": str(action.owner),
                    "due": str(stood.due),
                    "state": str(stood),
                    "result": "" if stood.state == State.OPEN else action.result,
                }
                for action, stood in rows
            ]
        }
