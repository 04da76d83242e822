from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.actions.models import Action
from audits.campaigns.models import Audit, Finding
from audits.registers.periods import Frequency, Span, period_end, period_ends, period_name
from audits.reports.charts import Chart, Columns, Series
from audits.reviews.compiling.decisions import Past, Standing
from audits.reviews.compiling.source import Cell, Count, Source, link, ranking

NONCONFORMITY = Finding.Kind.NONCONFORMITY
SHOWN = ("year", "serial", "raised_on", "fact", "department__name")


def finding_row(finding: Finding) -> dict[str, Cell]:
    return {
        "number": link(finding, finding.number),
        "day": str(finding.raised_on),
        "department": str(finding.department or ""),
        "fact": finding.fact,
    }


def shown_findings() -> QuerySet[Finding]:
    return Finding.objects.standing().select_related("department").only(*SHOWN).order_by("raised_on", "id")


class Found(Source):
    """A withdrawn finding never was one, so it counts in no period."""

    def knows_before(self) -> bool:
        """If an internal audit was recorded then, no finding does mean none."""
        held = (each for each in self.records.audits if each.kind == Audit.Kind.INTERNAL)
        return super().knows_before() or any(each.starts_on in self.period.before for each in held)


class Nonconformities(Found):
    @cached_property
    def findings(self) -> list[Any]:
        live = Q(closed_on=None) | Q(closed_on__gte=self.both.first)
        found = Finding.objects.standing().filter(live, raised_on__lte=self.both.last).order_by("raised_on", "id")
        fields = ("pk", "kind", "grade", "raised_on", "closed_on", "state", "due", "department__name")
        return list(found.values_list(*fields, named=True))

    @cached_property
    def actions(self) -> list[Any]:
        live = Q(verified_on=None) | Q(verified_on__gte=self.both.first)
        found = Action.objects.filter(live, findings__kind=NONCONFORMITY, created_on__lte=self.both.last)
        return list(found.values_list("pk", "created_on", "verified_on", "state", "due", named=True))

    def faults_left(self, span: Span) -> list[Any]:
        faults = (each for each in self.findings if each.kind == NONCONFORMITY)
        return [each for each in faults if each.raised_on <= span.last < (each.closed_on or date.max)]

    def actions_left(self, span: Span) -> list[Any]:
        return [each for each in self.actions if each.created_on <= span.last < (each.verified_on or date.max)]

    def standings(self, model: Any, left: Callable[[Span], list[Any]]) -> dict[Span, dict[int, Standing]]:
        """How those left at each period's end stood then. In a running period, nothing is late before its time."""
        ends = {span: min(span.last, timezone.localdate()) for span in (self.period.before, self.period)}
        past = Past(model, (each for span in ends for each in left(span)), ends[self.period.before])
        return {span: past.on(end, left(span)) for span, end in ends.items()}

    @cached_property
    def open_faults(self) -> dict[Span, dict[int, Standing]]:
        return self.standings(Finding, self.faults_left)

    @cached_property
    def open_actions(self) -> dict[Span, dict[int, Standing]]:
        return self.standings(Action, self.actions_left)

    def answers(self) -> bool:
        return Finding.objects.standing().filter(raised_on__range=(self.period.first, self.period.last)).exists()

    def count(self, span: Span) -> Iterator[Count]:
        faults = [each for each in self.findings if each.kind == NONCONFORMITY]
        raised, left = [each for each in faults if each.raised_on in span], self.open_faults[span]
        major = [each.pk for each in raised if each.grade == Finding.Grade.MAJOR]
        observed = [each.pk for each in self.findings if each.kind != NONCONFORMITY and each.raised_on in span]
        for key, label, ids in [
            ("raised", gettext_lazy("Nonconformities raised"), [each.pk for each in raised]),
            ("major", gettext_lazy("Of those, major"), major),
            ("closed", gettext_lazy("Nonconformities closed"), [each.pk for each in faults if each.closed_on in span]),
            ("open", gettext_lazy("Not closed at the period’s end"), list(left)),
            ("overdue", gettext_lazy("Of those, overdue"), [pk for pk, each in left.items() if each.due < each.day]),
            ("observations", gettext_lazy("Observations raised"), observed),
        ]:
            yield Count(key, label, Finding, ids)
        assigned = [each.pk for each in self.actions if each.created_on in span]
        verified = [each.pk for each in self.actions if each.verified_on in span]
        late = [pk for pk, each in self.open_actions[span].items() if each.is_overdue]
        yield Count("assigned", gettext_lazy("Corrective actions assigned"), Action, assigned)
        yield Count("verified", gettext_lazy("Corrective actions verified"), Action, verified)
        yield Count("late", gettext_lazy("Corrective actions overdue at the period’s end"), Action, late)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        left = self.open_faults[self.period]
        listed = shown_findings().filter(pk__in=left)
        return {"open_findings": [finding_row(each) | {"due": str(left[each.pk].due)} for each in listed]}

    def charts(self) -> Iterator[Chart | None]:
        both = self.both if self.knows_before() else self.period
        if not (raised := [each for each in self.findings if each.raised_on in both]):
            return
        frequency = Frequency.MONTH if (both.last - both.first).days < 400 else Frequency.QUARTER
        ends = period_ends(Span(both.first, period_end(both.last, frequency)), frequency)
        counts = Counter((each.kind, period_end(each.raised_on, frequency)) for each in raised)
        series = [Series(str(kind.label), [counts[kind, end] for end in ends], kind.value) for kind in Finding.Kind]
        yield Columns(_("Findings over time"), [period_name(end, frequency) for end in ends], series)
        faults = (each for each in raised if each.kind == NONCONFORMITY and each.raised_on in self.period)
        names = (each.department__name or _("Whole firm") for each in faults)
        yield ranking(_("This period’s nonconformities by department"), names, "bad")


class Complaints(Found):
    nothing = gettext_lazy("No finding was raised from a complaint in this period or the one before.")

    @cached_property
    def findings(self) -> list[Finding]:
        both = (self.both.first, self.both.last)
        return list(shown_findings().filter(source=Finding.Source.COMPLAINT, raised_on__range=both))

    def answers(self) -> bool:
        """Complaints that became findings are only part of what people said."""
        return False

    def count(self, span: Span) -> Iterator[Count]:
        ids = [each.pk for each in self.findings if each.raised_on in span]
        yield Count("complaints", gettext_lazy("Findings raised from complaints"), Finding, ids)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        return {"complaints": [finding_row(each) for each in self.findings if each.raised_on in self.period]}
