from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from django.db.models import F, Q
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
        self.changes: list[Any] = []
        if (keys := {each.pk for each in records}) and since < timezone.localdate():
            own = Change.objects.filter(model=model._meta.label_lower, record_id__in=keys, part_model="")
            later = own.filter(kind=Change.Kind.CHANGED, at__gte=_midnight_after(since)).order_by("-id")
            self.changes = list(later.values_list("record_id", "at", "values"))

    def on(self, day: date, records: Iterable[Any]) -> dict[int, Standing]:
        """Each one's history is undone back to the day."""
        found = {each.pk: Standing(day, each.state, each.due) for each in records}
        midnight = _midnight_after(day)
        for pk, values in ((pk, values) for pk, at, values in self.changes if pk in found and at >= midnight):
            if "state" in values:
                found[pk].state = values["state"][0]
            if "due" in values:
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

    @cached_property
    def decided(self) -> list[Any]:
        """What this review or the last one follows up, each with the `review` that decided it."""
        if not self.earlier:
            return []
        unfinished = Q(verified_on=None) | Q(verified_on__gt=self.earlier[-1].held_on)
        found = Action.objects.annotate(review=F("reviews")).filter(review__in=self.review.earlier().values("pk"))
        found = found.filter(unfinished | Q(review__in=[each.pk for each in self.earlier])).select_related("owner")
        return list(found.only("description", "state", "due", "result", "verified_on", "owner__name"))

    def carried_from(self, last: Review, *later: Review) -> list[Action]:
        own = (each for each in self.decided if each.review not in [review.pk for review in later])
        return [each for each in own if each.review == last.pk or (each.verified_on or date.max) > last.held_on]

    @cached_property
    def carried(self) -> list[Action]:
        return self.carried_from(self.earlier[0]) if self.earlier else []

    @cached_property
    def past(self) -> Past:
        return Past(Action, self.decided, min(each.follow_up_day for each in [self.review, *self.earlier[:1]]))

    def answers(self) -> bool:
        return bool(self.carried)

    def count(self, span: Span) -> Iterator[Count]:
        return self._count(self.past.on(self.review.follow_up_day, self.carried))

    def count_before(self) -> Iterator[Count]:
        if self.earlier:
            last, *older = self.earlier
            yield from self._count(self.past.on(last.follow_up_day, self.carried_from(*older, last) if older else []))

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
        rows = zip(self.carried, self.past.on(self.review.follow_up_day, self.carried).values(), strict=True)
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
