"""The managers' pictures. Every figure links to the list that has exactly those records."""

from collections import Counter
from datetime import date, timedelta
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count, Min
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import Department, User
from audits.actions.models import Action
from audits.campaigns.models import Finding, FindingCitation
from audits.charts import Bars, Columns, HeatMap, Series
from audits.standards.models import Clause, Standard
from audits.standards.tree import chapters_of

YEARS_SHOWN = 6
AGES = [(0, 30), (31, 60), (61, 90), (91, None)]  # days


def _link(route: str, **filters: Any) -> str:
    return f"{reverse(route)}?{urlencode({name: value for name, value in filters.items() if value is not None})}"


class Dashboard:
    """For one calendar year, or by default the last twelve months."""

    def __init__(self, user: User, year: int | None = None) -> None:
        self.user, self.today = user, timezone.localdate()
        first, last = (date(year, 1, 1), date(year, 12, 31)) if year else (self.today - timedelta(days=364), self.today)
        self.period = {"raised_on__gte": first, "raised_on__lte": last}
        self.all_findings = Finding.objects.visible_to(user).standing()
        self.findings = self.all_findings.filter(**self.period)

    def figures(self) -> list[tuple[int, str, str]]:
        unfinished = self.all_findings.unfinished()
        return [
            (self.findings.count(), _("Findings in the period"), _link("campaigns:findings", **self.period)),
            (unfinished.count(), _("Not closed"), _link("campaigns:findings", stage="unfinished")),
            (
                unfinished.filter(due__lt=self.today).count(),
                _("Overdue findings"),
                _link("campaigns:findings", stage="overdue"),
            ),
            (
                Action.objects.visible_to(self.user).overdue().count(),
                _("Overdue actions"),
                _link("actions:index", overdue="on"),
            ),
        ]

    @cached_property
    def years(self) -> range:
        first = self.all_findings.aggregate(first=Min("year", default=self.today.year))["first"]
        return range(max(first, self.today.year - YEARS_SHOWN + 1), self.today.year + 1)

    def charts(self) -> list[Any]:
        return [*self._by_clause(), self._trend(), self._ages()]

    def _by_clause(self) -> list[Any]:
        """For the standard that most findings cite: 8.2 means another thing in another standard."""
        citations = FindingCitation.objects.filter(finding__in=self.findings)
        cited = list(
            citations.values_list("clause__standard", "clause", "finding__department", "finding__kind", "finding")
        )
        if not cited:
            return []
        standard = Standard.objects.get(pk=Counter(row[0] for row in cited).most_common(1)[0][0])
        cited = [row for row in cited if row[0] == standard.pk]
        clauses = {each.pk: each for each in Clause.objects.filter(pk__in={row[1] for row in cited}).defer("boxes")}
        filters = self.period | {"standard": standard.pk}
        return [self._heat_map(standard, clauses, cited, filters), self._chapters(clauses, cited)]

    def _heat_map(self, standard: Standard, clauses: dict[int, Clause], cited: list[tuple], filters: dict) -> HeatMap:
        counts = Counter((clause, department) for _standard, clause, department, *_rest in cited)
        names: dict[Any, str] = dict(Department.objects.values_list("pk", "name")) | {None: _("Whole firm")}
        columns = [
            Series(
                name,
                [counts[pk, department] for pk in clauses],
                urls=[_link("campaigns:findings", **filters, cited=pk, **_of(department)) for pk in clauses],
            )
            for department, name in names.items()
            if any(counts[pk, department] for pk in clauses)
        ]
        title = _("Findings by clause and department (%(standard)s)") % {"standard": standard}
        return HeatMap(title, [f"{each.number} {each.label}" for each in clauses.values()], columns, corner=_("Clause"))

    def _chapters(self, clauses: dict[int, Clause], cited: list[tuple]) -> Bars:
        chapter_of = chapters_of(clauses)
        chapters = list(dict.fromkeys(chapter_of.values()))
        distinct = {(chapter_of[clause], kind, finding) for _standard, clause, _department, kind, finding in cited}
        counts = Counter((chapter, kind) for chapter, kind, _finding in distinct)
        series = [
            Series(
                str(kind.label),
                [counts[chapter, kind] for chapter in chapters],
                tone=kind.value,
                urls=[_link("campaigns:findings", **self.period, within=each.pk, kind=kind.value) for each in chapters],
            )
            for kind in Finding.Kind
        ]
        return Bars(_("Findings by chapter"), [f"{each.number} {each.label}" for each in chapters], series)

    def _trend(self) -> Columns:
        spans = {
            year: {"raised_on__gte": date(year, 1, 1), "raised_on__lte": date(year, 12, 31)} for year in self.years
        }
        counts: Counter[tuple[str, int]] = Counter()
        for kind, year, count in self.all_findings.order_by().values_list("kind", "year").annotate(Count("pk")):
            counts[kind, year] = count
        series = [
            Series(
                str(kind.label),
                [counts[kind, year] for year in spans],
                tone=kind.value,
                urls=[_link("campaigns:findings", kind=kind.value, **span) for span in spans.values()],
            )
            for kind in Finding.Kind
        ]
        return Columns(_("Findings by year"), list(map(str, spans)), series)

    def _ages(self) -> Bars:
        open_actions = Action.objects.visible_to(self.user).filter(state=Action.State.OPEN)
        labels, counts, urls = [], [], []
        for youngest, oldest in AGES:
            span = {"created_on__lte": self.today - timedelta(days=youngest)}
            span |= {"created_on__gte": self.today - timedelta(days=oldest)} if oldest else {}
            labels.append(_("%(range)s days") % {"range": f"{youngest}–{oldest}" if oldest else f"> {youngest - 1}"})
            counts.append(open_actions.filter(**span).count())
            urls.append(_link("actions:index", state=Action.State.OPEN.value, **span))
        return Bars(_("Age of open actions"), labels, [Series(_("Actions"), counts, tone="info", urls=urls)], urls=urls)


def _of(department: int | None) -> dict[str, Any]:
    return {"department": department} if department else {"department__isnull": "on"}
