from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.actions.models import Action
from audits.campaigns.models import Finding
from audits.charts import Chart, Columns, Series
from audits.registers.periods import Frequency, Span, period_end, period_ends, period_name
from audits.reviews.compiling.decisions import Standing, standings
from audits.reviews.compiling.source import Cell, Count, Source, link, ranking
from audits.reviews.models import Review

NONCONFORMITY = Finding.Kind.NONCONFORMITY


def finding_rows(ids: list[int]) -> dict[int, dict[str, Cell]]:
    return {
        each.pk: {
            "number": link(each, each.number),
            "day": str(each.raised_on),
            "department": str(each.department or ""),
            "fact": each.fact,
        }
        for each in Finding.objects.filter(pk__in=ids).select_related("department").order_by("raised_on", "id")
    }


class Nonconformities(Source):
    """A withdrawn finding never was one, so it counts in no period."""

    def __init__(self, review: Review) -> None:
        super().__init__(review)
        self.stood: dict[Span, dict[int, Standing]] = {}  # those not closed at the span's end

    @cached_property
    def findings(self) -> list[Any]:
        live = Q(closed_on=None) | Q(closed_on__gte=self.period.before.first)
        found = Finding.objects.standing().filter(live, raised_on__lte=self.period.last).order_by("raised_on", "id")
        return list(found.values_list("pk", "kind", "grade", "raised_on", "closed_on", "department__name", named=True))

    def answers(self) -> bool:
        return Finding.objects.standing().filter(raised_on__range=(self.period.first, self.period.last)).exists()

    def count(self, span: Span) -> Iterator[Count]:
        faults = [each for each in self.findings if each.kind == NONCONFORMITY and each.raised_on <= span.last]
        raised = [each for each in faults if each.raised_on in span]
        left = [each for each in faults if not each.closed_on or each.closed_on > span.last]
        end = min(span.last, timezone.localdate())  # in a period still running, nothing is late before its time
        stood = self.stood[span] = standings(Finding.objects.filter(pk__in=[each.pk for each in left]), end)
        observed = [each for each in self.findings if each.kind != NONCONFORMITY and each.raised_on in span]
        for key, label, found in [
            ("raised", gettext_lazy("Nonconformities raised"), raised),
            ("major", gettext_lazy("Of those, major"), [each for each in raised if each.grade == Finding.Grade.MAJOR]),
            ("closed", gettext_lazy("Nonconformities closed"), [each for each in faults if each.closed_on in span]),
            ("open", gettext_lazy("Not closed at the period’s end"), left),
            ("overdue", gettext_lazy("Of those, overdue"), [each for each in left if stood[each.pk].due < end]),
            ("observations", gettext_lazy("Observations raised"), observed),
        ]:
            yield Count(key, label, Finding, [each.pk for each in found])
        actions = Action.objects.filter(findings__kind=NONCONFORMITY, created_on__lte=span.last)
        live = actions.filter(Q(verified_on=None) | Q(verified_on__gte=span.first))
        days = list(live.values_list("pk", "created_on", "verified_on"))
        late = [pk for pk, action in standings(live, end).items() if action.is_overdue]
        for key, label, ids in [
            ("assigned", gettext_lazy("Corrective actions assigned"), [pk for pk, day, _seen in days if day in span]),
            ("verified", gettext_lazy("Corrective actions verified"), [pk for pk, _day, seen in days if seen in span]),
            ("late", gettext_lazy("Corrective actions overdue at the period’s end"), late),
        ]:
            yield Count(key, label, Action, ids)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        rows, stood = finding_rows(self.now["open"].ids), self.stood[self.period]
        return {"open_findings": [row | {"due": str(stood[pk].due)} for pk, row in rows.items()]}

    def charts(self) -> Iterator[Chart | None]:
        both = self.both
        if not (raised := [each for each in self.findings if each.raised_on in both]):
            return
        frequency = Frequency.MONTH if (both.last - both.first).days < 400 else Frequency.QUARTER
        ends = period_ends(Span(both.first, period_end(both.last, frequency)), frequency)
        counts = Counter((each.kind, period_end(each.raised_on, frequency)) for each in raised)
        series = [Series(str(kind.label), [counts[kind, end] for end in ends], kind.value) for kind in Finding.Kind]
        yield Columns(_("Findings over both periods"), [period_name(end, frequency) for end in ends], series)
        faults = (each for each in raised if each.kind == NONCONFORMITY and each.raised_on in self.period)
        names = (each.department__name or _("Whole firm") for each in faults)
        yield ranking(_("This period’s nonconformities by department"), names, "bad")


class Complaints(Source):
    def answers(self) -> bool:
        """Complaints that became findings are only part of what people said."""
        return False

    def count(self, span: Span) -> Iterator[Count]:
        found = Finding.objects.standing().filter(
            source=Finding.Source.COMPLAINT, raised_on__range=(span.first, span.last)
        )
        label = gettext_lazy("Findings raised from complaints")
        yield Count("complaints", label, Finding, list(found.values_list("pk", flat=True)))

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        return {"complaints": list(finding_rows(self.now["complaints"].ids).values())}
