from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import ClassVar

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.common.language import list_of
from audits.registers import results
from audits.registers.models import Aspect, Objective, Obligation, Reading
from audits.registers.periods import DAY, MONTHS, Span, period_end, period_name
from audits.registers.results import Outcome, Result
from audits.registers.trends import trend
from audits.reports.charts import Chart
from audits.reports.values import lines
from audits.reviews.compiling.source import Cell, Count, Source, link, ranking

MOST_TRENDS = 8


class Aspects(Source):
    @cached_property
    def ever_significant(self) -> list[Aspect]:
        lived = Q(retired_on=None) | Q(retired_on__gte=self.period.before.first), Q(identified_on__lte=self.period.last)
        found = Aspect.objects.filter(*lived, Q(significant=True) | ~Q(turned_on=[]))
        shown = ("activity", "name", "controls", "department")
        return list(found.only(*shown, "significant", "turned_on", "identified_on", "retired_on"))

    def answers(self) -> bool:
        return Aspect.objects.filter(identified_on__lte=self.period.last).exists()

    def count(self, span: Span) -> Iterator[Count]:
        existing = Aspect.objects.filter(Q(retired_on=None) | Q(retired_on__gt=span.last), identified_on__lte=span.last)
        ids = list(existing.values_list("pk", flat=True))
        yield Count("aspects", gettext_lazy("Aspects at the period’s end"), Aspect, ids)
        start, end = (
            {each.pk for each in self.ever_significant if each.was_significant(day)}
            for day in (span.first - DAY, span.last)
        )
        yield Count("significant", gettext_lazy("Significant at the period’s end"), Aspect, sorted(end))
        yield Count("became", gettext_lazy("Newly significant"), Aspect, sorted(end - start))
        yield Count("ceased", gettext_lazy("No longer significant"), Aspect, sorted(start - end))

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        changes = dict.fromkeys(self.now["significant"].ids, "")
        changes |= {pk: str(self.now[key].label) for key in ("became", "ceased") for pk in self.now[key].ids}
        listed = sorted((each for each in self.ever_significant if each.pk in changes), key=lambda a: not changes[a.pk])
        return {
            "aspects": [
                {
                    "name": link(aspect),
                    "department": self.records.departments.get(aspect.department_id) or _("Whole firm"),
                    "controls": aspect.controls,
                    "change": changes[aspect.pk],
                }
                for aspect in listed
            ]
        }

    def charts(self) -> Iterator[Chart | None]:
        significant = (each for each in self.ever_significant if each.was_significant(self.period.last))
        names = (self.records.departments.get(each.department_id) or _("Whole firm") for each in significant)
        yield ranking(_("Significant aspects by department"), names, "warn")


class Obligations(Source):
    def answers(self) -> bool:
        last = self.period.last
        return Obligation.objects.during(Span(last, last)).exclude(ended_on=last).exists()

    def began(self, span: Span) -> list[Obligation]:
        return [each for each in self.records.obligations if each.began_on in span and each.was_in_force(each.began_on)]

    def ended(self, span: Span) -> list[Obligation]:
        return [each for each in self.records.obligations if each.ended_on in span]

    def count(self, span: Span) -> Iterator[Count]:
        in_force = [each for each in self.records.obligations if each.was_in_force(span.last)]
        for key, label, found in [
            ("in_force", gettext_lazy("In force at the period’s end"), in_force),
            ("began", gettext_lazy("Came into force or newly listed"), self.began(span)),
            ("ended", gettext_lazy("Replaced or repealed"), self.ended(span)),
        ]:
            yield Count(key, label, Obligation, [each.pk for each in found])

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        changes = [
            (str(each.began_on), each, _("Came into force") if each.effective_on else _("Newly listed"))
            for each in self.began(self.period)
        ]
        read: dict[int | None, Obligation] = {each.pk: each for each in self.records.obligations}
        for each in self.ended(self.period):
            successor = read.get(each.replaced_by_id) or each.replaced_by
            replaced = successor and _("Replaced by %(name)s") % {"name": successor}
            changes.append((str(each.ended_on), each, replaced or each.state_label))
        changes.sort(key=lambda change: change[0])
        return {"obligations": [{"day": day, "name": link(each), "change": text} for day, each, text in changes]}


