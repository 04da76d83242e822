from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property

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


def standings(records: QuerySet, day: date) -> dict[int, Standing]:
    """Each one's history is undone back to the day: since then it may have been sent back or given more time."""
    found = {pk: Standing(day, state, due) for pk, state, due in records.values_list("pk", "state", "due")}
    if not found or day >= timezone.localdate():
        return found
    midnight = timezone.make_aware(datetime.combine(day + DAY, time.min))
    later = Change.objects.filter(
        model=records.model._meta.label_lower, record_id__in=records.values("pk"), at__gte=midnight, part_model=""
    )
    for pk, values in later.filter(kind=Change.Kind.CHANGED).order_by("-id").values_list("record_id", "values"):
        if "state" in values:
            found[pk].state = values["state"][0]
        if "due" in values:
            found[pk].due = date.fromisoformat(values["due"][0])
    return found


def carried_from(last: Review | None) -> QuerySet[Action]:
    """The last review's decisions, and older ones that were not yet verified at that review."""
    if not last:
        return Action.objects.none()
    unfinished = Q(verified_on=None) | Q(verified_on__gt=last.held_on)
    return Action.objects.filter(Q(reviews=last) | Q(unfinished, reviews__in=last.earlier()))


class EarlierActions(Source):
    @cached_property
    def earlier(self) -> list[Review | None]:
        """The last review, and the one before it."""
        return [*self.review.earlier().only("held_on")[:2], None, None]

    @cached_property
    def carried(self) -> QuerySet[Action]:
        return carried_from(self.earlier[0])

    @cached_property
    def standings(self) -> dict[int, Standing]:
        return standings(self.carried, self.review.follow_up_day)

    def answers(self) -> bool:
        return self.carried.exists()

    def count(self, span: Span) -> Iterator[Count]:
        return self._count(self.standings)

    def count_before(self) -> Iterator[Count]:
        if last := self.earlier[0]:
            yield from self._count(standings(carried_from(self.earlier[1]), last.follow_up_day))

    def _count(self, stood: dict[int, Standing]) -> Iterator[Count]:
        yield Count("carried", gettext_lazy("Decisions followed up"), Action, list(stood))
        for state in (State.VERIFIED, State.DONE, State.OPEN):
            yield Count(state.value, state.label, Action, [pk for pk, each in stood.items() if each.state == state])
        late = [pk for pk, each in stood.items() if each.is_overdue]
        yield Count("overdue", gettext_lazy("Of those to do, overdue"), Action, late)

    def note(self) -> str:
        return _("As they stood on %(day)s, beside the same figures at the review before.") % {
            "day": self.review.follow_up_day
        }

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        rows = ((action, self.standings[action.pk]) for action in self.carried.select_related("owner"))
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
