"""The managers' pictures. Every figure links to the list that has exactly those records."""

from collections import Counter
from datetime import date, timedelta
from functools import cache, cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions.models import Action
from audits.campaigns.models import Finding
from audits.reports.charts import Bars, Columns, HeatMap, Series
from audits.standards.models import Clause, Standard
from audits.standards.tree import chapters_of, with_parents

YEARS_SHOWN = 6
AGES = [(0, 30), (31, 60), (61, 90), (91, None)]  # days


_path = cache(reverse)


def _link(route: str, **filters: Any) -> str:
    return f"{_path(route)}?{urlencode(filters)}"


class Dashboard:
    """For one calendar year, or by default the last twelve months."""

    def __init__(self, user: User, year: int | None = None) -> None:
        self.user, self.today = user, timezone.localdate()
        first, last = (date(year, 1, 1), date(year, 12, 31)) if year else (self.today - timedelta(days=364), self.today)
        self.period = {"raised_on__gte": first, "raised_on__lte": last}
        self.findings = Finding.objects.visible_to(user).standing()

    def figures(self) -> list[tuple[int, str, str]]:
        dues = self.findings.unfinished().order_by().values_list("due", flat=True)
        overdue_actions = Action.objects.visible_to(self.user).overdue()
        return [
            (
                len({row.pk for row in self._cited}),
                _("Findings in the period"),
                _link("campaigns:findings", **self.period),
            ),
            (len(dues), _("Not closed"), _link("campaigns:findings", stage="unfinished")),
            (
                sum(due < self.today for due in dues),
                _("Overdue findings"),
                _link("campaigns:findings", stage="overdue"),
            ),
            (overdue_actions.count(), _("Overdue actions"), _link("actions:index", overdue="on")),
        ]

    @cached_property
    def _by_year(self) -> Counter[tuple[str, int]]:
        counts = self.findings.order_by().values_list("kind", "year").annotate(Count("pk"))
        return Counter({(kind, year): count for kind, year, count in counts})

    @cached_property
    def years(self) -> range:
        first = min((year for _kind, year in self._by_year), default=self.today.year)
        return range(max(first, self.today.year - YEARS_SHOWN + 1), self.today.year + 1)

    def charts(self) -> list[Any]:
        charts = [*self._by_clause(), self._trend(), self._ages()]
        return [chart for chart in charts if any(any(series.values) for series in chart.series)]

    @cached_property
    def _cited(self) -> list[Any]:
        """The period's findings, each once for every clause that it cites, or once with none."""
        findings = self.findings.filter(**self.period).order_by()
        return list(
            findings.values_list("pk", "kind", "department", "department__name", "citations__clause", named=True)
        )

    def _by_clause(self) -> list[Any]:
        """For the standard that most findings cite: 8.2 means another thing in another standard."""
        clauses = with_parents({row.citations__clause for row in self._cited} - {None})
        if not clauses:
            return []
        standards = Counter(clauses[row.citations__clause].standard_id for row in self._cited if row.citations__clause)
        [(standard, _count)] = standards.most_common(1)
        clauses = {pk: clause for pk, clause in clauses.items() if clause.standard_id == standard}
        cited = [row for row in self._cited if row.citations__clause in clauses]
        return [
            self._heat_map(Standard.objects.only("code").get(pk=standard), clauses, cited),
            self._chapters(clauses, cited),
        ]

    def _heat_map(self, standard: Standard, clauses: dict[int, Clause], cited: list[Any]) -> HeatMap:
        """Without observations, as on the printed distribution table."""
        kind = Finding.Kind.NONCONFORMITY.value
        cited = [row for row in cited if row.kind == kind]
        faulted = {row.citations__clause for row in cited}
        clauses = {pk: clause for pk, clause in clauses.items() if pk in faulted}
        counts = Counter((row.citations__clause, row.department) for row in cited)
        in_order = sorted(cited, key=lambda row: (row.department is None, row.department))
        names = {row.department: row.department__name or _("Whole firm") for row in in_order}
        columns = [
            Series(
                name,
                [counts[pk, department] for pk in clauses],
                urls=[
                    _link("campaigns:findings", **self.period, kind=kind, cited=pk, **_of(department)) for pk in clauses
                ],
            )
            for department, name in names.items()
        ]
        title = _("Nonconformities by clause and department (%(standard)s)") % {"standard": standard}
        labels = [f"{each.number} {each.full_title}" for each in clauses.values()]
        return HeatMap(title, labels, columns, corner=_("Clause"))

    def _chapters(self, clauses: dict[int, Clause], cited: list[Any]) -> Bars:
        chapter_of = chapters_of(clauses)
        chapters = list(dict.fromkeys(chapter_of.values()))
        distinct = {(chapter_of[row.citations__clause], row.kind, row.pk) for row in cited}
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
        series = [
            Series(
                str(kind.label),
                [self._by_year[kind, year] for year in spans],
                tone=kind.value,
                urls=[_link("campaigns:findings", kind=kind.value, **span) for span in spans.values()],
            )
            for kind in Finding.Kind
        ]
        return Columns(_("Findings by year"), list(map(str, spans)), series)

    def _ages(self) -> Bars:
        open_actions = Action.objects.visible_to(self.user).filter(state=Action.State.OPEN)
        ages = [(self.today - day).days for day in open_actions.order_by().values_list("created_on", flat=True)]
        labels, counts, urls = [], [], []
        for youngest, oldest in AGES:
            span = {"created_on__lte": self.today - timedelta(days=youngest)}
            span |= {"created_on__gte": self.today - timedelta(days=oldest)} if oldest else {}
            labels.append(_("%(range)s days") % {"range": f"{youngest}–{oldest}" if oldest else f"> {youngest - 1}"})
            counts.append(sum(youngest <= age <= (oldest or age) for age in ages))
            urls.append(_link("actions:index", state=Action.State.OPEN.value, **span))
        return Bars(_("Age of open actions"), labels, [Series(_("Actions"), counts, tone="info", urls=urls)], urls=urls)


def _of(department: int | None) -> dict[str, Any]:
    return {"department": department} if department else {"department__isnull": "on"}