class Measured(Source):
    kind: ClassVar[str]

    @cached_property
    def judged(self) -> dict[Span, dict[int, Result]]:
        """A month that this period cuts short counts in it; the period before has only what ended in it."""
        listed, values = [each for each in self.records.objectives if each.kind == self.kind], self.records.values
        return {
            span: {each.pk: judge(each, values[each.pk], span) for each in listed if each.runs_in(span)}
            for span, judge in [(self.period, results.judge_so_far), (self.period.before, results.judge)]
        }

    def answers(self) -> bool:
        first, last = self.period.first, self.period.last
        cut_short = [Q(objective__frequency=each, day=period_end(last, each)) for each in MONTHS]
        recorded = Reading.objects.filter(Q(Q(day__range=(first, last)), *cut_short, _connector=Q.OR))
        return recorded.filter(objective__kind=self.kind, objective__starts_on__lte=last).exists()

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        beyond = (each for each in self.judged[self.period].values() if each.span != self.period)
        if names := list_of(period_name(each.span.last, each.objective.frequency) for each in beyond):
            yield _("%(periods)s runs past the period’s end. Its values count as recorded.") % {"periods": names}

    def having(self, span: Span, *outcomes: Outcome) -> list[int]:
        return [pk for pk, result in self.judged[span].items() if result.outcome in outcomes]

    @cached_property
    def worst_first(self) -> list[Result]:
        return sorted(self.judged[self.period].values(), key=lambda result: result.outcome != Outcome.MISSED)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        before = self.judged[self.period.before]
        return {
            "results": [
                {
                    "name": link(result.objective),
                    "target": result.aim,
                    "actual": result.actual,
                    "before": before[result.objective.pk].actual if result.objective.pk in before else "",
                    "outcome": lines(f"{result.symbol} {result.label}", result.shortfall),
                }
                for result in self.worst_first
            ]
        }

    def charts(self) -> Iterator[Chart | None]:
        for result in islice((each for each in self.worst_first if each.values), MOST_TRENDS):
            values = self.records.values[result.objective.pk]
            yield trend(result.objective, values, Span(self.both.first, result.span.last))


class Objectives(Measured):
    kind = Objective.Kind.OBJECTIVE

    def count(self, span: Span) -> Iterator[Count]:
        yield Count("objectives", gettext_lazy("Environmental objectives"), Objective, list(self.judged[span]))
        for outcome in (Outcome.ACHIEVED, Outcome.MISSED, Outcome.SO_FAR):
            yield Count(outcome.value, outcome.label, Objective, self.having(span, outcome))
        unjudged = self.having(span, Outcome.NO_DATA, Outcome.NO_TARGET)
        yield Count("unjudged", gettext_lazy("Without data or without a target"), Objective, unjudged)


class Monitoring(Measured):
    kind = Objective.Kind.MONITORING

    def count(self, span: Span) -> Iterator[Count]:
        judged = self.judged[span]
        yield Count("points", gettext_lazy("Monitored values"), Objective, list(judged))
        yield Count("over", gettext_lazy("Over the limit"), Objective, self.having(span, Outcome.MISSED))
        yield Count("so_far", Outcome.SO_FAR.label, Objective, self.having(span, Outcome.SO_FAR))
        unjudged = self.having(span, Outcome.NO_DATA, Outcome.NO_TARGET)
        yield Count("unjudged", gettext_lazy("Without data or without a target"), Objective, unjudged)
        readings = [each for each in self.records.readings if each[1] in judged and each[2] in judged[each[1]].span]
        yield Count("readings", gettext_lazy("Measurements"), Reading, [reading[0] for reading in readings])
        excesses = [pk for pk, point, day, value in readings if results.misses(judged[point].objective, day, value)]
        yield Count("excesses", gettext_lazy("Measurements over the limit"), Reading, excesses)
