"""An audit, with its rows and findings, counts in the period in which it began."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.campaigns.models import Audit, Finding, Item
from audits.charts import Bars, Chart, Series
from audits.registers.models import Evaluation, Obligation
from audits.registers.periods import Span
from audits.reviews.compiling.source import Cell, Count, Source, link, ranking
from audits.standards.checklist import AUDIT_VERDICTS, Verdict

ROW_LABELS = {
    Verdict.CONFORMING: gettext_lazy("Rows found conforming"),
    Verdict.NONCONFORMING: gettext_lazy("Rows found nonconforming"),
    Verdict.OBSERVATION: gettext_lazy("Rows with an observation"),
    Verdict.NOT_APPLICABLE: gettext_lazy("Rows not applicable"),
}


class Audited(Source):
    kind: ClassVar[str]

    @cached_property
    def held(self) -> list[Audit]:
        found = Audit.objects.filter(kind=self.kind, starts_on__range=(self.both.first, self.both.last))
        return list(found.order_by("starts_on", "id").only("title", "starts_on", "state", "conclusion"))

    def audits(self, span: Span) -> list[int]:
        return [audit.pk for audit in self.held if audit.starts_on in span]

    def answers(self) -> bool:
        items = Item.objects.filter(
            audit__kind=self.kind, audit__starts_on__range=(self.period.first, self.period.last)
        )
        return items.exclude(verdict="").exists()

    def count_rows(self, span: Span) -> Iterator[Count]:
        rows = defaultdict(list)
        for pk, verdict in Item.objects.filter(audit__in=self.audits(span)).order_by("pk").values_list("pk", "verdict"):
            rows[verdict].append(pk)
        for verdict, label in ROW_LABELS.items():
            yield Count(verdict.value, label, Item, rows[verdict])
        yield Count("unjudged", gettext_lazy("Rows without a verdict"), Item, rows[""])

    def verdict_chart(self) -> Chart | None:
        names = {verdict.value: str(verdict.label) for verdict in AUDIT_VERDICTS} | {"unjudged": _("Not audited")}
        series = [
            Series(
                name, [len(self.counts[key + side].ids) for side in ("", "-before")], key.replace("unjudged", "open")
            )
            for key, name in names.items()
        ]
        if not any(any(each.values) for each in series):
            return None
        shown = [*series[:2], *(each for each in series[2:] if any(each.values))]
        return Bars(_("Verdicts"), [_("This period"), _("Period before")], shown)


class Compliance(Audited):
    kind = Audit.Kind.COMPLIANCE

    def count(self, span: Span) -> Iterator[Count]:
        held = self.audits(span)
        yield Count("audits", gettext_lazy("Compliance evaluations"), Audit, held)
        yield from self.count_rows(span)
        evaluated = Evaluation.objects.filter(item__audit__in=held).exclude(item__verdict="").values("obligation")
        missed = Obligation.objects.in_force_on(span.last).exclude(pk__in=evaluated).values_list("pk", flat=True)
        yield Count("missed", gettext_lazy("Obligations in force and not evaluated"), Obligation, list(missed))

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        breaches = Item.objects.filter(pk__in=self.now[Verdict.NONCONFORMING].ids).select_related("department")
        return {
            "breaches": [
                {
                    "name": link(item, f"{item.title} {item.reference}".strip()),
                    "department": str(item.department or _("Whole firm")),
                    "notes": item.notes,
                }
                for item in breaches
            ]
        }

    def charts(self) -> Iterator[Chart | None]:
        yield self.verdict_chart()


class InternalAudits(Audited):
    kind = Audit.Kind.INTERNAL

    def answers(self) -> bool:
        return super().answers() or self._external(self.period).exists()

    def _external(self, span: Span) -> QuerySet[Finding]:
        return Finding.objects.standing().filter(
            source=Finding.Source.EXTERNAL, raised_on__range=(span.first, span.last)
        )

    def count(self, span: Span) -> Iterator[Count]:
        yield Count("audits", gettext_lazy("Internal audits"), Audit, self.audits(span))
        yield from self.count_rows(span)
        external = list(self._external(span).values_list("pk", flat=True))
        yield Count("external", gettext_lazy("Findings of external audits"), Finding, external)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        return {
            "audits": [
                {
                    "day": str(audit.starts_on),
                    "name": link(audit),
                    "state": audit.get_state_display(),
                    "conclusion": audit.conclusion,
                }
                for audit in self.held
                if audit.starts_on in self.period
            ]
        }

    def charts(self) -> Iterator[Chart | None]:
        yield self.verdict_chart()
        faults = Item.objects.filter(audit__in=self.audits(self.period), verdict=Verdict.NONCONFORMING)
        names = (" ".join(each).strip() or _("Other") for each in faults.values_list("reference", "title"))
        yield ranking(_("Nonconforming rows by clause"), names, "bad")
