"""An audit, with its rows and findings, counts in the period in which it began."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import ClassVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.campaigns.models import Audit, Finding, Item
from audits.common.language import list_of
from audits.registers.models import Evaluation, Obligation
from audits.registers.periods import Span
from audits.reports.charts import Bars, Chart, Series
from audits.reviews.compiling.source import Cell, Count, Source, link, ranking
from audits.standards.checklist import AUDIT_VERDICTS, Verdict

ROW_LABELS = {
    Verdict.CONFORMING: gettext_lazy("Rows found conforming"),
    Verdict.NONCONFORMING: gettext_lazy("Rows found nonconforming"),
    Verdict.OBSERVATION: gettext_lazy("Rows with an observation"),
    Verdict.NOT_APPLICABLE: gettext_lazy("Rows not applicable"),
    "": gettext_lazy("Rows without a verdict"),
}


class Audited(Source):
    kind: ClassVar[str]

    @cached_property
    def held(self) -> list[Audit]:
        return [each for each in self.records.audits if each.kind == self.kind]

    @cached_property
    def items(self) -> list[tuple[int, int, str, int | None]]:
        items = Item.objects.filter(audit__in=[each.pk for each in self.held]).order_by("pk")
        return list(items.values_list("pk", "audit", "verdict", "department"))

    @cached_property
    def rows(self) -> dict[tuple[int, str], list[int]]:
        """By audit and verdict."""
        rows = defaultdict(list)
        for pk, audit, verdict, _department in self.items:
            rows[audit, verdict].append(pk)
        return rows

    def knows_before(self) -> bool:
        return bool(self.audits(self.period.before))

    def audits(self, span: Span) -> list[int]:
        return [audit.pk for audit in self.held if audit.starts_on in span]

    def answers(self) -> bool:
        items = Item.objects.filter(
            audit__kind=self.kind, audit__starts_on__range=(self.period.first, self.period.last)
        )
        return items.exclude(verdict="").exists()

    def count_rows(self, span: Span) -> Iterator[Count]:
        for verdict, label in ROW_LABELS.items():
            ids = [pk for audit in self.audits(span) for pk in self.rows[audit, verdict]]
            yield Count(str(verdict) or "unjudged", label, Item, ids)

    def unfinished(self) -> list[Audit]:
        return [each for each in self.held if each.starts_on in self.period and each.is_open]

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if unfinished := self.unfinished():
            yield _("Still in progress, and counted as far as recorded: %(names)s.") % {"names": list_of(unfinished)}
        held = set(self.audits(self.period))
        rows = {(department, bool(verdict)) for _pk, audit, verdict, department in self.items if audit in held}
        if missed := [department for department, _judged in rows if department and (department, True) not in rows]:
            names = list_of(name for pk, name in self.records.departments.items() if pk in missed)
            yield _("On a checklist, but with no verdict in the period: %(names)s.") % {"names": names}

    def verdict_chart(self) -> Chart | None:
        names = {verdict.value: str(verdict.label) for verdict in AUDIT_VERDICTS} | {"unjudged": _("No verdict")}
        sides = {"": _("This period")} | ({"-before": _("Period before")} if self.knows_before() else {})
        series = [
            Series(name, [len(self.counts[key + side].ids) for side in sides], key.replace("unjudged", "open"))
            for key, name in names.items()
        ]
        if not any(any(each.values) for each in series):
            return None
        shown = [*series[:2], *(each for each in series[2:] if any(each.values))]
        return Bars(_("Verdicts"), list(sides.values()), shown)


class Compliance(Audited):
    kind = Audit.Kind.COMPLIANCE

    @cached_property
    def evaluated(self) -> set[tuple[int, int]]:
        """Each audit and obligation that have a verdict in common."""
        judged = Evaluation.objects.filter(item__audit__in=[each.pk for each in self.held]).exclude(item__verdict="")
        return set(judged.values_list("item__audit", "obligation"))

    def count(self, span: Span) -> Iterator[Count]:
        held = self.audits(span)
        yield Count("audits", gettext_lazy("Compliance evaluations"), Audit, held)
        yield from self.count_rows(span)
        evaluated = {obligation for audit, obligation in self.evaluated if audit in held}
        in_force = (each.pk for each in self.records.obligations if each.was_in_force(span.last))
        missed = [pk for pk in in_force if pk not in evaluated]
        yield Count("missed", gettext_lazy("Obligations in force and not evaluated"), Obligation, missed)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        breaches = Item.objects.filter(pk__in=self.now[Verdict.NONCONFORMING].ids).select_related("department")
        return {
            "breaches": [
                {
                    "name": link(item, f"{item.title} {item.reference}".strip()),
                    "department": str(item.department or _("Whole firm")),
                    "notes": item.notes,
                }
                for item in breaches.only("title", "reference", "notes", "department__name")
            ]
        }

    def charts(self) -> Iterator[Chart | None]:
        yield self.verdict_chart()


class InternalAudits(Audited):
    kind = Audit.Kind.INTERNAL

    def answers(self) -> bool:
        return super().answers() or any(day in self.period for _pk, day in self.external)

    def knows_before(self) -> bool:
        return super().knows_before() or bool(self.counts["external-before"].ids)

    @cached_property
    def external(self) -> list[tuple[int, date]]:
        found = Finding.objects.standing().filter(raised_on__range=(self.both.first, self.both.last))
        return list(found.filter(source=Finding.Source.EXTERNAL).values_list("pk", "raised_on"))

    def count(self, span: Span) -> Iterator[Count]:
        yield Count("audits", gettext_lazy("Internal audits"), Audit, self.audits(span))
        yield from self.count_rows(span)
        external = [pk for pk, day in self.external if day in span]
        yield Count("external", gettext_lazy("Findings of external audits"), Finding, external)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        return {
            "audits": [
                {
                    "day": str(audit.starts_on),
                    "name": link(audit),
                    "state": str(Audit.State(audit.state).label),
                    "conclusion": audit.conclusion,
                }
                for audit in self.held
                if audit.starts_on in self.period
            ]
        }

    def charts(self) -> Iterator[Chart | None]:
        yield self.verdict_chart()
        faults = Item.objects.filter(pk__in=self.now[Verdict.NONCONFORMING].ids)
        names = (" ".join(each).strip() or _("Other") for each in faults.values_list("reference", "title"))
        yield ranking(_("Nonconforming rows by clause"), names, "bad")
