"""What several inputs count, read once for this period and the one before."""

from datetime import date
from functools import cached_property

from audits.accounts.models import Department
from audits.campaigns.models import Audit
from audits.registers import results
from audits.registers.models import Objective, Obligation
from audits.registers.models.obligations import BEGINNINGS
from audits.registers.periods import Span
from audits.reviews.models import Review


class Records:
    def __init__(self, review: Review) -> None:
        self.review, self.period = review, review.period
        self.both = Span(self.period.before.first, self.period.last)

    @cached_property
    def departments(self) -> dict[int | None, str]:
        return dict(Department.objects.values_list("pk", "name"))

    @cached_property
    def audits(self) -> list[Audit]:
        found = Audit.objects.filter(starts_on__range=(self.both.first, self.both.last)).exclude(kind=Audit.Kind.GAP)
        return list(found.order_by("starts_on", "id").only("kind", "title", "starts_on", "state", "conclusion"))

    @cached_property
    def obligations(self) -> list[Obligation]:
        found = Obligation.objects.during(self.both)
        return list(found.only(*BEGINNINGS, "ended_on", "name", "number", "replaced_by"))

    @cached_property
    def objectives(self) -> list[Objective]:
        return list(Objective.objects.during(self.both).only(*results.NEEDED, "name", "indicator", "unit"))

    @cached_property
    def readings(self) -> list[tuple[int, int, date, float]]:
        return list(results.readings_of(self.objectives, self.both).values_list("pk", "objective", "day", "value"))

    @cached_property
    def values(self) -> dict[int, results.Values]:
        return results.by_objective(reading[1:] for reading in self.readings)
