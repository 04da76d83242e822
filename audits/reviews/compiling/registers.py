from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.charts import Chart
from audits.registers import results
from audits.registers.models import Aspect, Objective, Obligation, Reading
from audits.registers.periods import DAY, Span
from audits.registers.results import Outcome, Result
from audits.registers.trends import trend
from audits.reviews.compiling.source import Cell, Count, Source, link, ranking

MOST_TRENDS = 8


class Aspects(Source):
    @cached_property
    def ever_significant(self) -> list[Aspect]:
        lived = Q(retired_on=None) | Q(retired_on__gte=self.period.before.first), Q(identified_on__lte=self.period.last)
        found = Aspect.objects.filter(*lived, Q(significant=True) | ~Q(turned_on=[])).select_related("department")
        shown = ("activity", "name", "controls", "department__name")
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
                    "department": str(aspect.department or _("Whole firm")),
                    "controls": aspect.controls,
                    "change": changes[aspect.pk],
                }
                for aspect in listed
            ]
        }

    def charts(self) -> Iterator[Chart | None]:
        significant = (each for each in self.ever_significant if each.was_significant(self.period.last))
        names = (str(each.department or _("Whole firm")) for each in significant)
        yield ranking(_("Significant aspects by department"), names, "warn")


class Obligations(Source):
    @cached_property
    def lives(self) -> list[Any]:
        every: Any = Obligation.objects.with_beginning()
        return list(every.values_list("pk", "began_on", "ended_on"))

    def answers(self) -> bool:
        return Obligation.objects.in_force_on(self.period.last).exists()

    def count(self, span: Span) -> Iterator[Count]:
        in_force = list(Obligation.objects.in_force_on(span.last).values_list("pk", flat=True))
        yield Count("in_force", gettext_lazy("In force at the period’s end"), Obligation, in_force)
        # One that had ended before it was entered without dates did not come into force on that day.
        began = [pk for pk, first, end in self.lives if first in span and (end is None or end > first)]
        yield Count("began", gettext_lazy("Came into force or newly listed"), Obligation, began)
        ended = [pk for pk, _first, end in self.lives if end in span]
        yield Count("ended", gettext_lazy("Replaced or repealed"), Obligation, ended)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        every: Any = Obligation.objects.with_beginning().select_related("replaced_by")
        changes = [
            (each.began_on, each, _("Came into force") if each.effective_on else _("Newly listed"))
            for each in every.filter(pk__in=self.now["began"].ids)
        ]
        for each in every.filter(pk__in=self.now["ended"].ids):
            replaced = _("Replaced by %(name)s") % {"name": each.replaced_by}
            changes.append((each.ended_on, each, replaced if each.replaced_by else each.state_label))
        changes.sort(key=lambda change: change[0])
        return {"obligations": [{"day": str(day), "name": link(each), "change": text} for day, each, text in changes]}


def _target(result: Result) -> str:
    """With how it is judged, since a year's total beside half a year's values would puzzle."""
    objective = result.objective
    basis = "" if objective.basis == Objective.Basis.EACH else f"({objective.get_basis_display()})"
    return " ".join(filter(None, (str(result.target), objective.unit, basis))) if result.target else ""


class Measured(Source):
    kind: ClassVar[str]

    @cached_property
    def judged(self) -> dict[Span, dict[int, Result]]:
        """For this period and the one before."""
        spans, chosen = (self.period, self.period.before), Objective.objects.filter(kind=self.kind)
        listed = list(chosen.during(self.both))
        self.values = results.values_of(listed, self.both)
        return {
            span: {each.pk: results.judge(each, self.values[each.pk], span) for each in listed if each.runs_in(span)}
            for span in spans
        }

    def answers(self) -> bool:
        recorded = Reading.objects.filter(day__range=(self.period.first, self.period.last))
        return recorded.filter(objective__kind=self.kind).exists()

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
                    "target": _target(result),
                    "actual": result.actual,
                    "before": before[result.objective.pk].actual if result.objective.pk in before else "",
                    "outcome": f"{result.symbol} {result.label}",
                }
                for result in self.worst_first
            ]
        }

    def charts(self) -> Iterator[Chart | None]:
        measured = (result.objective for result in self.worst_first if result.values)
        return (trend(each, self.values[each.pk], self.both) for each in islice(measured, MOST_TRENDS))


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
        found = Reading.objects.filter(objective__in=judged, day__range=(span.first, span.last))
        readings = list(found.values_list("pk", "objective", "day", "value"))
        yield Count("readings", gettext_lazy("Measurements"), Reading, [reading[0] for reading in readings])
        excesses = [pk for pk, point, day, value in readings if results.misses(judged[point].objective, day, value)]
        yield Count("excesses", gettext_lazy("Measurements over the limit"), Reading, excesses)
