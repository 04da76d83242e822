from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audits.actions.models import Action
from audits.campaigns.models import Audit, Finding, Item
from audits.registers.models import Aspect, Objective, Obligation, Reading
from audits.registers.periods import Span
from audits.reports import charts
from audits.reviews.compiling.records import Records

MOST_ROWS = 100  # of a table in the report; its figure lists them all
MOST_BARS = 12
Cell = str | dict[str, str]  # text, or a link's text and url


@dataclass(frozen=True)
class Count:
    key: str
    label: Any  # lazy, since the same count is worded in each language
    model: Any
    ids: list[int]


class Source:
    """What the records say on one input. Each kind of record is read once, for both periods."""

    nothing: Any = gettext_lazy("There are no records for this period or the one before.")

    def __init__(self, records: Records) -> None:
        self.records, self.review, self.period, self.both = records, records.review, records.period, records.both

    def count(self, span: Span) -> Iterable[Count]:
        raise NotImplementedError

    def answers(self) -> bool:
        """Whether the period has records that speak for themselves. If not, a person must write."""
        raise NotImplementedError

    def count_before(self) -> Iterable[Count]:
        return self.count(self.period.before)

    def knows_before(self) -> bool:
        """Without any record of the period before, zeros would say that the firm did nothing then."""
        return any(count.ids for key, count in self.counts.items() if key not in self.now)

    def tables(self) -> dict[str, list[dict[str, Cell]]]:
        """Rows by the keys of `reviews.tables.TABLES`."""
        return {}

    def charts(self) -> Iterable[charts.Chart | None]:
        return []

    def notes(self) -> Iterable[str]:
        """What a reader must know to understand its figures."""
        if self.period.last > timezone.localdate():
            yield _("The period is not over, so these figures will still change.")

    @cached_property
    def now(self) -> dict[str, Count]:
        return {count.key: count for count in self.count(self.period)}

    @cached_property
    def counts(self) -> dict[str, Count]:
        return self.now | {f"{count.key}-before": count for count in self.count_before()}

    def digest(self) -> dict[str, Any]:
        sizes = {key: len(count.ids) for key, count in self.counts.items()}
        if not any(sizes.values()):
            return blank_digest(str(self.nothing))
        before = {key: sizes.get(f"{key}-before") for key in self.now} if self.knows_before() else {}
        tables, notes = self.tables(), list(self.notes())
        if any(len(rows) > MOST_ROWS for rows in tables.values()):
            notes.append(_("The table shows the first %(count)s; the figures lead to them all.") % {"count": MOST_ROWS})
        return {
            "note": "\n".join(notes),
            "figures": [
                {"key": key, "label": str(count.label), "now": sizes[key], "before": before.get(key)}
                for key, count in self.now.items()
            ],
            "tables": {key: rows[:MOST_ROWS] for key, rows in tables.items()},
            "charts": [_chart_data(chart) for chart in self.charts() if chart],
        }


def blank_digest(note: str = "") -> dict[str, Any]:
    return {"note": note, "figures": [], "tables": {}, "charts": []}


def _chart_data(chart: charts.Chart) -> dict[str, Any]:
    options = {field.name: getattr(chart, field.name) for field in fields(chart)}
    return options | {"kind": type(chart).__name__, "series": [vars(series) for series in chart.series]}


def chart_from(data: dict[str, Any]) -> charts.Chart:
    options: dict[str, Any] = data | {"series": [charts.Series(**series) for series in data["series"]]}
    return getattr(charts, options.pop("kind"))(**options)


def ranking(title: str, names: Iterable[str], tone: str) -> charts.Bars | None:
    """How often each name occurs, most often first. One bar would compare nothing."""
    ranked = Counter(names).most_common()
    if len(ranked) > MOST_BARS:
        ranked[MOST_BARS - 1 :] = [(_("Other"), sum(count for _name, count in ranked[MOST_BARS - 1 :]))]
    series = charts.Series(title, [count for _name, count in ranked], tone)
    return charts.Bars(title, [name for name, _count in ranked], [series]) if len(ranked) > 1 else None


def link(record: Any, text: str = "") -> Cell:
    return {"text": text or str(record), "url": record.get_absolute_url()}


# What stands beside a record's name in the list behind a figure.
DETAILS: dict[Any, list[str]] = {
    Action: ["owner", "due"],
    Aspect: ["department"],
    Audit: ["starts_on"],
    Finding: ["department", "raised_on"],
    Item: ["audit", "department"],
    Objective: ["department"],
    Obligation: ["effective_on"],
    Reading: ["objective"],
}


def rows_of(model: Any, ids: Sequence[int]) -> list[list[str]]:
    """The name, address and details of each record."""
    details = DETAILS[model]
    related = [name for name in details if model._meta.get_field(name).is_relation]
    records = model.objects.prefetch_related(*related).in_bulk(ids)
    return [
        [
            str(record)[:200],
            (record.objective if model is Reading else record).get_absolute_url(),
            " · ".join(str(value) for name in details if (value := getattr(record, name))),
        ]
        for record in (records[pk] for pk in ids if pk in records)
    ]
